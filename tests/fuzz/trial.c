#include "tests/fuzz/trial.h"

#include <unistd.h>

#include "sim/units.h"
#include "tests/fuzz/fuzz.h"
#include "tools/command.h"
#include "tools/run/verdict.h"
#include "tools/shell/shell.h"
#include "tools/summary/summary.h"

enum { MOST_NODES_BUILT = 40, MOST_RANKS_BUILT = 128, MOST_NODES_RUN = 12, MOST_WATCHES = 6 };
#define LONGEST_TRIAL (5 * SIM_US)

#define TWO_SWITCHES                                                                               \
    "topology: 'graph { node [type=switch, ports=5]; sw0 -- sw1; sw0 -- sw1;"                      \
    " node [type=hca, ports=2]; {h0 h1} -- sw0; {h1 h2} -- sw1 }'\n"

static const char *const fabrics[LIVE_FABRICS] = {
    TWO_SWITCHES "managers: [{node: h0, priority: 5}, {node: h2}]\n"
                 "partitions: [{name: Default, full: 'h*'}, {name: p, pkey: 1, limited: 'h*'}]\n"
                 "groups: {name: g, mgid: 'ff12::1', members: [h1, h2]}\n"
                 "traffic: [{from: h1, to: h2, size: 1, cm: true, ask_sa: true, start: 1us},"
                 " {pattern: multicast, from: h0, group: g, size: 1, start: 1ms},"
                 " {from: h2, to: h0, size: 300, op: read, start: 1ms}]\n",
    TWO_SWITCHES "sm: {node: sw1, lmc: 1, hoq_lifetime: 8us}\n"
                 "adaptive_routing: {mode: packet}\n"
                 "traffic: [{from: h0, to: h2, size: 8KiB, start: 2us},"
                 " {from: h2, to: h0, size: 1, transport: ud, start: 1ms}]\n",
    "topology: subnets:count=2,hosts=2\n"
    "sm: {transport: instant, sweep_interval: 1000h}\n"
    "traffic: {from: h0, to: h2, size: 1, start: 2us}\n",
    "topology: star:hosts=3\n"
    "sm: {node: none}\n"
    "traffic: {from: h0, to: h2, size: 1}\n",
};

Live *open_live_fabric(unsigned choice, LiveOptions options)
{
    g_autoptr(GError) error = NULL;
    options.fabric = "fabric.yaml";
    save_text(fabrics[choice % LIVE_FABRICS], options.fabric);
    Live *live = live_open(&options, &error);
    g_assert_no_error(error);
    live_bring_up(live, &error);
    g_assert_no_error(error);
    return live;
}

PortRef port_named(const Live *live, const char *name)
{
    PortRef port = {0};
    g_assert_true(find_login(live->scenario, name, &port, NULL));
    return port;
}

Server *open_server(Live *live)
{
    g_autofree char *name = g_strdup_printf("ibfab-fuzz-%d", getpid());
    g_autoptr(GError) error = NULL;
    Server *server = server_new(live, name, NULL, &error);
    g_assert_no_error(error);
    return server;
}

typedef struct {
    Engine *engine;
    volatile sig_atomic_t *is_spent;
    unsigned watches;
} Budget;

static void spend(void *context, SimTime now G_GNUC_UNUSED)
{
    Budget *budget = context;
    if (++budget->watches < MOST_WATCHES)
        return;
    *budget->is_spent = true;
    shard_pause(engine_shard(budget->engine, 0));
}

void limit_work(Live *live, volatile sig_atomic_t *is_spent)
{
    static Budget budget;
    budget = (Budget){live->fabric->network->engine, is_spent, 0};
    engine_watch(budget.engine, spend, &budget);
}

static bool is_set(void *flag)
{
    return *(volatile sig_atomic_t *)flag;
}

void let_time_pass(Live *live, SimTime span, volatile sig_atomic_t *is_spent)
{
    g_autoptr(GError) error = NULL;
    settle(live_advance(live, live_now(live) + span, is_set, (void *)is_spent, &error), &error);
}

static void run_briefly(Simulation *simulation, GPtrArray *warnings)
{
    g_autoptr(GError) error = NULL;
    if (!settle(simulation_run(simulation, &(Observers){0}, warnings, &error), &error))
        return;
    json_auto_t *results = judged_results(simulation, false, &error);
    if (!settle(results, &error))
        return;
    print_summary(screen_of(stdout), results);
    g_autoptr(GPtrArray) faults = run_faults(simulation->scenario, results);
    print_faults(screen_of(stderr), faults);
}

/* A collective's connections may grow with the square of its ranks. */
static bool has_many_ranks(const Scenario *scenario)
{
    const DocNode *entries = doc_find(scenario->document->root, "traffic");
    for (unsigned i = 0; entries && i < entries->count; i++) {
        const DocNode *ranks = doc_find(entries->children[i], "ranks_per_host");
        int64_t count;
        if (ranks && ranks->text && parse_count(ranks->text, &count, NULL) &&
            count * scenario->topology->node_count > MOST_RANKS_BUILT)
            return true;
    }
    return false;
}

void try_scenario(const char *path, const char *const *assignments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Scenario) scenario = scenario_load(path, assignments, warnings, &error);
    if (!settle(scenario, &error) || scenario->topology->node_count > MOST_NODES_BUILT ||
        has_many_ranks(scenario))
        return;
    scenario->until = MIN(scenario->until, LONGEST_TRIAL);
    g_autoptr(Simulation) simulation = simulation_new(scenario, 1);
    if (scenario->expectations->len) {
        json_auto_t *shape = results_shape(simulation, false, &error);
        settle(shape, &error);
    }
    if (scenario->topology->node_count <= MOST_NODES_RUN)
        run_briefly(simulation, warnings);
    print_warnings(warnings);
}
