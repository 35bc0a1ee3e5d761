// The overview of `ibfab route`: the verdict on the tables that the map shows.
import { html } from "page/dom.js";
import { count, percent } from "page/format.js";
import { metrics } from "page/metrics.js";
import { cycleTable, rankingSection } from "page/view_run.js";
import { checkTable, figures, section, table } from "page/widgets.js";

/** @import { Verdict } from "page/results.js" */

/** @param {Verdict} verdict */
const findings = (verdict) => [
    figures({
        Pairs: count(verdict.pairs),
        Unreachable: count(verdict.unreachable),
        VLs: count(verdict.vls),
        "Most hops": count(verdict.hops.max),
        "Highest load": count(verdict.max_link_load),
        Bisection: percent(verdict.bisection),
    }),
    verdict.credit_loop &&
        html(
            "div",
            { class: "alert" },
            html("b", {}, "Credit loop"),
            cycleTable(verdict.credit_loop),
        ),
    verdict.faults.length > 0 &&
        section(
            "Entries at fault",
            table(["Switch", "Towards", "", ">Routes"], verdict.faults, (fault) => [
                fault.switch,
                fault.destination,
                fault.cause,
                count(fault.routes),
            ]),
        ),
];

/** @param {Verdict[]} verdicts @param {number} index */
export function routeView(verdicts, index) {
    const verdict = verdicts[index];
    return html(
        "div",
        {},
        html("h2", {}, verdict.engine ?? verdict.source),
        verdict.refused ? html("p", { class: "alert" }, verdict.refused) : findings(verdict),
        section("Checks", checkTable(verdict.checks)),
        rankingSection("Ports with the most routes", metrics[index]),
    );
}
