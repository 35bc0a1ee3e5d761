#include "tests/soak/trial.h"

#include <math.h>

#include "tests/soak/audit.h"
#include "tests/soak/receipts.h"
#include "tests/soak/splits.h"
#include "tools/results/results.h"

/* One seed in so many. Both are prime to the shards' turn. */
enum { RUN_AGAIN = 8, RUN_ON_EVERY_SPLIT = 256 };

/* A soak leaves no core free, so each meeting of threads or ranks may cost a turn of the scheduler.
 * They get only short runs, and the threads only the busy windows of those. */
enum { SHORT_RUN_HOPS = 2000, BUSY_WINDOW = 32 };

double number_in(const json_t *json, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        json = json_object_get(json, *key);
    return json_is_number(json) ? json_number_value(json) : NAN;
}

const char *name_of(const Trial *trial, const Port *port)
{
    return port_name(trial->scenario->names, (PortRef){port->node, port->number});
}

static void run(Trial *trial, GPtrArray *warnings)
{
    g_autoptr(GError) error = NULL;
    simulation_run(trial->simulation, &(Observers){0}, warnings, &error);
    require(RUNS, !error, "%s", error->message);
    trial->results = results_json(trial->simulation, true);
    const Network *network = trial->fabric->network;
    trial->is_idle = engine_next_time(network->engine) == SIM_NEVER;
    trial->is_at_rest = trial->is_idle && !trial->simulation->deadlock.cycle &&
                        !find_unserved_lane(network, &(LaneRef){0});
}

static void compare_splits(Trial *trial, const char *path, bool thorough)
{
    uint64_t seed = trial->scenario->seed;
    bool is_short = number_in(trial->results, "totals.packet_hops") <= SHORT_RUN_HOPS;
    trial->repetition = thorough || (is_short && seed % RUN_ON_EVERY_SPLIT == 0) ? ON_EVERY_SPLIT
                        : seed % RUN_AGAIN == 0                                  ? ON_OTHER_SHARDS
                                                                                 : NOT_REPEATED;
    g_autofree char *difference = NULL;
    if (trial->repetition >= ON_OTHER_SHARDS)
        difference = difference_on_shards(path, trial_shards(seed + 1), trial->results);
    if (!difference && trial->repetition == ON_EVERY_SPLIT)
        difference = difference_between_splits(path, BUSY_WINDOW);
    require(SAME_ON_ANY_SPLIT, !difference, "%s", difference);
}

Trial *trial_run(const char *path, bool thorough, Sabotage *sabotage)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    Trial *trial = g_new0(Trial, 1);
    trial->scenario = scenario_load(path, NULL, warnings, &error);
    require(RUNS, trial->scenario, "%s", error->message);
    trial->premises = premises_of(trial->scenario);
    trial->simulation = simulation_new(trial->scenario, trial_shards(trial->scenario->seed));
    trial->fabric = trial->simulation->fabric;
    trial->audit = audit_new(trial);
    trial->receipts = receipts_new(trial);
    if (sabotage)
        sabotage(trial->simulation);
    run(trial, warnings);

    check_end(trial);
    check_ports(trial);
    audit_close(trial->audit);
    receipts_close(trial->receipts);
    check_flows(trial);
    check_subnets(trial);
    compare_splits(trial, path, thorough);
    return trial;
}

void trial_free(Trial *trial)
{
    json_decref(trial->results);
    receipts_free(trial->receipts);
    audit_free(trial->audit);
    simulation_free(trial->simulation);
    premises_clear(&trial->premises);
    scenario_free(trial->scenario);
    g_free(trial);
}
