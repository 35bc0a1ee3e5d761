// Turns a scene into SVG, which reacts to the pointer and the keyboard.
import { shade } from "page/colours.js";
import { byId, fill, svg } from "page/dom.js";
import { nodes, peer, portName, shortName } from "page/fabric.js";
import { counted } from "page/format.js";
import { facing, pathOf, shifted } from "page/geometry.js";
import { toggling } from "page/groups.js";
import { currentBin, isDown, metrics, worstOf } from "page/metrics.js";
import { select, state, update } from "page/state.js";
import { withTip } from "page/tip.js";

/** @import { Box, Place } from "page/geometry.js" */
/** @import { Scene, Strand } from "page/scene.js" */

/** The most lines that have arrowheads, and that reach out for the pointer. */
const [ARROWED_LINES, REACHING_LINES] = [400, 1200];

/** @param {Box} box */
const corners = ({ x, y, width, height }) => ({
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
});

/** @param {number[]} group */
const describeGroup = (group) =>
    `${counted(group.length, "switch", "switches")}: ${shortName(group[0])} to ${shortName(group[group.length - 1])}`;

/** @param {() => void} act @param {string} label @returns {import("page/dom.js").Attributes} */
const button = (act, label) => ({
    role: "button",
    "aria-label": label,
    click: act,
    keydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && act(),
    ...withTip(() => label),
});

/** @param {Place} place */
function drawLabel({ x, y, height, label, labelled, font }) {
    const below = y + height / 2;
    const transform = {
        inside: `translate(${x} ${y})`,
        upright: `translate(${x} ${y}) rotate(-90)`,
        below: `translate(${x} ${below + font * 0.85})`,
        above: `translate(${x} ${y - height / 2 - font * 0.75})`,
        hanging: `translate(${x} ${below + font * 0.5}) rotate(-90)`,
        none: "",
    }[labelled];
    return transform && svg("text", { class: labelled, transform, "font-size": font }, label);
}

/** Only groups are tab stops: the search finds a node sooner. @param {Place} place */
function drawPlace(place) {
    const [first] = place.members;
    const { name, kind } = nodes[first];
    const outline =
        kind === "switch"
            ? svg("rect", { ...corners(place), rx: place.font / 4 })
            : svg("circle", { cx: place.x, cy: place.y, r: place.width / 2 });
    const attributes =
        place.members.length > 1
            ? {
                  class: "place group",
                  tabindex: 0,
                  ...button(
                      () => update({ open: toggling(place.members) }),
                      `Open ${describeGroup(place.members)}`,
                  ),
              }
            : {
                  class: `place ${kind}`,
                  "data-node": name,
                  ...button(() => select({ kind: "node", index: first }), name),
              };
    return svg("g", attributes, outline, drawLabel(place));
}

/** @param {Box & {group: number[]}} bracket */
function drawBracket(bracket) {
    const close = button(
        () => update({ open: toggling(bracket.group) }),
        `Close ${describeGroup(bracket.group)}`,
    );
    return svg(
        "g",
        { class: "bracket", tabindex: 0, ...close },
        svg("rect", { ...corners(bracket), rx: 4 }),
    );
}

/** @param {Strand} strand */
function describeStrand({ ports }) {
    const port = worstOf(ports);
    const { name, format, value } = metrics[state.metric];
    const among = ports.length > 1 ? `, the highest of ${ports.length} ports` : "";
    return `${portName(port)} → ${portName(peer(port))}\n${name}: ${format(value(port, currentBin()))}${among}`;
}

/** @param {Strand} strand @param {Scene} scene */
function drawStrand(strand, { lines, thickest }) {
    const element = svg("g", {
        class: "strand",
        "data-port": portName(strand.ports[0]),
        click: () => select({ kind: "port", index: worstOf(strand.ports) }),
        ...withTip(() => describeStrand(strand)),
    });
    const { cell, curve } = strand;
    const reach = 2 * thickest + 2;
    const arrow = () =>
        svg("polygon", {
            points: "3,-0.3 -2,-0.3 -2,2",
            transform: `${facing(curve, 0.62)} scale(${Math.min(thickest, 5)})`,
        });
    if (cell) fill(element, svg("rect", corners(cell)));
    else
        fill(
            element,
            svg("path", { d: pathOf(curve) }),
            lines <= ARROWED_LINES && arrow(),
            lines <= REACHING_LINES &&
                svg("path", {
                    class: "reach",
                    d: pathOf(shifted(curve, (reach - thickest) / 2)),
                    "stroke-width": reach,
                }),
        );
    return element;
}

/** @param {Scene} scene */
export function drawScene(scene) {
    const strands = new Map(scene.strands.map((strand) => [strand, drawStrand(strand, scene)]));
    const places = new Map(scene.places.map((place) => [place, drawPlace(place)]));
    const captions = scene.captions.map(({ x, y, text }) =>
        svg("text", { class: "caption", transform: `translate(${x} ${y}) rotate(-90)` }, text),
    );
    fill(
        byId("scene"),
        scene.brackets.map(drawBracket),
        [...strands.values()],
        [...places.values()],
        captions,
    );
    return { strands, places };
}

/** A higher value is darker and thicker, and the idle fade where lines crowd. Under packets,
 * all stay thin.
 * @param {ReturnType<typeof drawScene>} drawing @param {Scene} scene */
export function paint({ strands }, { thickest }) {
    const { ramp, value, top } = metrics[state.metric];
    const bin = currentBin();
    for (const [{ ports, cell }, element] of strands) {
        const level = value(worstOf(ports, bin), bin) / top(bin);
        element.style.color = shade(ramp, level);
        if (cell) continue;
        element.style.strokeWidth = `${thickest * (0.3 + (state.mode === "packets" ? 0 : 0.7 * level))}`;
        element.style.strokeOpacity = `${Math.min(1, thickest / 4 + 0.1 + 0.6 * level)}`;
        element.classList.toggle(
            "down",
            ports.every((port) => isDown(port, bin)),
        );
    }
}
