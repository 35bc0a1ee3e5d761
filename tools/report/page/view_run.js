// The overview of a run: what went wrong first, then what was expected, and what happened.
import { data } from "page/data.js";
import { html } from "page/dom.js";
import { allPorts, portNamed } from "page/fabric.js";
import { count, rate, size, time } from "page/format.js";
import { metrics, WAITING } from "page/metrics.js";
import { goTo } from "page/state.js";
import { congestionSection } from "page/view_congestion.js";
import { managerSection } from "page/view_manager.js";
import {
    checkTable,
    figures,
    flowLink,
    link,
    note,
    portLink,
    section,
    table,
} from "page/widgets.js";

/** @import { Run } from "page/data.js" */
/** @import { Lane, Results } from "page/results.js" */

const TOP_PORTS = 5;

/** Numbered as on the map. @param {Lane[]} cycle */
export const cycleTable = (cycle) =>
    table([">", "", ">"], cycle, ({ port, vl }, i) => [
        `${i + 1}`,
        portLink(portNamed(port)),
        `VL${vl}`,
    ]);

/** @param {Results} results */
function trouble({ deadlock, end }) {
    if (!deadlock) return end.cause && html("p", { class: "alert" }, `Stopped: ${end.cause}.`);
    return html(
        "div",
        { class: "alert" },
        html(
            "b",
            {},
            "Deadlock at ",
            link(time(deadlock.at_ns), () => goTo(deadlock.at_ns)),
        ),
        html("p", {}, `It is ${end.cause}.`),
        cycleTable(deadlock.cycle),
    );
}

/** @param {Run} run */
const flowSection = (run) =>
    run.jobs.length > 0 &&
    section(
        "Flows",
        table(
            ["", "", ">Throughput", ">Median", ">p99"],
            run.jobs,
            ({ name, percentiles }, index) => {
                const { status, gbps, latency_ns } = run.results.flows[name];
                const latencies = [latency_ns.p50, latency_ns.p99].map((ns) =>
                    percentiles.length ? time(ns) : "–",
                );
                return [
                    flowLink(run, index),
                    status !== "done" &&
                        html("span", { class: status === "failed" ? "bad" : "note" }, status),
                    rate(gbps),
                    ...latencies,
                ];
            },
        ),
    );

/** The ports that are highest in a metric, over the whole run.
 * @param {string} title @param {import("page/metrics.js").Metric} metric */
export function rankingSection(title, { value, format }) {
    const ranked = allPorts
        .filter((port) => value(port, null) > 0)
        .sort((a, b) => value(b, null) - value(a, null));
    return (
        ranked.length > 0 &&
        section(
            title,
            table(
                ["", ">"],
                ranked,
                (port) => [portLink(port), format(value(port, null))],
                TOP_PORTS,
            ),
        )
    );
}

/** @param {Results} results */
const cableSection = ({ degraded }) =>
    degraded.length > 0 &&
    section(
        "Cables down or degraded",
        table(["", ">"], degraded, ({ ports: [a, b], speed, width, why }) => [
            [portLink(portNamed(a)), " – ", portLink(portNamed(b)), note(why)],
            speed ? `${width} ${speed}` : "down",
        ]),
    );

/** @param {Results} results */
const errorSection = ({ errors }) =>
    errors.length > 0 &&
    section(
        "Errors",
        table(["", "", ">"], errors, (error) => [
            portLink(portNamed(error.port)),
            error.counter,
            count(error.count),
        ]),
    );

/** @param {Run} run */
function limits({ ports, film }) {
    const detailed = ports.filter((port) => port.lanes).length;
    return [
        detailed < ports.length &&
            note(
                `Detail per VL is kept for ${count(detailed)} of ${count(ports.length)} ports: the busiest, those that waited most, and the idle.`,
            ),
        film &&
            !film.whole &&
            note(`“Packets” plays the first ${count(film.shots.length)} crossings of a cable.`),
        data.nodes.some((node) => node.kind === "aggregation node") &&
            note("Aggregation nodes are not on the map. Their switches list them."),
    ];
}

/** @param {Run} run */
export function runView(run) {
    const { end, totals } = run.results;
    const wasStopped = ["until", "interrupted"].includes(end.reason);
    return html(
        "div",
        {},
        figures({
            [wasStopped ? "Stopped at" : "Ended at"]: time(end.at_ns),
            Delivered: size(totals.bytes),
            Dropped: count(totals.dropped),
        }),
        trouble(run.results),
        run.checks.length > 0 && section("Expectations", checkTable(run.checks)),
        flowSection(run),
        congestionSection(run),
        cableSection(run.results),
        errorSection(run.results),
        managerSection(run.results),
        rankingSection("Ports that waited most", metrics[WAITING]),
        rankingSection("Busiest ports", metrics[0]),
        limits(run),
    );
}
