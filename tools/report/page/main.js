// Starts the page's parts, and gives out the keys.
import { startAddress } from "page/address.js";
import { startClock, step, togglePlay } from "page/clock.js";
import { data, span } from "page/data.js";
import { byId } from "page/dom.js";
import { allPorts, nodes, switches } from "page/fabric.js";
import { counted } from "page/format.js";
import { startMap } from "page/map.js";
import { metrics, WAITING } from "page/metrics.js";
import { showOverview, startPanel } from "page/panel.js";
import { startSearch } from "page/search.js";
import { update } from "page/state.js";
import { VIEW_KEYS } from "page/viewport.js";

function showHeader() {
    const checks = data.run?.checks ?? (data.verdicts ?? []).flatMap((verdict) => verdict.checks);
    const failed = checks.filter((check) => !check.ok).length;
    document.title = `${data.title} · ibfab`;
    byId("title").textContent = data.title;
    const verdict = failed ? `✗ ${counted(failed, "check")} failed` : "✓ All checks held";
    byId("verdict").textContent = data.run?.results.partial ? "✗ Partial: interrupted" : verdict;
    byId("verdict").className = failed ? "failed" : "held";
    byId("caption").textContent = [
        counted(nodes.filter((node) => node.kind === "host").length, "host"),
        counted(switches.length, "switch", "switches"),
        counted(allPorts.length / 2, "cable"),
    ].join(" · ");
}

/** @type {Record<string, () => void>} */
const KEYS = {
    ...VIEW_KEYS,
    ...Object.fromEntries(metrics.map((_, metric) => [metric + 1, () => update({ metric })])),
    ...(data.run && { p: togglePlay, ",": () => step(-1), ".": () => step(1) }),
    "/": () => byId("query").focus(),
    Escape: showOverview,
};

addEventListener("keydown", (event) => {
    if (event.target === byId("query") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    KEYS[event.key]();
});

showHeader();
if (data.run) {
    const { deadlock, sm } = data.run.results;
    if (deadlock) update({ metric: WAITING, mode: "bins", time: span });
    startClock([deadlock ?? [], sm.timeline].flat().map((event) => event.at_ns));
}
startMap();
startPanel();
startSearch();
startAddress();
document.body.classList.add("ready");
