// Finds a node by any part of its name, description or GUID, or a port by its name.
import { byId, fill, html } from "page/dom.js";
import { allNodes, byName, nodeByName, nodes, portByName } from "page/fabric.js";
import { zoomBy } from "page/viewport.js";
import { showNode, showPort } from "page/widgets.js";

const MOST_SUGGESTIONS = 20;
const query = /** @type {HTMLInputElement} */ (byId("query"));

/** @param {string} text */
function matches(text) {
    const wanted = text.trim().toLowerCase();
    const found = allNodes.filter((node) =>
        `${nodes[node].description}\n${nodes[node].guid}`.toLowerCase().includes(wanted),
    );
    return wanted ? found.sort(byName) : [];
}

function suggest() {
    query.setCustomValidity("");
    fill(
        byId("matches"),
        matches(query.value)
            .slice(0, MOST_SUGGESTIONS)
            .map((node) =>
                html("option", { value: nodes[node].name, label: nodes[node].description }),
            ),
    );
}

/** @param {Event} event */
function find(event) {
    event.preventDefault();
    const port = portByName.get(query.value.trim());
    const node = nodeByName.get(query.value.trim()) ?? matches(query.value).at(0);
    if (port !== undefined) showPort(port);
    else if (node !== undefined) showNode(node);
    else query.setCustomValidity("No node or port has that name.");
    if (!query.reportValidity()) return;
    zoomBy(0);
    byId("panel").focus();
}

export function startSearch() {
    query.addEventListener("input", suggest);
    byId("search").addEventListener("submit", find);
}
