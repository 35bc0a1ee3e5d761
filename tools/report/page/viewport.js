// Pans and zooms the map, by pointer, buttons and keys.
import { byId, fill, html } from "page/dom.js";
import { update } from "page/state.js";

const map = byId("map");
const STEP = 1.5;
const DEEPEST = 64;
const DRAG_PIXELS = 4;
const KEY_PIXELS = 60;
const view = { x: 0, y: 0, scale: 1 };

/** Never beyond the map's edges. @param {number} x @param {number} y */
function panBy(x, y) {
    view.x = Math.min(0, Math.max(view.x + x, map.clientWidth * (1 - view.scale)));
    view.y = Math.min(0, Math.max(view.y + y, map.clientHeight * (1 - view.scale)));
    byId("world").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
}

/** @param {number} factor */
export function zoomBy(factor, x = map.clientWidth / 2, y = map.clientHeight / 2) {
    const scale = Math.min(DEEPEST, Math.max(1, view.scale * factor));
    const shrink = 1 - scale / view.scale;
    view.scale = scale;
    panBy((x - view.x) * shrink, (y - view.y) * shrink);
}

function reset() {
    zoomBy(0);
    update({ open: new Set() });
}

function followDrags() {
    let dragged = 0;
    map.addEventListener("pointerdown", () => (dragged = 0));
    map.addEventListener("pointermove", (event) => {
        if (event.buttons !== 1) return;
        dragged += Math.hypot(event.movementX, event.movementY);
        panBy(event.movementX, event.movementY);
    });
    map.addEventListener(
        "click",
        (event) => dragged > DRAG_PIXELS && event.stopPropagation(),
        true,
    );
}

/** @type {Record<string, () => void>} */
export const VIEW_KEYS = {
    "+": () => zoomBy(STEP),
    "=": () => zoomBy(STEP),
    "-": () => zoomBy(1 / STEP),
    0: reset,
};

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function startViewport() {
    followDrags();
    map.addEventListener(
        "wheel",
        (event) => {
            event.preventDefault();
            const { left, top } = map.getBoundingClientRect();
            zoomBy(STEP ** (-event.deltaY / 150), event.clientX - left, event.clientY - top);
        },
        { passive: false },
    );
    map.addEventListener(
        "keydown",
        ({ key }) =>
            key in ARROWS && panBy(ARROWS[key][0] * KEY_PIXELS, ARROWS[key][1] * KEY_PIXELS),
    );
    fill(
        byId("zoom"),
        html("button", { "aria-label": "Zoom out", click: VIEW_KEYS["-"] }, "−"),
        html("button", { "aria-label": "Zoom in", click: VIEW_KEYS["+"] }, "+"),
        html("button", { title: "Show everything, with groups closed  0", click: reset }, "Reset"),
    );
}
