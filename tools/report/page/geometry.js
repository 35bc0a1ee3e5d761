// Points and curves, in the map's pixels before any zoom.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number}} Box Its point is its centre.
 * @typedef {[from: Point, control: Point, to: Point]} Curve
 *
 * @typedef {object} PlaceParts
 * @property {number[]} members one node, or a closed group
 * @property {string} label
 * @property {number} font the label's size
 * @property {"inside" | "upright" | "below" | "above" | "hanging" | "none"} labelled
 * @property {Box} [yard] where its hosts are drawn as cells, if they have no places
 * @typedef {Box & PlaceParts} Place
 *
 * @typedef {object} Layout
 * @property {Place[]} places
 * @property {(from: Place, to: Place) => Curve} cable
 * @property {(Box & {group: number[]})[]} brackets round the open groups
 * @property {(Point & {text: string})[]} captions
 */

/** A character's width, as a part of the font's size. */
export const CHARACTER = 0.6;

/** @param {Point} a @param {Point} b @param {number} t */
export const between = (a, b, t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/** @param {Curve} curve @param {number} t */
export const along = ([from, control, to], t) =>
    between(between(from, control, t), between(control, to, t), t);

/** Moves all of it to its right. @param {Curve} curve @param {number} pixels */
export function shifted(curve, pixels) {
    const [from, , to] = curve;
    const scale = pixels / (distance(from, to) || 1);
    return /** @type {Curve} */ (
        curve.map(({ x, y }) => ({
            x: x - (to.y - from.y) * scale,
            y: y + (to.x - from.x) * scale,
        }))
    );
}

/** @param {Point} from @param {Point} to @returns {Curve} */
export const straight = (from, to) => [from, between(from, to, 0.5), to];

/** Moves its middle sideways. @param {Curve} curve @param {number} pixels @returns {Curve} */
export function bent([from, control, to], pixels) {
    const scale = (2 * pixels) / (distance(from, to) || 1);
    return [
        from,
        { x: control.x + (to.y - from.y) * scale, y: control.y - (to.x - from.x) * scale },
        to,
    ];
}

/** @param {Curve} curve */
export const pathOf = ([from, control, to]) =>
    `M${from.x} ${from.y}Q${control.x} ${control.y} ${to.x} ${to.y}`;

/** A transform to a point of the curve, with x pointing along it.
 * @param {Curve} curve @param {number} t */
export function facing(curve, t) {
    const [behind, ahead] = [between(curve[0], curve[1], t), between(curve[1], curve[2], t)];
    const degrees = (Math.atan2(ahead.y - behind.y, ahead.x - behind.x) * 180) / Math.PI;
    const { x, y } = along(curve, t);
    return `translate(${x} ${y}) rotate(${degrees})`;
}

/** Keeps both ends of a label, where names differ. @param {string} text @param {number} length */
export function shortened(text, length) {
    const letters = [...text];
    if (letters.length <= length) return text;
    const head = Math.floor((length - 1) / 2);
    return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - length)].join("");
}
