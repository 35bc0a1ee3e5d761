// Sorts switches into tiers, and gathers a tier that is too wide to read into groups.
import { greatest } from "page/data.js";
import { byName, nodes, switches, switchesBeside } from "page/fabric.js";
import { state } from "page/state.js";

/** @typedef {number[]} Group Switches of one tier. One alone is just a switch. */

const WIDEST_TIER = 48;
const FEWEST_GROUPS = 4;
const GROUPS_WANTED = 20;

/** The connected parts of the fabric between two tiers, as their switches of `tier`.
 * @param {number} tier @param {number} lowest @param {number} highest */
function parts(tier, lowest, highest) {
    const seen = new Set();
    const found = [];
    for (const start of switches.filter((node) => nodes[node].tier === tier).sort(byName)) {
        if (seen.has(start)) continue;
        const part = new Set([start]);
        for (const node of part) {
            seen.add(node);
            for (const next of switchesBeside(node))
                if (nodes[next].tier >= lowest && nodes[next].tier <= highest) part.add(next);
        }
        found.push([...part].filter((node) => nodes[node].tier === tier).sort(byName));
    }
    return found;
}

/** @template T @param {T[]} list @param {number} length */
export const chunks = (list, length) =>
    Array.from({ length: Math.ceil(list.length / length) }, (_, i) =>
        list.slice(i * length, (i + 1) * length),
    );

/** Pods in the two lowest tiers and planes above them, cut or joined to a number that fits.
 * @param {number} tier @returns {Group[]} */
function groupsOf(tier) {
    const natural = tier <= 2 ? parts(tier, 1, 2) : parts(tier, tier - 1, Infinity);
    const all = natural.flat();
    if (all.length <= WIDEST_TIER) return chunks(all, 1);
    if (natural.length < FEWEST_GROUPS)
        return natural.flatMap((part) => chunks(part, Math.ceil(all.length / GROUPS_WANTED)));
    return chunks(natural, Math.ceil(natural.length / WIDEST_TIER)).map((run) => run.flat());
}

const topTier = greatest(switches.map((node) => nodes[node].tier));

/** Rings, tori and pairs have no tiers to speak of. */
export const isFlat =
    topTier === 0 || (topTier === 1 && switches.some((node) => switchesBeside(node).length));

/** From tier 1 up. */
export const tiers = isFlat ? [] : Array.from({ length: topTier }, (_, i) => groupsOf(i + 1));

/** The open groups, with those that hide these nodes or their switches. @param {number[]} wanted */
export function revealing(wanted) {
    const needed = wanted.flatMap((node) => (nodes[node].tier ? node : switchesBeside(node)));
    const closed = tiers
        .flat()
        .filter(
            (group) =>
                group.length > 1 &&
                !state.open.has(group) &&
                needed.some((node) => group.includes(node)),
        );
    return closed.length ? new Set([...state.open, ...closed]) : state.open;
}

/** @param {Group} group */
export function toggling(group) {
    const open = new Set(state.open);
    if (!open.delete(group)) open.add(group);
    return open;
}
