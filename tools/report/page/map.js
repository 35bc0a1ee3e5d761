// The map and its legend. Each layer is redrawn only for the changes that concern it.
import { byId, fill, html, press, rem } from "page/dom.js";
import { drawScene, paint } from "page/map_draw.js";
import { drawFilm } from "page/map_film.js";
import { drawMarks, selectedPorts } from "page/map_marks.js";
import { currentBin, metrics } from "page/metrics.js";
import { buildScene } from "page/scene.js";
import { state, update, watch } from "page/state.js";
import { hideTip } from "page/tip.js";
import { startViewport } from "page/viewport.js";

const map = byId("map");

/** @type {import("page/scene.js").Scene} */
let scene;
/** @type {ReturnType<typeof drawScene>} */
let drawing;
/** The colours on show, which stay the same from one frame of the film to the next. */
let painted = "";
let laidOutFor = "";

const sizeOfMap = () => `${map.clientWidth} ${map.clientHeight}`;

function drawLegend() {
    const { ramp, format, top, meaning } = metrics[state.metric];
    press(byId("metrics"), state.metric);
    fill(
        byId("legend"),
        format(0),
        html("span", {
            class: "ramp",
            style: `background: linear-gradient(to right, ${ramp.join()})`,
        }),
        format(top(currentBin())),
        html("span", { class: "meaning" }, meaning),
    );
}

function showTime() {
    drawFilm(scene);
    const wanted = `${state.metric} ${state.mode} ${currentBin()}`;
    if (painted === wanted) return;
    painted = wanted;
    map.classList.toggle("filming", state.mode === "packets");
    paint(drawing, scene);
    drawMarks(scene);
    drawLegend();
}

function showSelection() {
    const { selection } = state;
    const lit = new Set(selectedPorts().ports.map((port) => scene.strandOf.get(port)));
    map.classList.toggle("focused", selection.kind === "flow" && lit.size > 0);
    for (const [strand, element] of drawing.strands)
        element.classList.toggle("lit", lit.has(strand));
    for (const [place, element] of drawing.places)
        element.classList.toggle(
            "chosen",
            selection.kind === "node" && place.members.includes(selection.index),
        );
    drawMarks(scene);
    drawFilm(scene);
}

function layOut() {
    const hadFocus = map.contains(document.activeElement);
    hideTip();
    laidOutFor = sizeOfMap();
    scene = buildScene({ width: map.clientWidth, height: map.clientHeight, rem: rem() });
    drawing = drawScene(scene);
    painted = "";
    showTime();
    showSelection();
    if (hadFocus) map.focus({ preventScroll: true });
}

export function startMap() {
    fill(
        byId("metrics"),
        metrics.map(({ name }, metric) =>
            html("button", { click: () => update({ metric }) }, name),
        ),
    );
    startViewport();
    drawLegend();
    watch(["open"], layOut);
    watch(["metric", "mode", "time"], showTime);
    watch(["selection"], showSelection);
    new ResizeObserver(() => laidOutFor !== sizeOfMap() && layOut()).observe(map);
}
