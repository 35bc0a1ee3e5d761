// Packets and credits on their cables, and the credits that each port has in hand. A token moves
// from when its first bit leaves until its last bit arrives.
import { distinct } from "page/colours.js";
import { data, shots } from "page/data.js";
import { byId, fill, svg } from "page/dom.js";
import { peer, portName } from "page/fabric.js";
import { distance, facing } from "page/geometry.js";
import { state, update } from "page/state.js";

/** @import { Shot } from "page/data.js" */

export const MANAGEMENT_VL = 15;
/** A crowded map has gauges only where credits run low. */
const [ROOMY_LINES, LOW_CREDITS] = [40, 0.5];
const STANDARD_COUNTER = 2 ** 12;
const EXTENDED_COUNTER = 2 ** 24;

/** The blocks of a whole buffer, for a port to send into. @param {number} port */
export const wholeCredits = (port) => data.run?.ports[peer(port)].blocks ?? 0;

/** Every change of a lane's credits, in order: the standard's FCCL less FCTBS. */
function creditChanges() {
    const events = shots
        .filter((shot) => shot.vl !== MANAGEMENT_VL)
        .map((shot) =>
            shot.kind === "credit"
                ? { shot, time: shot.end, port: peer(shot.port) }
                : { shot, time: shot.start, port: shot.port },
        )
        .sort((a, b) => a.time - b.time);
    const sent = new Map();
    return events.flatMap(({ shot, time, port }) => {
        const lane = `${port} ${shot.vl}`;
        if (shot.kind !== "credit") sent.set(lane, shot.fctbs);
        if (!sent.has(lane)) return [];
        const modulus =
            wholeCredits(port) > STANDARD_COUNTER / 2 ? EXTENDED_COUNTER : STANDARD_COUNTER;
        const credits = shot.credits ?? ((shot.fccl ?? 0) - sent.get(lane)) & (modulus - 1);
        return { time, port, vl: shot.vl, level: Math.min(1, credits / wholeCredits(port)) };
    });
}

const changes = creditChanges();

/** By port that has sent: the part of its credits that its poorest VL has. @param {number} time */
function creditLevels(time) {
    /** @type {Map<number, Map<number, number>>} */
    const lanes = new Map();
    for (const change of changes) {
        if (change.time > time) break;
        lanes.set(change.port, (lanes.get(change.port) ?? new Map()).set(change.vl, change.level));
    }
    return [...lanes].map(([port, levels]) => ({ port, level: Math.min(...levels.values()) }));
}

/** @param {Pick<Shot, "kind" | "vl" | "damaged">} shot @param {import("page/dom.js").Attributes} more */
function token({ kind, vl, damaged }, more = {}) {
    const attributes = {
        class: `token ${kind} ${damaged ? "damaged" : ""}`,
        fill: distinct(vl),
        ...more,
    };
    const width = kind === "data" ? 22 : 8;
    return kind === "credit"
        ? svg("circle", { r: 5, ...attributes })
        : svg("rect", { x: -width / 2, y: -5.5, width, height: 11, rx: 2, ...attributes });
}

/** @param {number} level @param {string} transform */
const gauge = (level, transform = "") =>
    svg(
        "g",
        { class: "gauge", transform },
        svg("rect", { class: "empty", x: -12, y: -3.5, width: 24, height: 7 }),
        svg("rect", { class: "full", x: -11.5, y: -3, width: 23 * level, height: 6 }),
    );

/** @returns {[SVGElement, string][]} */
export function filmKey() {
    const vls = [
        ...new Set(shots.filter((shot) => shot.kind === "data").map((shot) => shot.vl)),
    ].sort((a, b) => a - b);
    return [
        ...vls.map(
            (vl) => /** @type {[SVGElement, string]} */ ([token({ kind: "data", vl }), `VL${vl}`]),
        ),
        [token({ kind: "bare", vl: vls[0] ?? 0 }), "no payload, as in an ACK"],
        [token({ kind: "credit", vl: 0 }), "credits"],
        [gauge(0.6), "credits in hand"],
    ];
}

/** @param {import("page/scene.js").Scene} scene */
export function drawFilm({ strandOf, rem, lines, thickest }) {
    const { mode, time, selection } = state;
    if (mode !== "packets") return fill(byId("film"));
    /** @param {number} port @param {(length: number) => number} part @param {number} aside */
    function transformFor(port, part, aside) {
        const curve = strandOf.get(port)?.curve;
        if (!curve) return "scale(0)";
        const length = distance(curve[0], curve[2]);
        return `${facing(curve, part(length))} scale(${Math.min(0.21 * thickest, length / 100)}) translate(0 ${aside})`;
    }
    const gauges = creditLevels(time)
        .filter(({ level }) => lines <= ROOMY_LINES || level < LOW_CREDITS)
        .map(({ port, level }) =>
            gauge(
                level,
                transformFor(port, (length) => Math.min(0.22, (5 * rem) / length), 11),
            ),
        );
    const tokens = shots.flatMap((shot, index) => {
        if (shot.start > time || shot.end < time) return [];
        const element = token(shot, {
            "data-port": portName(shot.port),
            transform: transformFor(
                shot.port,
                () => 0.06 + (0.88 * (time - shot.start)) / (shot.end - shot.start),
                0,
            ),
            // While it plays, a token is gone before a click is complete.
            pointerdown: () => update({ selection: { kind: "packet", index }, playing: false }),
        });
        element.classList.toggle(
            "chosen",
            selection.kind === "packet" && selection.index === index,
        );
        return element;
    });
    fill(byId("film"), gauges, tokens);
}
