// The pieces that the side panel's views are made of.
import { fill, html } from "page/dom.js";
import { nodeOf, nodes, peer, shortPortName } from "page/fabric.js";
import { count, counted } from "page/format.js";
import { revealing } from "page/groups.js";
import { currentBin } from "page/metrics.js";
import { select, update } from "page/state.js";

/** @import { Content } from "page/dom.js" */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;

/** What the view on show redraws when the time moves. @type {((bin: number | null) => void)[]} */
export const followers = [];

/** Keeps an element's content true to the time on show.
 * @template {Element} T @param {T} element @param {(bin: number | null) => Content} make */
export function live(element, make) {
    followers.push((bin) => fill(element, make(bin)));
    fill(element, make(currentBin()));
    return element;
}

/** @param {Content} label @param {() => void} click */
export const link = (label, click) => html("button", { class: "link", click }, label);

/** @param {number} index */
export const showNode = (index) =>
    update({ selection: { kind: "node", index }, open: revealing([index]) });

/** @param {number} index */
export const showPort = (index) =>
    update({
        selection: { kind: "port", index },
        open: revealing([index, peer(index)].map(nodeOf)),
    });

/** @param {number} node */
export const nodeLink = (node) => link(nodes[node].name, () => showNode(node));

/** @param {number} port */
export const portLink = (port, label = shortPortName(port)) => link(label, () => showPort(port));

/** @param {import("page/data.js").Member} member */
export const route = ({ from, to, peers }) =>
    `${nodes[nodeOf(from)].name} → ${peers > 1 ? counted(peers, "host") : nodes[nodeOf(to)].name}`;

/** @param {import("page/data.js").Run} run @param {number} index @param {number} [member] */
export function flowLink(run, index, member) {
    const { name, members } = run.jobs[index];
    return link(member === undefined ? name : `${name}: ${route(members[member])}`, () =>
        select({ kind: "flow", index, member }),
    );
}

/** @param {string} title @param {Content[]} content */
export const section = (title, ...content) =>
    html("section", { "aria-label": title }, html("h3", {}, title), ...content);

/** @param {Content[]} content */
export const note = (...content) => html("p", { class: "note" }, ...content);

/** @param {string} colour */
export const swatch = (colour) => html("span", { class: "swatch", style: `background: ${colour}` });

/** @param {Record<string, Content>} values by name */
export const figures = (values) =>
    html(
        "dl",
        { class: "figures" },
        Object.entries(values).map(([name, value]) =>
            html("div", {}, html("dt", {}, name), html("dd", { "data-figure": name }, value)),
        ),
    );

/** Shows its first rows, and more on request. A heading that starts with ">" is for numbers.
 * @template T @param {string[]} headings @param {T[]} items
 * @param {(item: T, index: number) => Content[]} cells */
export function table(headings, items, cells, first = FIRST_ROWS) {
    const align = (/** @type {number} */ column) => ({
        class: headings[column].startsWith(">") ? "number" : "",
    });
    const names = headings.map((heading) => heading.replace(/^>/, ""));
    const body = html("tbody");
    const more = link("", () => extend(MORE_ROWS));
    function extend(/** @type {number} */ rows) {
        const shown = body.children.length;
        for (const [i, item] of items.slice(shown, shown + rows).entries())
            body.append(
                html(
                    "tr",
                    {},
                    cells(item, shown + i).map((cell, column) => html("td", align(column), cell)),
                ),
            );
        more.textContent = `${count(items.length - body.children.length)} more…`;
        more.hidden = body.children.length === items.length;
    }
    extend(first);
    const head =
        names.some(Boolean) &&
        html(
            "thead",
            {},
            html(
                "tr",
                {},
                names.map((name, column) => html("th", align(column), name)),
            ),
        );
    return html("div", {}, html("table", {}, head, body), more);
}

/** @param {import("page/results.js").Check} check */
function checkMark({ ok, skipped }) {
    const [style, label, sign] = skipped
        ? ["note", "not judged", "–"]
        : ok
          ? ["good", "held", "✓"]
          : ["bad", "failed", "✗"];
    return html("span", { class: style, role: "img", "aria-label": label }, sign);
}

/** Failures first. @param {import("page/results.js").Check[]} checks */
export const checkTable = (checks) =>
    table(
        ["", ""],
        checks.toSorted((a, b) => Number(a.ok) - Number(b.ok)),
        (check) => [
            checkMark(check),
            [html("code", {}, check.name), " ", html("span", { class: "note" }, check.detail)],
        ],
    );
