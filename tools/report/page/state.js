// What the reader has chosen. Every part of the page changes it with `update`, and redraws in `watch`.

/**
 * @typedef {{kind: "overview"}
 *     | {kind: "port" | "node" | "packet", index: number}
 *     | {kind: "flow", index: number, member?: number}} Selection
 */

export const state = {
    metric: 0,
    /** @type {"whole" | "bins" | "packets"} */
    mode: "whole",
    time: 0,
    playing: false,
    /** @type {Selection} */
    selection: { kind: "overview" },
    /** @type {ReadonlySet<import("page/groups.js").Group>} */
    open: new Set(),
};

/** @type {{keys: (keyof state)[], redraw: () => void}[]} */
const watchers = [];

/** Calls `redraw` now, and after any of the keys changes.
 * @param {(keyof state)[]} keys @param {() => void} redraw */
export function watch(keys, redraw) {
    watchers.push({ keys, redraw });
    redraw();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
    const before = { ...state };
    Object.assign(state, changes);
    for (const { keys, redraw } of watchers)
        if (keys.some((key) => state[key] !== before[key])) redraw();
}

/** @param {Selection} selection */
export const select = (selection) => update({ selection });

/** @param {number} time */
export const goTo = (time) => update({ mode: "bins", time });
