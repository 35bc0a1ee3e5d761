// Unpacks what ibfab wrote into the page. Times are in nanoseconds after the subnet came up. A port
// is a number: the two ends of cable i are 2i and 2i + 1.

/**
 * @typedef {number} Row A time series, with a value for each bin; see `row`.
 *
 * @typedef {object} LaneRecord
 * @property {number} vl
 * @property {Row} sent thousandths of the time
 * @property {Row} [buffered] blocks in the receive buffer as the bin ends; not on VL15
 * @property {Row} [credits] likewise, for sending
 *
 * @typedef {object} PortRecord
 * @property {number} blocks the size of each VL's receive buffer
 * @property {Row} load thousandths of the time
 * @property {Row} wait likewise
 * @property {Row} errors
 * @property {Row} down
 * @property {LaneRecord[] | null} lanes those in use; null where the budget ran out
 *
 * @typedef {object} Member One flow of an entry of the traffic.
 * @property {number} from
 * @property {number} to the first of its peers
 * @property {number} peers
 * @property {number[]} path the ports by which it leaves, as the run ends
 * @property {Row} bytes
 * @property {number} finish
 *
 * @typedef {object} Workload What the summary shows of an entry.
 * @property {{title: string, showing: string}[]} columns
 * @property {(number | null)[][]} rows a column that shows as "text" holds strings
 *
 * @typedef {object} JobRecord An entry of the traffic.
 * @property {string} name
 * @property {number} sl
 * @property {number} start
 * @property {Row} bytes
 * @property {number[]} percentiles of latency, from 0 to 100; empty if nothing arrived
 * @property {import("page/results.js").LatencySplit} split
 * @property {Workload} [workload]
 * @property {Member[]} members the first of its flows, or all
 *
 * @typedef {object} Shot One crossing of a cable.
 * @property {number} port
 * @property {number} start its first bit leaves
 * @property {number} end its last bit arrives
 * @property {"data" | "bare" | "credit"} kind a bare packet has no payload
 * @property {string} name
 * @property {number} vl
 * @property {number} [fccl] of a credit
 * @property {number} [fctbs] the sender's, once a packet is paid for
 * @property {number} [credits] likewise
 * @property {boolean} [damaged]
 * @property {{name: string, bytes: number, fields: Record<string, string>}[]} parts
 *
 * @typedef {{whole: boolean, shots: Shot[]}} Film
 *
 * @typedef {object} Run
 * @property {import("page/results.js").Results} results
 * @property {import("page/results.js").Check[]} checks
 * @property {number[]} edges of the bins
 * @property {PortRecord[]} ports
 * @property {JobRecord[]} jobs
 * @property {Film | null} film
 *
 * @typedef {{name: string, description: string, guid: string, kind: string, tier: number}} Node
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {Node[]} nodes
 * @property {[node: number, number: number][]} ends by port
 * @property {Run} [run] from `ibfab run`
 * @property {import("page/results.js").Verdict[]} [verdicts] from `ibfab route`
 */
import { byId } from "page/dom.js";

/** @param {string} id */
function unpack(id) {
    const text = atob(byId(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {Uint8Array} bytes */
function decodeLeb128(bytes) {
    const numbers = new Float64Array(bytes.length);
    let count = 0;
    let weight = 1;
    for (const byte of bytes) {
        numbers[count] += (byte & 127) * weight;
        weight = byte < 128 ? 1 : weight * 128;
        if (byte < 128) count++;
    }
    return numbers;
}

/** @type {Data} */
export const data = await unpack("data").json();
const series = decodeLeb128(new Uint8Array(await unpack("series").arrayBuffer()));

export const edges = data.run?.edges ?? [0];
export const bins = edges.length - 1;
export const span = edges[bins];
export const shots = data.run?.film?.shots ?? [];

/** @param {Row} index */
export const row = (index) => series.subarray(index * bins, (index + 1) * bins);

/** @param {number} bin */
const widthOf = (bin) => edges[bin + 1] - edges[bin];

/** @param {number} time */
export const binAt = (time) =>
    Math.max(
        0,
        edges.slice(0, bins).findLastIndex((at) => at <= time),
    );

/** @param {Iterable<number>} values */
export function sum(values) {
    let total = 0;
    for (const value of values) total += value;
    return total;
}

/** @param {Iterable<number>} values */
export function greatest(values) {
    let most = 0;
    for (const value of values) most = Math.max(most, value);
    return most;
}

/** @param {Float64Array} values one for each bin */
export const meanOverTime = (values) =>
    values.reduce((total, value, bin) => total + value * widthOf(bin), 0) / (span || 1);
