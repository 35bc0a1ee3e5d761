// Lays out a fabric without tiers: a grid, a circle, or whatever shape its cables pull it into.
// Hosts fan out from their switches.
import { greatest, sum } from "page/data.js";
import { asCircle, asGrid, relaxed } from "page/embedding.js";
import {
    byName,
    endpoints,
    isSwitch,
    nodeOf,
    peer,
    portsOf,
    shortName,
    switches,
    switchesBeside,
} from "page/fabric.js";
import { bent, CHARACTER, distance, shortened, straight } from "page/geometry.js";

/** @import { Layout, Place, Point } from "page/geometry.js" */

const MOST_HOSTS_WITH_CABLES = 160;
const LONGEST_LABEL = 14;

function findShape() {
    const anchors = [...switches, ...endpoints.filter((node) => !switchesBeside(node).length)].sort(
        byName,
    );
    const index = new Map(anchors.map((node, i) => [node, i]));
    const graph = anchors.map((node) => [
        ...new Set(portsOf[node].flatMap((port) => index.get(nodeOf(peer(port))) ?? [])),
    ]);
    /** @type {number[][]} */
    const hosts = anchors.map(() => []);
    for (const node of endpoints.toSorted(byName))
        if (!index.has(node)) hosts[index.get(switchesBeside(node)[0]) ?? 0].push(node);
    const degrees = new Set(graph.map((neighbours) => neighbours.length));
    const isChain = greatest(degrees) <= 2;
    const grid = isChain ? null : asGrid(graph);
    const isRound = isChain || (degrees.size === 1 && degrees.has(graph.length - 1));
    const points = grid ?? (isRound ? asCircle(graph) : relaxed(graph));
    return { anchors, hosts, points, isGrid: Boolean(grid) };
}

/** @type {ReturnType<typeof findShape> | undefined} */
let shape;

/** Scales the points to fill the room, with a margin in their own units. One axis may stretch.
 * @param {Point[]} points @param {number} margin @param {Point} room @param {number} stretch
 * @param {number} rem */
function fitted(points, margin, room, stretch, rem) {
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => {
        const values = points.map((point) => point[axis]);
        const [low, high] = [Math.min(...values), Math.max(...values)];
        return {
            middle: (low + high) / 2,
            scale: (room[axis] - 5 * rem) / (high - low + 2 * margin),
        };
    });
    const unit = Math.min(x.scale, y.scale);
    return {
        unit,
        centres: points.map((point) => ({
            x: room.x / 2 + (point.x - x.middle) * Math.min(x.scale, unit * stretch),
            y: room.y / 2 + (point.y - y.middle) * Math.min(y.scale, unit * stretch),
        })),
    };
}

/** @param {number} node @param {Point} centre @param {number} size that a switch may take
 * @param {number} rem @returns {Place} */
function placeNode(node, centre, size, rem) {
    const label = shortened(shortName(node), LONGEST_LABEL);
    const length = CHARACTER * Math.max(label.length, 4) + 0.8;
    const font = Math.min(1.3 * rem, size / length);
    const diameter = Math.min(1.7 * rem, size / 2);
    return isSwitch(node)
        ? {
              ...centre,
              members: [node],
              label,
              labelled: "inside",
              font,
              width: font * length,
              height: 2 * font,
          }
        : {
              ...centre,
              members: [node],
              label,
              labelled: font < rem / 2 ? "none" : "below",
              font,
              width: diameter,
              height: diameter,
          };
}

/** @param {number[]} hosts @param {Point} centre @param {{angle: number, spread: number, reach: number}} fan
 * @param {number} rem */
function placeHosts(hosts, centre, { angle, spread, reach }, rem) {
    const step = Math.min(spread / hosts.length, 0.7);
    return hosts.map((node, i) => {
        const turn = angle + (i - (hosts.length - 1) / 2) * step;
        const point = {
            x: centre.x + reach * Math.cos(turn),
            y: centre.y + reach * Math.sin(turn),
        };
        const place = placeNode(node, point, 1.3 * reach * step, rem);
        if (place.labelled === "below" && Math.sin(turn) < -0.4) place.labelled = "above";
        return place;
    });
}

/** From one place's edge to the other's. @param {Place} place @param {Point} toward */
function rim(place, toward) {
    const [x, y] = [toward.x - place.x, toward.y - place.y];
    const part = 0.5 / Math.max(Math.abs(x) / place.width, Math.abs(y) / place.height, 1);
    return { x: place.x + x * part, y: place.y + y * part };
}

/** @param {{width: number, height: number, rem: number}} room @returns {Layout} */
export function layOutFlat({ width, height, rem }) {
    const { anchors, hosts, points, isGrid } = (shape ??= findShape());
    const hostsAreCells = sum(hosts.map((list) => list.length)) > MOST_HOSTS_WITH_CABLES;
    const reach = isGrid ? 0.55 : anchors.length < 12 ? 0.55 : 1.2;
    const inner = { x: width, y: height };
    const { unit, centres } = fitted(
        points,
        hosts.some((list) => list.length) ? reach + 0.1 : 0.08,
        inner,
        isGrid ? 3 : 1.25,
        rem,
    );
    const places = anchors.flatMap((node, i) => {
        const centre = centres[i];
        const place = placeNode(node, centre, unit * (isGrid ? 0.5 : 0.7), rem);
        const side = unit * 0.35;
        if (hostsAreCells)
            return {
                ...place,
                yard: {
                    x: centre.x + side * 0.7,
                    y: centre.y + place.height * 0.6 + side / 2,
                    width: side,
                    height: side,
                },
            };
        const angle = isGrid
            ? Math.PI / 4
            : Math.atan2(centre.y - inner.y / 2, centre.x - inner.x / 2);
        const spread = isGrid ? 1.2 : anchors.length < 12 ? 2.6 : 1;
        return [
            place,
            ...placeHosts(hosts[i], centre, { angle, spread, reach: reach * unit }, rem),
        ];
    });
    const pointOf = new Map(anchors.map((node, i) => [node, points[i]]));
    return {
        places,
        brackets: [],
        captions: [],
        cable(from, to) {
            const [a, b] = [from, to].map((place) => pointOf.get(place.members[0]));
            const steps = isGrid && a && b ? distance(a, b) : 1;
            const side = Math.sign(to.x - from.x) - Math.sign(to.y - from.y);
            const control = bent(
                straight(from, to),
                steps > 1 ? side * unit * Math.min(0.4, 0.16 + 0.05 * steps) : 0,
            )[1];
            return [rim(from, control), control, rim(to, control)];
        },
    };
}
