// Keeps the view in the address, as in #port=leaf0:3&colour=Waiting, so that a link can share it.
import { data, shots } from "page/data.js";
import { nodeByName, nodes, portByName, portName } from "page/fabric.js";
import { metrics } from "page/metrics.js";
import { goTo, select, state, update, watch } from "page/state.js";
import { showNode, showPort } from "page/widgets.js";

const jobs = data.run?.jobs ?? [];
const SETTLING_MS = 200;

function read() {
    const keys = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const metric = metrics.findIndex(
        ({ name }) => name.toLowerCase() === keys.colour?.toLowerCase(),
    );
    const [port, node] = [portByName.get(keys.port), nodeByName.get(keys.node)];
    const flow = jobs.findIndex(({ name }) => name === keys.flow);
    if (metric >= 0) update({ metric });
    if (port !== undefined) showPort(port);
    if (node !== undefined) showNode(node);
    if (flow >= 0) select({ kind: "flow", index: flow });
    if (data.run && Number(keys.ns) >= 0) goTo(Number(keys.ns));
    if (shots.length && Number(keys.packets) >= 0)
        update({ mode: "packets", time: Number(keys.packets) });
}

function write() {
    const { selection, mode, time } = state;
    const keys = new URLSearchParams({ colour: metrics[state.metric].name });
    if (selection.kind === "port") keys.set("port", portName(selection.index));
    if (selection.kind === "node") keys.set("node", nodes[selection.index].name);
    if (selection.kind === "flow") keys.set("flow", jobs[selection.index].name);
    if (mode !== "whole") keys.set(mode === "bins" ? "ns" : "packets", `${Math.ceil(time)}`);
    history.replaceState(null, "", `#${keys}`);
}

export function startAddress() {
    let timer = 0;
    read();
    addEventListener("hashchange", read);
    // Browsers limit how often a page may change its address.
    watch(["selection", "metric", "mode", "time"], () => {
        clearTimeout(timer);
        timer = setTimeout(write, SETTLING_MS);
    });
}
