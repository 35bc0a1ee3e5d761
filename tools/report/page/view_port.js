// A port: what it sent and how long it waited, its credits and buffers, and its counters.
import { timeChart } from "page/chart.js";
import { distinct, PURPLES, REDS } from "page/colours.js";
import { data, meanOverTime, row, sum } from "page/data.js";
import { html } from "page/dom.js";
import { nodeOf, numberOf, peer, portName } from "page/fabric.js";
import { count, percent, size } from "page/format.js";
import { metrics } from "page/metrics.js";
import { rootSection } from "page/view_congestion.js";
import { figures, live, flowLink, nodeLink, note, portLink, section, table } from "page/widgets.js";

/** @import { LaneRecord, PortRecord, Run } from "page/data.js" */

const BLOCK_BYTES = 64;
const SHARE = { top: 1, format: percent, stack: true };

/** @param {string} name @param {string} colour @param {import("page/data.js").Row} index */
function shareLine(name, colour, index) {
    const values = row(index).map((thousandths) => thousandths / 1000);
    return { name, colour, values, summary: percent(meanOverTime(values)) };
}

/** @param {string} title @param {LaneRecord[]} lanes @param {"credits" | "buffered"} key @param {number} blocks */
function blockChart(title, lanes, key, blocks) {
    const lines = lanes.flatMap(({ vl, [key]: index }) =>
        index === undefined
            ? []
            : {
                  name: `VL${vl}`,
                  colour: distinct(vl),
                  values: row(index),
                  summary: `mean ${count(meanOverTime(row(index)))}`,
              },
    );
    return lines.length > 0 && timeChart(title, lines, { top: blocks, format: count });
}

/** @param {PortRecord} near @param {PortRecord} far */
function charts(near, far) {
    const waiting = timeChart("Waiting", [shareLine("All VLs", REDS[3], near.wait)], SHARE);
    const errors =
        near.errors > 0 &&
        timeChart(
            "Errors",
            [
                {
                    name: "Counted",
                    colour: PURPLES[2],
                    values: row(near.errors),
                    summary: count(sum(row(near.errors))),
                },
            ],
            { format: count, stack: true },
        );
    if (!near.lanes || !far.lanes)
        return [
            timeChart("Sending", [shareLine("All VLs", distinct(0), near.load)], SHARE),
            waiting,
            errors,
            note(
                "On a fabric this large, only the busiest cables and those that waited most keep their detail per VL.",
            ),
        ];
    if (!near.lanes.length) return [note("No packet crossed this cable."), errors];
    return [
        timeChart(
            "Sending: each VL's share of the link",
            near.lanes.map(({ vl, sent }) => shareLine(`VL${vl}`, distinct(vl), sent)),
            SHARE,
        ),
        waiting,
        blockChart("Credits in hand", near.lanes, "credits", far.blocks),
        blockChart("Buffer in use at the far end", far.lanes, "buffered", far.blocks),
        blockChart("Buffer in use here", near.lanes, "buffered", near.blocks),
        note(
            `In blocks of ${BLOCK_BYTES} bytes, sampled. The far end has ${size(far.blocks * BLOCK_BYTES)} for each VL.`,
        ),
        errors,
    ];
}

/** @param {Run} run @param {number} port */
function flowsThrough(run, port) {
    const flows = run.jobs.flatMap((job, index) =>
        job.members.flatMap(({ path }, member) => (path.includes(port) ? { index, member } : [])),
    );
    return (
        flows.length > 0 &&
        section(
            "Flows that leave here",
            table([""], flows, ({ index, member }) => [flowLink(run, index, member)]),
        )
    );
}

/** @param {Run} run @param {number} port */
function runDetails(run, port) {
    const { state, phys_state, speed, width, lid, mtu, counters } =
        run.results.ports[portName(port)];
    const trouble = run.results.degraded.find((cable) => cable.ports.includes(portName(port)));
    const moved = Object.entries(counters).filter(
        ([name, value]) => value || /^Port(Xmit|Rcv)(Data|Pkts|Wait)$/.test(name),
    );
    return [
        note(
            [speed && `${width} ${speed}`, state, phys_state, `LID ${lid}`, `MTU ${mtu}`]
                .filter(Boolean)
                .join(" · "),
        ),
        trouble &&
            html("p", { class: "alert" }, `${trouble.speed ? "Degraded" : "Down"}: ${trouble.why}`),
        readings(port),
        charts(run.ports[port], run.ports[peer(port)]),
        rootSection(run, port),
        flowsThrough(run, port),
        section(
            "Counters at the end",
            table(
                ["", ">"],
                moved,
                ([name, value]) => [name, html("span", { "data-counter": name }, count(value))],
                Infinity,
            ),
        ),
    ];
}

/** @param {number} port */
const readings = (port) =>
    figures(
        Object.fromEntries(
            metrics.map(({ name, format, value }) => [
                name,
                live(html("span"), (bin) => format(value(port, bin))),
            ]),
        ),
    );

/** @param {number} port */
export const portView = (port) =>
    html(
        "div",
        {},
        html("h2", {}, nodeLink(nodeOf(port)), `:${numberOf(port)}`),
        html("p", {}, "sends to ", portLink(peer(port))),
        data.run
            ? runDetails(data.run, port)
            : [readings(port), note("Routes that leave by this port for another switch.")],
    );
