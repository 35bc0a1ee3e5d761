/* A scenario; a --set on each line; and a file that they may name as `data`. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trial.h"

static void run(const GPtrArray *parts)
{
    for (unsigned i = 0; i < parts->len; i++)
        if (!stays_in_folder(part_at(parts, i)))
            return;
    save_part(parts, 0, "scenario.yaml");
    g_auto(GStrv) assignments = g_strsplit(part_at(parts, 1)->str, "\n", -1);
    if (parts->len > 2)
        save_part(parts, 2, "data");
    try_scenario("scenario.yaml", (const char *const *)assignments);
}

const FuzzTarget fuzz_scenarios = {"scenarios", run,
                                   .examples = "scenarios/{cases,examples,lessons}/*.yaml"};
