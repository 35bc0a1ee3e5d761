// What the map draws: the places of a layout, and the strands that show their ports.
import { allPorts, endpoints, nodeOf, peer, portsOf } from "page/fabric.js";
import { bent, distance, shifted } from "page/geometry.js";
import { chunks, isFlat } from "page/groups.js";
import { layOutFlat } from "page/layout_flat.js";
import { layOutTiers } from "page/layout_tiers.js";

/** @import { Box, Curve, Layout, Place } from "page/geometry.js" */
/**
 * @typedef {object} Strand One direction of a cable or a bundle; or a cell, for hosts' cables.
 * @property {number[]} ports that send along it
 * @property {Curve} curve from the sender; the two directions run side by side, each on its right
 * @property {Box} [cell]
 */

const MOST_SEPARATE_CABLES = 200;
const MOST_CELLS = 6000;

/** @param {Layout} layout @param {Map<number, Place>} placeOf @param {number} rem */
function cableStrands(layout, placeOf, rem) {
    const order = new Map(layout.places.map((place, i) => [place, i]));
    /** @type {Map<string, {from: Place, to: Place, ports: number[]}>} */
    const bundles = new Map();
    for (const port of allPorts) {
        const [from, to] = [port, peer(port)].map((end) => placeOf.get(nodeOf(end)));
        if (!from || !to || (order.get(from) ?? 0) >= (order.get(to) ?? 0)) continue;
        const key = `${order.get(from)} ${order.get(to)}`;
        const bundle = bundles.get(key) ?? { from, to, ports: [] };
        bundle.ports.push(port);
        bundles.set(key, bundle);
    }
    const separate = allPorts.length <= 2 * MOST_SEPARATE_CABLES;
    return [...bundles.values()].flatMap(({ from, to, ports }) =>
        (separate ? chunks(ports, 1) : [ports]).flatMap((some, i, all) => {
            const gap = Math.min(1.6 * rem, distance(from, to) / 4 / all.length);
            const curve = bent(layout.cable(from, to), (i - (all.length - 1) / 2) * gap);
            return /** @type {Strand[]} */ ([
                { ports: some, curve },
                { ports: some.map(peer), curve: curve.toReversed() },
            ]);
        }),
    );
}

/** @param {Place} place @param {Set<number>} unplaced @param {number} rem @returns {Strand[]} */
function cellStrands({ members, yard }, unplaced, rem) {
    const cables = members
        .flatMap((node) => portsOf[node])
        .filter((port) => unplaced.has(nodeOf(peer(port))));
    if (!yard || !cables.length) return [];
    const cells = chunks(cables, Math.ceil(unplaced.size / MOST_CELLS));
    let columns = Math.ceil(yard.width / rem);
    while ((Math.ceil(cells.length / columns) * yard.width) / columns > yard.height) columns++;
    const pitch = yard.width / columns;
    columns = Math.min(columns, cells.length);
    return cells.map((ports, i) => {
        const x = yard.x + ((i % columns) + 0.5 - columns / 2) * pitch;
        const y = yard.y - yard.height / 2 + (Math.floor(i / columns) + 0.5) * pitch;
        const cell = { x, y, width: pitch * 0.85, height: pitch * 0.85 };
        return { ports: [...ports.map(peer), ...ports], cell, curve: [cell, cell, cell] };
    });
}

/** @param {{width: number, height: number, rem: number}} room */
export function buildScene(room) {
    const layout = isFlat ? layOutFlat(room) : layOutTiers(room);
    const placeOf = new Map(
        layout.places.flatMap((place) => place.members.map((node) => [node, place])),
    );
    const unplaced = new Set(endpoints.filter((node) => !placeOf.has(node)));
    const lines = cableStrands(layout, placeOf, room.rem);
    const thickest = (room.rem / 14) * Math.max(1.2, Math.min(7, 60 / Math.sqrt(lines.length)));
    const strands = [
        ...lines.map(
            ({ ports, curve }) =>
                /** @type {Strand} */ ({ ports, curve: shifted(curve, 0.58 * thickest) }),
        ),
        ...layout.places.flatMap((place) => cellStrands(place, unplaced, room.rem)),
    ];
    const strandOf = new Map(
        strands.flatMap((strand) => strand.ports.map((port) => [port, strand])),
    );
    return { ...layout, strands, strandOf, lines: lines.length, thickest, rem: room.rem };
}

/** @typedef {ReturnType<typeof buildScene>} Scene */
