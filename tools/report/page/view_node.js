// A node and its cabled ports.
import { html } from "page/dom.js";
import { nodes, numberOf, peer, portsOf } from "page/fabric.js";
import { metrics } from "page/metrics.js";
import { live, note, portLink, section, table } from "page/widgets.js";

/** @param {number} node */
export function nodeView(node) {
    const { name, description, kind, guid } = nodes[node];
    return html(
        "div",
        {},
        html("h2", {}, name),
        note([kind, name === guid ? description : guid].join(" · ")),
        section(
            "Ports",
            table(
                [">Port", "Peer", ...metrics.map((metric) => `>${metric.name}`)],
                portsOf[node],
                (port) => [
                    portLink(port, `${numberOf(port)}`),
                    portLink(peer(port)),
                    ...metrics.map(({ format, value }) =>
                        live(html("span"), (bin) => format(value(port, bin))),
                    ),
                ],
                Infinity,
            ),
        ),
    );
}
