// Builds elements. A string always becomes text, never markup.

/**
 * @typedef {Node | string | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Content
 * @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element} element @param {Content[]} content */
export function fill(element, ...content) {
    element.replaceChildren();
    for (const child of content.flat(3)) if (child) element.append(child);
}

/** An attribute that is a function listens for the event of its name.
 * @template {Element} T
 * @param {T} element @param {Attributes} attributes @param {Content[]} content */
function build(element, attributes, content) {
    for (const [name, value] of Object.entries(attributes))
        if (typeof value === "function") element.addEventListener(name, value);
        else element.setAttribute(name, String(value));
    fill(element, ...content);
    return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} content */
export const html = (tag, attributes = {}, ...content) =>
    build(document.createElement(tag), attributes, content);

/** @param {string} tag @param {Attributes} attributes @param {Content[]} content */
export const svg = (tag, attributes = {}, ...content) =>
    build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** Pixels in a rem. */
export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @param {Element} group of buttons @param {number} index */
export function press(group, index) {
    [...group.children].forEach((button, i) =>
        button.setAttribute("aria-pressed", `${i === index}`),
    );
}
