// The controls for time: the whole run, bin by bin, or packet by packet.
import { binAt, bins, data, edges, greatest, row, shots, span } from "page/data.js";
import { byId, fill, html, press, svg } from "page/dom.js";
import { count, interval, time as formatTime } from "page/format.js";
import { rates } from "page/rates.js";
import { state, update, watch } from "page/state.js";

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));

const SECONDS_FOR_A_RUN = 12;
const SECONDS_FOR_A_PACKET = 1.5;
const SPEEDS = [0.1, 0.3, 1, 3, 10];
/** A step shows a packet this far along its cable. */
const INTO_CROSSING = 0.3;

const filmStart = shots[0]?.start ?? 0;
/** A film that was cut short knows nothing after its last departure. */
const filmEnd = greatest(shots.map((shot) => (data.run?.film?.whole ? shot.end : shot.start)));
const crossings = shots
    .filter((shot) => shot.kind === "data")
    .map((shot) => shot.end - shot.start)
    .sort((a, b) => a - b);
const usualCrossing = crossings[crossings.length >> 1] ?? filmEnd - filmStart;

/** @type {[typeof state.mode, string][]} */
const MODES = [
    ["whole", "Whole run"],
    ["bins", "Over time"],
    ["packets", "Packets"],
];

/** @returns {[number, number]} */
const range = () => (state.mode === "packets" ? [filmStart, filmEnd] : [0, span]);
const timedMode = () => (state.mode === "whole" ? "bins" : state.mode);

/** @param {typeof state.mode} mode */
function setMode(mode) {
    const inFilm = state.time >= filmStart && state.time < filmEnd;
    update({ mode, playing: false, time: mode === "packets" && !inFilm ? filmStart : state.time });
}

/** @param {number} index */
function showShot(index) {
    const { start, end } = shots[index];
    update({
        mode: "packets",
        playing: false,
        time: start + INTO_CROSSING * (end - start),
        selection: { kind: "packet", index },
    });
}

/** To the next bin, or the next packet to leave. @param {1 | -1} direction */
export function step(direction) {
    const { mode, time, selection } = state;
    if (mode !== "packets") {
        const bin = mode === "whole" ? 0 : binAt(time) + direction;
        return update({
            mode: "bins",
            playing: false,
            time: edges[Math.max(0, Math.min(bin, bins - 1))],
        });
    }
    const onShow =
        selection.kind === "packet" &&
        shots[selection.index].start <= time &&
        time <= shots[selection.index].end;
    const next = onShow
        ? selection.index + direction
        : shots.findLastIndex((shot) => shot.start < time) + (direction > 0 ? 1 : 0);
    showShot(Math.max(0, Math.min(next, shots.length - 1)));
}

export function togglePlay() {
    const [from, to] = range();
    const restart = !state.playing && (state.mode === "whole" || state.time >= to);
    update({ mode: timedMode(), playing: !state.playing, time: restart ? from : state.time });
}

let frameRequest = 0;

/** @param {number} then of the frame before, in the browser's milliseconds */
function animate(then) {
    frameRequest = requestAnimationFrame((now) => {
        const perSecond =
            state.mode === "packets"
                ? usualCrossing / SECONDS_FOR_A_PACKET
                : span / SECONDS_FOR_A_RUN;
        const time =
            state.time + (Math.max(0, now - then) / 1000) * perSecond * Number(speed.value);
        animate(now);
        update({ time: Math.min(time, range()[1]), playing: time < range()[1] });
    });
}

function showPlaying() {
    byId("play").textContent = state.playing ? "Pause" : "Play";
    cancelAnimationFrame(frameRequest);
    if (state.playing) animate(performance.now());
}

/** Behind the slider: the rate at which all flows deliver, and the moments worth a look.
 * @param {number[]} moments */
function drawOutline(moments) {
    const [from, to] = range();
    const x = (/** @type {number} */ time) => (time - from) / (to - from || 1);
    const bytes = new Float64Array(bins);
    for (const job of data.run?.jobs ?? [])
        row(job.bytes).forEach((more, bin) => (bytes[bin] += more));
    const gbps = rates(bytes, data.run?.results.totals.packets ?? 0);
    const top = greatest(gbps) || 1;
    const steps = [...gbps].map((rate, bin) => `V${1 - rate / top}H${x(edges[bin + 1])}`);
    fill(
        byId("outline"),
        svg("path", { class: "traffic", d: `M${x(0)} 1${steps.join("")}V1` }),
        moments.map((time) => svg("path", { class: "event", d: `M${x(time)} 0V1` })),
    );
}

function showTime() {
    const { mode, time } = state;
    const bin = binAt(time);
    press(
        byId("modes"),
        MODES.findIndex(([name]) => name === mode),
    );
    Object.assign(
        slider,
        mode === "packets"
            ? { min: filmStart, max: filmEnd, step: "any", value: time }
            : { min: 0, max: bins - 1, step: 1, value: mode === "whole" ? 0 : bin },
    );
    const text = {
        whole: `0–${formatTime(span)}`,
        bins: interval(edges[bin], edges[bin + 1]),
        packets: `${count(time)} ns`,
    }[mode];
    byId("now").textContent = text;
    slider.setAttribute("aria-valuetext", text);
}

/** @param {number[]} moments */
export function startClock(moments) {
    byId("clock").hidden = false;
    fill(
        byId("modes"),
        MODES.filter(([mode]) => mode !== "packets" || shots.length).map(([mode, name]) =>
            html("button", { click: () => setMode(mode) }, name),
        ),
    );
    fill(
        speed,
        SPEEDS.map((value) => html("option", { value }, `${value}×`)),
    );
    speed.value = "1";
    slider.addEventListener("input", () =>
        update({
            mode: timedMode(),
            playing: false,
            time: state.mode === "packets" ? slider.valueAsNumber : edges[slider.valueAsNumber],
        }),
    );
    byId("play").addEventListener("click", togglePlay);
    byId("back").addEventListener("click", () => step(-1));
    byId("forward").addEventListener("click", () => step(1));
    watch(["mode"], () => drawOutline(moments));
    watch(["mode", "time"], showTime);
    watch(["playing"], showPlaying);
}
