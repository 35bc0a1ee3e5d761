// Positions in the plane for a graph without tiers. Neighbours stand about 1 apart.
import { distance } from "page/geometry.js";

/** @import { Point } from "page/geometry.js" */
/** @typedef {number[][]} Graph The neighbours of each vertex. */

const RELAXING_STEPS = 5e7;
const MOST_ROUNDS = 200;

/** The squarest grid, filled in order, in which every edge keeps to a row or a column, as those of
 * a torus or a mesh do. @param {Graph} graph */
export function asGrid(graph) {
    for (let rows = Math.floor(Math.sqrt(graph.length)); rows > 1; rows--)
        for (const columns of graph.length % rows ? [] : [graph.length / rows, rows]) {
            const points = graph.map((_, i) => ({ x: i % columns, y: Math.floor(i / columns) }));
            const fits = graph.every((neighbours, a) =>
                neighbours.every((b) => points[a].x === points[b].x || points[a].y === points[b].y),
            );
            if (fits)
                return columns ** 2 >= graph.length
                    ? points
                    : points.map(({ x, y }) => ({ x: y, y: x }));
        }
    return null;
}

/** In the order of a depth-first walk, clockwise from the top; two stand side by side.
 * @param {Graph} graph */
export function asCircle(graph) {
    /** @type {Point[]} */
    const points = [];
    const radius = graph.length / (2 * Math.PI);
    let angle = graph.length === 2 ? Math.PI : -Math.PI / 2;
    const stack = [...graph.keys()].reverse();
    for (let vertex; (vertex = stack.pop()) !== undefined;) {
        if (points[vertex]) continue;
        points[vertex] = { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
        angle += (2 * Math.PI) / graph.length;
        stack.push(...graph[vertex].toSorted((a, b) => b - a));
    }
    return points;
}

/** @param {Graph} graph @param {number} start */
function hopsFrom(graph, start) {
    const hops = new Uint16Array(graph.length);
    const reached = new Set([start]);
    for (const vertex of reached)
        for (const next of graph[vertex])
            if (!reached.has(next)) {
                hops[next] = hops[vertex] + 1;
                reached.add(next);
            }
    const apart = Math.ceil(Math.sqrt(graph.length));
    return hops.map((count) => count || apart);
}

/** Stress majorisation: distances come to match hops. A graph too large for it stays a circle.
 * @param {Graph} graph */
export function relaxed(graph) {
    const points = asCircle(graph);
    const rounds = Math.min(MOST_ROUNDS, Math.floor(RELAXING_STEPS / graph.length ** 2));
    if (rounds < MOST_ROUNDS / 10) return points;
    const hops = graph.map((_, vertex) => hopsFrom(graph, vertex));
    for (let round = 0; round < rounds; round++)
        points.forEach((point, a) => {
            let [x, y, total] = [0, 0, 0];
            points.forEach((other, b) => {
                if (a === b) return;
                const weight = 1 / hops[a][b] ** 2;
                const stretch = hops[a][b] / (distance(point, other) || 1);
                x += weight * (other.x + (point.x - other.x) * stretch);
                y += weight * (other.y + (point.y - other.y) * stretch);
                total += weight;
            });
            points[a] = { x: x / total, y: y / total };
        });
    return points;
}
