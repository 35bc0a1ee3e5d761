// Ramps darken as they rise, and the rest are Okabe and Ito's colours, so all suit colour-blind eyes.

const IDLE = "#c9d1d8";
export const BLUES = ["#b5dfc4", "#5dbfc0", "#2590bd", "#2353a0", "#0b1f5e"];
export const REDS = ["#fbdc8e", "#fdae4b", "#f2692e", "#c81d25", "#6d0020"];
export const PURPLES = ["#f4a6c6", "#e85fa5", "#b91a86", "#7a0177", "#3d0060"];

const DISTINCT = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#8c7a00",
    "#444444",
];

/** VL15 gets the last. @param {number} index */
export const distinct = (index) => DISTINCT[index % DISTINCT.length];

/** @param {string[]} ramp @param {number} level from 0 to 1 */
export function shade(ramp, level) {
    if (!(level > 0)) return IDLE;
    const position = Math.min(level, 1) * (ramp.length - 1);
    const below = Math.min(Math.floor(position), ramp.length - 2);
    const channels = [1, 3, 5].map((at) => {
        const [from, to] = [below, below + 1].map((i) => parseInt(ramp[i].slice(at, at + 2), 16));
        return Math.round(from + (to - from) * (position - below));
    });
    return `rgb(${channels.join(" ")})`;
}
