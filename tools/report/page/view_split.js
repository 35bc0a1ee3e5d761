// Where a flow's latency went.
import { distinct } from "page/colours.js";
import { html } from "page/dom.js";
import { portNamed } from "page/fabric.js";
import { time } from "page/format.js";
import { note, portLink, swatch, table } from "page/widgets.js";

/** Each part's key, name and colour. The two waits are the warm ones.
 * @type {[`${string}_ps`, string, string][]} */
const PARTS = [
    ["host_ps", "Host", distinct(7)],
    ["serialisation_ps", "Serialisation", distinct(0)],
    ["flight_ps", "Flight", distinct(4)],
    ["switching_ps", "Switching", distinct(2)],
    ["arbitration_ps", "Waiting for arbitration", distinct(1)],
    ["credits_ps", "Waiting for credits", distinct(5)],
];

/** @param {import("page/results.js").LatencySplit} split */
export function splitFigure({ messages, mean, slowest }) {
    const strip = PARTS.filter(([key]) => mean[key]).map(([key, , colour]) =>
        html("span", {
            style: `flex: ${(100 * mean[key]) / mean.total_ps}; background: ${colour}`,
        }),
    );
    return (
        messages > 0 &&
        html(
            "figure",
            { "aria-label": "Parts of the latency" },
            html("div", { class: "split" }, strip),
            table(
                ["", ">Mean", ">Slowest"],
                [...PARTS, /** @type {const} */ (["total_ps", "In all", "none"])],
                ([key, name, colour]) => [
                    [swatch(colour), name],
                    html("span", { "data-part": key }, time(mean[key] / 1000)),
                    time(slowest[key] / 1000),
                ],
            ),
            mean.port &&
                note(
                    "It waits longest at ",
                    portLink(portNamed(mean.port)),
                    `: ${time(mean.port_wait_ps / 1000)} a message.`,
                ),
        )
    );
}
