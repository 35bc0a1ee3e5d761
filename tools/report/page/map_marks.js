// What is drawn over the map: the selection, a credit loop and troubled cables, and the key to them.
import { data, edges, shots, span } from "page/data.js";
import { byId, fill, html, svg } from "page/dom.js";
import { allPorts, peer, portName, portNamed, portsOf } from "page/fabric.js";
import { along, pathOf } from "page/geometry.js";
import { tiers } from "page/groups.js";
import { filmKey } from "page/map_film.js";
import { currentBin, isDown } from "page/metrics.js";
import { state } from "page/state.js";

/** @import { Scene } from "page/scene.js" */

/** Only the worst roots are marked, of those that last for this part of the run. */
const [MOST_ROOTS, LEAST_ROOT_SHARE] = [5, 0.05];
const results = data.run?.results;

/** Each finds the ports to mark at the time on show. `at` is a place along the cable.
 * @type {{kind: string, sign?: string, at: number, meaning: string, ports: () => number[]}[]} */
const BADGES = [
    {
        kind: "loop",
        at: 0.25,
        meaning: "credit loop: each port waits for the next",
        ports: loopPorts,
    },
    {
        kind: "down",
        sign: "×",
        at: 0.38,
        meaning: "down",
        ports: () => allPorts.filter((port) => port < peer(port) && isDown(port, currentBin())),
    },
    {
        kind: "degraded",
        sign: "!",
        at: 0.38,
        meaning: "degraded",
        ports: () =>
            (results?.degraded ?? [])
                .filter((cable) => cable.speed)
                .map((cable) => portNamed(cable.ports[0])),
    },
    { kind: "root", sign: "R", at: 0.25, meaning: "root of congestion", ports: rootPorts },
];

function rootPorts() {
    const bin = currentBin();
    return (results?.congestion ?? [])
        .filter(
            (root) => bin === null || (root.from_ns < edges[bin + 1] && root.to_ns > edges[bin]),
        )
        .filter((root) => root.duration_ns >= span * LEAST_ROOT_SHARE)
        .slice(0, MOST_ROOTS)
        .map((root) => portNamed(root.port));
}

function loopPorts() {
    const bin = currentBin();
    if (bin !== null && edges[bin + 1] < (results?.deadlock?.at_ns ?? 0)) return [];
    const cycle = results?.deadlock?.cycle ?? data.verdicts?.[state.metric].credit_loop ?? [];
    return cycle.map((lane) => portNamed(lane.port));
}

/** The ports that the selection is about, and whether they are few enough for a halo. */
export function selectedPorts() {
    const { selection } = state;
    if (selection.kind === "overview") return { ports: [], halo: false };
    if (selection.kind === "port") return { ports: [selection.index], halo: true };
    if (selection.kind === "packet") return { ports: [shots[selection.index].port], halo: true };
    if (selection.kind !== "flow") return { ports: portsOf[selection.index], halo: false };
    const members = data.run?.jobs[selection.index].members ?? [];
    const shown = selection.member === undefined ? members : [members[selection.member]];
    return { ports: shown.flatMap((member) => member.path), halo: shown.length === 1 };
}

/** @param {string} kind @param {string} sign @param {{x: number, y: number}} at @param {number} radius */
const badge = (kind, sign, { x, y }, radius) =>
    svg(
        "g",
        { class: `badge ${kind}`, transform: `translate(${x} ${y})` },
        svg("circle", { r: radius }),
        svg("text", { "font-size": radius * 1.4 }, sign),
    );

/** @param {Scene} scene */
function keyEntries(scene) {
    return [
        scene.strands.some((strand) => !strand.cell) && "Traffic keeps to the right.",
        scene.strands.some(({ ports, cell }) => ports.length > (cell ? 2 : 1)) &&
            "A bundle shows its highest.",
        scene.strands.some((strand) => strand.cell) && "Squares are hosts.",
        tiers.flat().some((group) => group.length > 1) && "Click a group to open it.",
    ].map((text) => text && html("span", {}, text));
}

/** @param {Scene} scene */
export function drawMarks(scene) {
    /** @type {SVGElement[][]} */
    const [halos, badges] = [[], []];
    /** @type {[SVGElement, string][]} */
    const key = state.mode === "packets" ? filmKey() : [];
    const selected = selectedPorts();
    byId("halos").style.strokeWidth = `${2 * scene.thickest + 0.35 * scene.rem}`;
    for (const port of selected.ports) {
        const strand = scene.strandOf.get(port);
        if (!strand || !(selected.halo || (strand.cell && state.selection.kind === "node")))
            continue;
        const { curve, cell } = strand;
        if (cell)
            badges.push(
                svg("circle", { class: "ring", cx: cell.x, cy: cell.y, r: cell.width + 3 }),
            );
        halos.push(svg("path", { class: "halo", "data-port": portName(port), d: pathOf(curve) }));
    }
    for (const { kind, sign, at, meaning, ports } of BADGES) {
        const marked = new Set(ports().flatMap((port) => scene.strandOf.get(port) ?? []));
        [...marked].forEach(({ curve, cell }, i) => {
            halos.unshift(svg("path", { class: `halo ${kind}`, d: pathOf(curve) }));
            badges.push(
                badge(kind, sign ?? `${i + 1}`, along(curve, at), scene.rem * (cell ? 0.5 : 0.75)),
            );
        });
        if (marked.size) key.push([badge(kind, sign ?? "1", { x: 0, y: 0 }, 7), meaning]);
    }
    fill(byId("halos"), halos);
    fill(byId("badges"), badges);
    fill(
        byId("key"),
        key.map(([picture, meaning]) =>
            html("span", {}, svg("svg", { viewBox: "-10 -7 20 14" }, picture), meaning),
        ),
        state.mode !== "packets" && keyEntries(scene),
    );
}
