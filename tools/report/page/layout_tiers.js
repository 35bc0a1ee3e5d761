// Lays a tree out in rows. A switch stands as near as it can to those below it.
import { greatest, sum } from "page/data.js";
import { byName, endpoints, nodes, shortName, switchesBeside } from "page/fabric.js";
import { count, counted } from "page/format.js";
import { bent, CHARACTER, shortened, straight } from "page/geometry.js";
import { tiers } from "page/groups.js";
import { state } from "page/state.js";

/** @import { Layout, Place } from "page/geometry.js" */
/** @typedef {{width: number, height: number, rem: number}} Room */

const MOST_HOSTS_IN_A_ROW = 160;
const LONGEST_LABEL = 14;
const MARGIN = 1.8; // rem
const hostsAreCells = endpoints.length > MOST_HOSTS_IN_A_ROW;

/** @param {number[]} group */
const isOpen = (group) => state.open.has(group);
/** @param {number[]} group */
const weightOf = (group) => (isOpen(group) ? Math.max(1.5, group.length * 0.8) : 1);
/** @param {number} node */
const labelOf = (node) => shortened(shortName(node), LONGEST_LABEL);

/** In order of where their neighbours in the tier below stand, to the nearest rem, so that they tie.
 * @param {number[][]} groups @param {Map<number, number>} below x by node @param {number} rem */
function ordered(groups, below, rem) {
    const keyed = groups.map((group) => {
        const xs = group.flatMap(switchesBeside).flatMap((node) => below.get(node) ?? []);
        return { group, key: Math.round(sum(xs) / (xs.length || 1) / rem) };
    });
    return keyed.sort((a, b) => a.key - b.key).map(({ group }) => group);
}

/** @param {number[]} members @param {number} slot its width @param {number} letters the most in its row
 * @param {number} rem @returns {Omit<Place, "x" | "y">} */
function box(members, slot, letters, rem) {
    if (members.length > 1) {
        const width = Math.min(slot * 0.86, 4.5 * rem);
        const font = Math.min(rem, width / 2);
        return {
            members,
            label: count(members.length),
            labelled: "inside",
            font,
            width,
            height: 1.9 * rem,
        };
    }
    const label = labelOf(members[0]);
    const lying = Math.min(1.3 * rem, (slot * 0.9) / (CHARACTER * letters + 0.8));
    const fits = lying >= 0.7 * rem;
    const font = fits ? lying : Math.min(0.85 * rem, slot * 0.62);
    const length = font * (CHARACTER * letters + 0.8);
    return fits
        ? {
              members,
              label,
              labelled: "inside",
              font,
              width: Math.max(length, Math.min(slot * 0.6, 6 * rem)),
              height: 2 * font,
          }
        : { members, label, labelled: "upright", font, width: font * 1.4, height: length };
}

/** Adds one tier to the layout, and returns the x of each of its switches.
 * @param {Layout} layout @param {number[][]} groups @param {number} y @param {Room} room */
function placeTier(layout, groups, y, { width, height, rem }) {
    const letters = greatest(groups.flat().map((node) => labelOf(node).length));
    const unit = (width - 2 * MARGIN * rem) / sum(groups.map(weightOf));
    const xs = new Map();
    let left = MARGIN * rem;
    for (const group of groups) {
        const share = unit * weightOf(group);
        const shown = isOpen(group) ? group.map((node) => [node]) : [group];
        const slot = share / shown.length;
        const places = shown.map((members, i) => {
            /** @type {Place} */
            const place = { ...box(members, slot, letters, rem), x: left + (i + 0.5) * slot, y };
            const top = y + place.height / 2 + 0.5 * rem;
            const depth = nodes[members[0]].tier === 1 ? height - top : rem;
            if (hostsAreCells)
                place.yard = { x: place.x, y: top + depth / 2, width: slot * 0.86, height: depth };
            for (const node of members) xs.set(node, place.x);
            return place;
        });
        if (isOpen(group))
            layout.brackets.push({
                group,
                x: left + share / 2,
                y,
                width: share,
                height: places[0].height + 0.8 * rem,
            });
        layout.places.push(...places);
        left += share;
    }
    return xs;
}

/** @param {Room} room */
function hostRow({ width, rem }) {
    const slot = (width - 2 * MARGIN * rem) / (endpoints.length || 1);
    const letters = greatest(endpoints.map((node) => labelOf(node).length));
    const fits = slot >= 0.8 * rem * (CHARACTER * letters + 0.5);
    const font = Math.min(
        (fits ? 1.2 : 0.85) * rem,
        fits ? slot / (CHARACTER * letters + 0.5) : slot * 0.95,
    );
    const diameter = Math.min(slot * 0.75, 1.7 * rem);
    const depth = diameter / 2 + font * (fits ? 2 : CHARACTER * letters + 1.2);
    return {
        slot,
        font,
        diameter,
        depth,
        labelled: /** @type {Place["labelled"]} */ (fits ? "below" : "hanging"),
    };
}

/** @param {Layout} layout @param {Room} room */
function placeHosts(layout, room) {
    const { slot, font, diameter, depth, labelled } = hostRow(room);
    const xs = new Map(
        layout.places.flatMap((place) => place.members.map((node) => [node, place.x])),
    );
    const singly = endpoints.toSorted(byName).map((node) => [node]);
    ordered(singly, xs, 1).forEach((members, i) => {
        const [x, y] = [MARGIN * room.rem + (i + 0.5) * slot, room.height - depth];
        layout.places.push({
            members,
            label: labelOf(members[0]),
            labelled,
            font,
            x,
            y,
            width: diameter,
            height: diameter,
        });
    });
}

/** Cables leave a box's top or bottom, on the side of their other end.
 * @param {Place} place @param {Place} other @param {number} width of the map */
function socket(place, other, width) {
    const spread = nodes[place.members[0]].tier
        ? (0.9 * place.width * (other.x - place.x)) / width / 2
        : 0;
    return { x: place.x + spread, y: place.y + (other.y > place.y ? 0.5 : -0.5) * place.height };
}

/** @param {Room} room @returns {Layout} */
export function layOutTiers(room) {
    const { width, height, rem } = room;
    /** @type {Layout} */
    const layout = {
        places: [],
        brackets: [],
        captions: [],
        cable(from, to) {
            const line = straight(socket(from, to, width), socket(to, from, width));
            const reach = to.x - from.x;
            return from.y === to.y
                ? bent(line, Math.sign(reach) * rem * (0.6 + (2.2 * Math.abs(reach)) / width))
                : line;
        },
    };
    const top = 4 * rem;
    const hosts = height - hostRow(room).depth;
    const hostGap = tiers.length === 1 ? 1 : 0.7 / (tiers.length - 0.3);
    const leaves = hostsAreCells
        ? tiers.length === 1
            ? top
            : height * 0.72
        : hosts - (hosts - top) * hostGap;
    let below = new Map();
    tiers.forEach((groups, i) => {
        const y = leaves - (i * (leaves - top)) / (tiers.length - 1 || 1);
        below = placeTier(layout, ordered(groups, below, rem), y, room);
        if (groups.some((group) => group.length > 1))
            layout.captions.push({
                x: rem,
                y,
                text: counted(below.size, "switch", "switches"),
            });
    });
    if (!hostsAreCells) placeHosts(layout, room);
    return layout;
}
