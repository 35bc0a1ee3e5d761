// Small charts for the side panel.
import { edges, greatest, span } from "page/data.js";
import { html, svg } from "page/dom.js";
import { rounded, timeUnit } from "page/format.js";
import { goTo } from "page/state.js";
import { live, swatch } from "page/widgets.js";

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} colour
 * @property {Float64Array} values by bin
 * @property {string} summary of the whole run
 *
 * @typedef {{top: number, format: (value: number) => string}} Scale
 */

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [370, 96, 62, 8, 78];

/** @param {number} part of the width */
const xOf = (part) => LEFT + part * (WIDTH - LEFT - 16);
/** @param {number} part of the height */
const yOf = (part) => BOTTOM - part * (BOTTOM - TOP);

/** The least round number that is no less. @param {number} value */
function roundUp(value, multiples = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10]) {
    const power = 10 ** Math.floor(Math.log10(value || 1));
    return power * (multiples.find((multiple) => multiple * power >= value * 0.999) ?? 10);
}

/** @param {Scale} scale @param {[part: number, label: string][]} ticks */
const axes = ({ top, format }, ticks) => [
    [0, 0.5, 1].map((part) => [
        svg("path", { class: "rule", d: `M${LEFT} ${yOf(part)}H${xOf(1)}` }),
        svg("text", { class: "level", x: LEFT - 5, y: yOf(part) }, part ? format(part * top) : "0"),
    ]),
    ticks.map(([part, label]) => svg("text", { x: xOf(part), y: HEIGHT - 3 }, label)),
];

/** @returns {[number, string][]} */
function timeTicks() {
    const step = roundUp(span / 5, [1, 2, 5, 10]);
    const { size, name } = timeUnit(span);
    return Array.from({ length: Math.floor(span / step) + 1 }, (_, i) => [
        (i * step) / (span || 1),
        i ? `${rounded((i * step) / size)} ${name}` : "0",
    ]);
}

/** @param {number} time */
const xAt = (time) => xOf(time / (span || 1));

/** @param {Float64Array} values @param {number} top */
const staircase = (values, top) =>
    [...values]
        .map((value, bin) => `V${yOf(Math.min(value / top, 1))}H${xAt(edges[bin + 1])}`)
        .join("");

/** @param {Line[]} lines @param {number} top */
function stacked(lines, top) {
    let floor = new Float64Array(edges.length - 1);
    const areas = lines.map(({ values, colour }) => {
        floor = floor.map((below, bin) => below + values[bin]);
        return svg("path", {
            fill: colour,
            d: `M${LEFT} ${BOTTOM}${staircase(floor, top)}V${BOTTOM}`,
        });
    });
    return areas.reverse();
}

/** @param {Line[]} lines @param {number} top */
const overlaid = (lines, top) =>
    lines.map(({ values, colour }) =>
        svg("path", {
            class: "line",
            stroke: colour,
            d: `M${LEFT} ${yOf(values[0] / top)}${staircase(values, top)}`,
        }),
    );

/** @param {MouseEvent & {currentTarget: Element}} event */
function seek(event) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const part = (((event.clientX - left) / width) * WIDTH - LEFT) / (xOf(1) - LEFT);
    goTo(span * Math.max(0, Math.min(part, 1)));
}

/** It has a cursor and readings for the time on show, and a click moves that time.
 * @param {string} title @param {Line[]} lines
 * @param {{top?: number, format: Scale["format"], stack?: boolean}} options */
export function timeChart(
    title,
    lines,
    { format, stack, top = roundUp(greatest(lines.map((line) => greatest(line.values)))) },
) {
    const readings = lines.map(({ name, colour, values, summary }) =>
        html(
            "span",
            { class: "reading" },
            swatch(colour),
            `${name} `,
            live(html("span", { "data-reading": name }), (bin) =>
                bin === null ? summary : format(values[bin]),
            ),
        ),
    );
    const cursor = live(
        svg("g"),
        (bin) =>
            bin !== null &&
            svg("path", {
                class: "cursor",
                d: `M${xAt((edges[bin] + edges[bin + 1]) / 2)} ${TOP - 4}V${BOTTOM + 4}`,
            }),
    );
    if (!lines.some((line) => line.values.some(Boolean)))
        return html(
            "figure",
            { "aria-label": title },
            html("b", {}, title),
            html("span", { class: "note" }, " 0 throughout"),
        );
    return html(
        "figure",
        { "aria-label": title },
        html("figcaption", {}, html("b", {}, title), readings),
        svg(
            "svg",
            { class: "chart timed", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, click: seek },
            axes({ top, format }, timeTicks()),
            (stack ? stacked : overlaid)(lines, top),
            cursor,
        ),
    );
}

/** @param {string} title @param {number[]} values from the 0th percentile to the 100th
 * @param {string} colour @param {Scale["format"]} format */
export function percentileChart(title, values, colour, format) {
    const top = roundUp(greatest(values));
    const points = values.map((value, percent) => `${xOf(percent / 100)},${yOf(value / top)}`);
    return html(
        "figure",
        { "aria-label": title },
        html("figcaption", {}, html("b", {}, title)),
        svg(
            "svg",
            { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}` },
            axes({ top, format }, [
                [0, "min"],
                [0.25, "p25"],
                [0.5, "p50"],
                [0.75, "p75"],
                [0.99, "max"],
            ]),
            svg("polyline", { class: "line", stroke: colour, points: points.join(" ") }),
        ),
    );
}
