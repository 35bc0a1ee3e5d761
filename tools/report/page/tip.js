// The note that follows the pointer.
import { byId } from "page/dom.js";

const tip = byId("tip");
const OFFSET = 14;

export function hideTip() {
    tip.hidden = true;
}

/** Attributes for an element that has one. @param {() => string} describe */
export const withTip = (describe) => ({
    pointermove(/** @type {PointerEvent} */ { clientX, clientY }) {
        tip.textContent = describe();
        tip.hidden = false;
        tip.style.left = `${Math.min(clientX + OFFSET, innerWidth - tip.offsetWidth)}px`;
        tip.style.top = `${clientY + OFFSET}px`;
    },
    pointerleave: hideTip,
});
