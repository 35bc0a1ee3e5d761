// One packet on one cable, opened into its headers.
import { distinct } from "page/colours.js";
import { shots, sum } from "page/data.js";
import { html } from "page/dom.js";
import { peer } from "page/fabric.js";
import { count, counted } from "page/format.js";
import { MANAGEMENT_VL, wholeCredits } from "page/map_film.js";
import { figures, note, portLink, swatch } from "page/widgets.js";

/** @param {number} index */
export function packetView(index) {
    const { name, port, vl, start, end, parts, credits, damaged } = shots[index];
    // By the root of their sizes, or a payload would leave no room for the headers.
    const strip = parts.map(({ bytes }, i) =>
        html("span", { style: `flex: ${Math.sqrt(bytes)}; background: ${distinct(i)}` }),
    );
    return html(
        "div",
        {},
        html("h2", {}, name),
        html("p", {}, portLink(port), " → ", portLink(peer(port)), ` on VL${vl}`),
        damaged &&
            html("p", { class: "alert" }, "Damaged on its way. These are its bits as they arrive."),
        figures({
            Leaves: `${count(start)} ns`,
            Arrives: `${count(end)} ns`,
            Bytes: count(sum(parts.map((part) => part.bytes))),
        }),
        credits !== undefined &&
            vl !== MANAGEMENT_VL &&
            note(`It leaves its sender ${count(credits)} of ${count(wholeCredits(port))} credits.`),
        html("div", { class: "split" }, strip),
        parts.map((part, i) => [
            html(
                "h4",
                {},
                swatch(distinct(i)),
                `${part.name} `,
                html("span", { class: "note" }, counted(part.bytes, "byte")),
            ),
            html(
                "dl",
                { class: "fields" },
                Object.entries(part.fields).map(([field, value]) =>
                    html(
                        "div",
                        {},
                        html("dt", {}, field),
                        html("dd", { "data-field": `${part.name}.${field}` }, value),
                    ),
                ),
            ),
        ]),
    );
}
