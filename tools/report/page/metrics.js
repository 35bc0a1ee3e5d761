// What the map can be coloured by.
import { BLUES, PURPLES, REDS } from "page/colours.js";
import { binAt, data, greatest, meanOverTime, row, sum } from "page/data.js";
import { allPorts, portName } from "page/fabric.js";
import { count, percent } from "page/format.js";
import { state } from "page/state.js";

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} meaning
 * @property {string[]} ramp
 * @property {(value: number) => string} format
 * @property {(port: number, bin: number | null) => number} value over the whole run for null
 * @property {(bin: number | null) => number} top the value at the end of the ramp
 */

export const currentBin = () => (state.mode === "whole" ? null : binAt(state.time));

/** @param {import("page/data.js").Row[]} rows by port
 * @param {(values: Float64Array) => number} summarise @param {number} unit */
function reader(rows, summarise, unit) {
    const whole = rows.map((index) => index && summarise(row(index)));
    /** @type {Metric["value"]} */
    return (port, bin) => (bin === null ? whole[port] : row(rows[port])[bin]) / unit;
}

/** @param {import("page/data.js").PortRecord[]} ports @returns {Metric[]} */
function runMetrics(ports) {
    const errors = ports.map((port) => port.errors);
    const mostInAll = greatest(errors.map((index) => index && sum(row(index))));
    const mostInBin = greatest(errors.map((index) => index && greatest(row(index))));
    return [
        {
            name: "Load",
            meaning: "of the time spent sending",
            ramp: BLUES,
            format: percent,
            value: reader(
                ports.map((port) => port.load),
                meanOverTime,
                1000,
            ),
            top: () => 1,
        },
        {
            name: "Waiting",
            meaning: "of the time with packets, unable to send",
            ramp: REDS,
            format: percent,
            value: reader(
                ports.map((port) => port.wait),
                meanOverTime,
                1000,
            ),
            top: () => 1,
        },
        {
            name: "Errors",
            meaning: "errors and discards counted",
            ramp: PURPLES,
            format: count,
            value: reader(errors, sum, 1),
            top: (bin) => Math.max(1, bin === null ? mostInAll : mostInBin),
        },
    ];
}

/** All share one scale, so that they compare.
 * @param {import("page/results.js").Verdict[]} verdicts @returns {Metric[]} */
function routeMetrics(verdicts) {
    const most = greatest(verdicts.map((verdict) => verdict.max_link_load ?? 0));
    return verdicts.map((verdict) => {
        const loads = allPorts.map((port) => verdict.link_load?.[portName(port)] ?? 0);
        return {
            name: verdict.source,
            meaning: "routes over a cable between switches",
            ramp: BLUES,
            format: count,
            value: (port) => loads[port],
            top: () => Math.max(1, most),
        };
    });
}

export const metrics = data.run ? runMetrics(data.run.ports) : routeMetrics(data.verdicts ?? []);
export const WAITING = 1;

/** The port with the highest value in the colours on show. @param {number[]} ports */
export function worstOf(ports, bin = currentBin()) {
    const { value } = metrics[state.metric];
    return ports.reduce((worst, port) => (value(port, bin) > value(worst, bin) ? port : worst));
}

/** As the run ends, for null. @param {number} port @param {number | null} bin */
export const isDown = (port, bin) =>
    Boolean(data.run && row(data.run.ports[port].down).at(bin ?? -1));
