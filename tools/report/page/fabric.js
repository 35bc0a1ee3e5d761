// The fabric as a graph. Nodes and ports are numbers.
import { data } from "page/data.js";

export const nodes = data.nodes;
export const allNodes = [...nodes.keys()];
export const allPorts = [...data.ends.keys()];
export const switches = allNodes.filter((node) => nodes[node].kind === "switch");
/** What the map shows beside switches. Aggregation nodes are parts of their switches. */
export const endpoints = allNodes.filter((node) => ["host", "router"].includes(nodes[node].kind));

/** @param {number} port */
export const peer = (port) => port ^ 1;
/** @param {number} port */
export const nodeOf = (port) => data.ends[port][0];
/** @param {number} port */
export const numberOf = (port) => data.ends[port][1];
/** @param {number} port */
export const portName = (port) => `${nodes[nodeOf(port)].name}:${numberOf(port)}`;
/** @param {number} node */
export const isSwitch = (node) => nodes[node].kind === "switch";

/** By node, in order of number. @type {number[][]} */
export const portsOf = nodes.map(() => []);
for (const port of allPorts.toSorted((a, b) => numberOf(a) - numberOf(b)))
    portsOf[nodeOf(port)].push(port);

/** The switches that a node's cables lead to, once for each cable. @param {number} node */
export const switchesBeside = (node) =>
    portsOf[node].map((port) => nodeOf(peer(port))).filter(isSwitch);

export const nodeByName = new Map(allNodes.map((node) => [nodes[node].name, node]));
export const portByName = new Map(allPorts.map((port) => [portName(port), port]));

/** For a name from the results, which name only cabled ports. @param {string} name */
export const portNamed = (name) => /** @type {number} */ (portByName.get(name));

const MANAGED_SWITCH = /^MF0;([^:]+):[^/]+(.*?)(?:\/U1)?$/;

/** "MF0;leaf-3:MQM8700/U1" is "leaf-3", and a chassis keeps its slot. @param {number} node */
export function shortName(node) {
    const { description, name } = nodes[node];
    return (description || name).replace(MANAGED_SWITCH, "$1$2");
}

/** @param {number} port */
export const shortPortName = (port) =>
    portName(port).replace(/^.*(?=:\d+$)/s, (name) => name.replace(MANAGED_SWITCH, "$1$2"));

const collator = new Intl.Collator("en", { numeric: true });
/** h2 before h10. @param {number} a @param {number} b */
export const byName = (a, b) => collator.compare(nodes[a].description, nodes[b].description);
