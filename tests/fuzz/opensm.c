/* An opensm.conf, and a partitions.conf. The manager then brings a fabric up with them. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trial.h"

static void run(const GPtrArray *parts)
{
    if (!stays_in_folder(part_at(parts, 0)))
        return;
    save_part(parts, 0, "opensm.conf");
    save_part(parts, 1, "partitions.conf");
    save_text("topology: ring:switches=3\n"
              "links: {vls: 8}\n"
              "sm: {config: opensm.conf, transport: instant}\n"
              "traffic: {from: h0, to: h1, size: 1, sl: 1}\n",
              "scenario.yaml");
    try_scenario(
        "scenario.yaml",
        (const char *[]){parts->len > 1 ? "sm.partition_file=partitions.conf" : NULL, NULL});
}

const FuzzTarget fuzz_opensm = {.name = "opensm", .run = run};
