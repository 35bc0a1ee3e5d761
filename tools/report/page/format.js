// Numbers as people read them.

/** @param {number} value */
export const count = (value) => Math.round(value).toLocaleString("en-US");

/** @param {number} value @param {number} digits */
export const rounded = (value, digits = 3) =>
    value.toLocaleString("en-US", { maximumSignificantDigits: digits });

/** @param {number} value @param {string} one @param {string} many */
export const counted = (value, one, many = `${one}s`) =>
    `${count(value)} ${value === 1 ? one : many}`;

/** @param {number} value @param {number} step @param {string[]} units */
function unitFor(value, step, units) {
    let power = 0;
    while (power < units.length - 1 && value >= step ** (power + 1)) power++;
    return { size: step ** power, name: units[power] };
}

/** @param {number} ns */
export const timeUnit = (ns) => unitFor(ns, 1000, ["ns", "µs", "ms", "s"]);

/** @param {number} ns @param {number} digits */
export function time(ns, digits = 3) {
    const unit = timeUnit(ns);
    return `${rounded(ns / unit.size, digits)} ${unit.name}`;
}

/** @param {number} from @param {number} to */
export function interval(from, to) {
    const unit = timeUnit(to);
    const decimals = Math.max(0, Math.ceil(-Math.log10((to - from || 1) / unit.size)));
    return `${(from / unit.size).toFixed(decimals)}–${(to / unit.size).toFixed(decimals)} ${unit.name}`;
}

/** @param {number} bytes */
export function size(bytes) {
    const unit = unitFor(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
    return `${rounded(bytes / unit.size, 4)} ${unit.name}`;
}

/** @param {number} gbps */
export function rate(gbps) {
    const unit = unitFor(gbps * 1000, 1000, ["Mb/s", "Gb/s", "Tb/s", "Pb/s"]);
    return `${rounded((gbps * 1000) / unit.size)} ${unit.name}`;
}

/** The recording counts any time at all as a thousandth. @param {number} share */
export const percent = (share) =>
    share > 0 && share <= 0.001 ? "≤0.1%" : `${Number((100 * share).toFixed(1))}%`;
