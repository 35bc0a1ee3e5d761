// The side panel, which shows a view of whatever is selected.
import { data } from "page/data.js";
import { byId, fill } from "page/dom.js";
import { currentBin } from "page/metrics.js";
import { select, state, watch } from "page/state.js";
import { flowView } from "page/view_flow.js";
import { nodeView } from "page/view_node.js";
import { packetView } from "page/view_packet.js";
import { portView } from "page/view_port.js";
import { routeView } from "page/view_route.js";
import { runView } from "page/view_run.js";
import { followers, link } from "page/widgets.js";

const panel = byId("panel");

function view() {
    const { selection } = state;
    switch (selection.kind) {
        case "overview":
            return data.run ? runView(data.run) : routeView(data.verdicts ?? [], state.metric);
        case "flow":
            return data.run && flowView(data.run, selection.index, selection.member);
        default:
            return { port: portView, node: nodeView, packet: packetView }[selection.kind](
                selection.index,
            );
    }
}

export const showOverview = () => select({ kind: "overview" });

function redraw() {
    const hadFocus = panel.contains(document.activeElement);
    followers.length = 0;
    fill(panel, state.selection.kind !== "overview" && link("‹ Overview", showOverview), view());
    panel.scrollTop = 0;
    if (hadFocus) panel.focus();
}

export function startPanel() {
    let shownBin = currentBin();
    watch(data.run ? ["selection"] : ["selection", "metric"], redraw);
    watch(["mode", "time"], () => {
        if (shownBin === currentBin()) return;
        shownBin = currentBin();
        for (const follow of followers) follow(shownBin);
    });
}
