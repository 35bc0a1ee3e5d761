/* A CSV file to replay. A second part asks for `in_order`, and a third is the value of `decimal`.
 */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trial.h"

static void run(const GPtrArray *parts)
{
    save_part(parts, 0, "rows.csv");
    save_text("topology: star:hosts=4\n"
              "sm: {transport: instant}\n"
              "traffic: {name: job, replay: rows.csv, per_row: true}\n",
              "scenario.yaml");
    g_autofree char *decimal = g_strconcat("traffic.job.decimal=", part_at(parts, 2)->str, NULL);
    const char *assignments[] = {"traffic.job.in_order=true", decimal, NULL};
    assignments[MIN(parts->len, G_N_ELEMENTS(assignments)) - 1] = NULL;
    try_scenario("scenario.yaml", assignments);
}

const FuzzTarget fuzz_csv = {"csv", run, .examples = "scenarios/*/*.csv"};
