// Turns bytes delivered into throughput.
import { bins, edges, sum } from "page/data.js";

/** A packet is delivered all at once, so a rate over fewer would only show their rhythm. */
const PACKETS_IN_A_STEP = 16;

/** Gb/s by bin, averaged over enough of the bins in which it ran.
 * @param {Float64Array} bytes @param {number} packets */
export function rates(bytes, packets) {
    const first = Math.max(0, bytes.findIndex(Boolean));
    const active = bytes.findLastIndex(Boolean) + 1 - first;
    const steps = Math.max(1, Math.min(active, Math.floor(packets / PACKETS_IN_A_STEP)));
    const gbps = new Float64Array(bins);
    for (let step = 0; active > 0 && step < steps; step++) {
        const [from, to] = [step, step + 1].map((i) => first + Math.round((i * active) / steps));
        gbps.fill((8 * sum(bytes.subarray(from, to))) / (edges[to] - edges[from]), from, to);
    }
    return gbps;
}
