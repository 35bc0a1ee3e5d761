#include "tests/soak/soak.h"

#include "models/link/receive.h"
#include "models/workload/job.h"
#include "tests/support/draw.h"
#include "tests/support/test.h"

enum { SEEDS = 48, PATIENCE_MS = 60000 };

static GString *printed;

static void keep(const char *text)
{
    g_string_append(printed, text);
}

/* What it prints is in `printed`. */
static SoakOutcome soak_with(SoakPlan plan)
{
    g_autofree char *folder = scratch_path("soaked");
    printed = g_string_new(NULL);
    plan.workers = 1;
    plan.folder = folder;
    plan.ibfab = ibfab_path();
    plan.checker = "soak";
    plan.print = keep;
    return soak(&plan);
}

TEST(random_scenarios_keep_every_invariant)
{
    SoakOutcome outcome = soak_with((SoakPlan){.count = fault_seeds(SEEDS),
                                               .most_breaches = 1,
                                               .patience_ms = PATIENCE_MS,
                                               .draw = random_scenario});
    ck_assert_msg(outcome.breaches == 0, "%.3500s", printed->str);
    ck_assert_uint_eq(outcome.passed, fault_seeds(SEEDS));
    ck_assert_uint_gt(exercise_total(&outcome.exercise, "packets dropped"), 0);
    ck_assert_uint_gt(exercise_total(&outcome.exercise, "retransmits"), 0);
    ck_assert_uint_gt(exercise_total(&outcome.exercise, "routes walked after an upset"), 0);
}

TEST(a_tally_names_what_no_seed_did)
{
    ck_assert_str_eq(exercise_gap(&(Exercise){0}), "runs that may lose no packet");
}

/* Each of these faults strikes when an adapter sends its first packet of data. */
typedef void Fault(Simulation *simulation, Port *port);

static void keep_a_credit(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    port->lanes[0].credits.free_blocks--;
}

static void offer_too_much(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    port->lanes[0].credits.abr++;
    port->owing_vls |= 1;
}

static void leak_a_packet(Simulation *simulation, Port *port)
{
    pool_take(&simulation->fabric->network->nodes[port->node].shard->pools[POOL_ANNEXES]);
}

static void miscount(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    port->rcv_packets++;
}

static void discard(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    port->cold->errors[XMIT_DISCARDS]++;
}

static void race(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    port->slot_cost /= 2;
}

static void skip_a_message(Simulation *simulation, Port *port G_GNUC_UNUSED)
{
    simulation->workload->jobs->flows->connections->near.numbered++;
}

static void clear_a_route(Simulation *simulation, Port *port G_GNUC_UNUSED)
{
    const Network *network = simulation->fabric->network;
    const Port *bystander = network_peer(network, node_port(&network->nodes[port->peer_node], 3));
    network->nodes[port->peer_node].lft[bystander->cold->lid] = 0;
}

static void fail_an_assertion(Simulation *simulation G_GNUC_UNUSED, Port *port)
{
    credits_fill(&port->lanes[0].credits, UINT32_MAX);
}

static void spin(Simulation *simulation G_GNUC_UNUSED, Port *port G_GNUC_UNUSED)
{
    for (volatile bool goes_on = true; goes_on;)
        continue;
}

static struct {
    Tap tap;
    Simulation *simulation;
    Fault *fault;
} saboteur;

static void strike(Tap *tap G_GNUC_UNUSED, const Shard *shard G_GNUC_UNUSED, const Port *port,
                   SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    if (saboteur.fault && !(packet->flags & PACKET_MAD))
        g_steal_pointer (&saboteur.fault)(saboteur.simulation, (Port *)port);
}

static void sabotage(Simulation *simulation)
{
    saboteur.tap.packet = strike;
    saboteur.simulation = simulation;
    const Topology *topology = simulation->scenario->topology;
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++)
        port_add_tap(fabric_port(simulation->fabric, topology->cables[end / 2].ends[end % 2]),
                     &saboteur.tap);
}

static const struct {
    Fault *fault;
    const char *promise;
} faults[] = {
    {keep_a_credit, "broken: every credit comes back"},
    {offer_too_much, "broken: a receiver offers no more than its buffer holds"},
    {leak_a_packet, "broken: the pools are empty at the end"},
    {miscount, "broken: counters agree with the cable"},
    {discard, "broken: nothing is dropped or counted as an error without a cause"},
    {race, "broken: a cable carries one packet at a time"},
    {skip_a_message, "broken: RC delivers and completes each message once"},
    {clear_a_route, "broken: once managers have settled, the tables reach every port"},
};

static RandomScenario one_flow(uint64_t seed)
{
    return (RandomScenario){g_strdup_printf("seed: %lu\ntopology: star:hosts=3\n"
                                            "traffic: {from: h0, to: h1, count: 3, depth: 1}\n",
                                            seed),
                            NULL};
}

static void assert_breach(Fault *fault, unsigned patience_ms, const char *promise)
{
    saboteur.fault = fault;
    SoakOutcome outcome = soak_with((SoakPlan){.first = 7,
                                               .count = 2,
                                               .most_breaches = 1,
                                               .patience_ms = patience_ms,
                                               .draw = one_flow,
                                               .sabotage = sabotage});
    ck_assert(outcome.breaches == 1 && outcome.passed == 0);
    assert_contains(printed->str, "BREACH at seed 7\n");
    assert_contains(printed->str, promise);
    assert_contains(printed->str, "seed: 7\ntopology: star:hosts=3\n");
    g_string_free(printed, TRUE);
}

TEST(each_kind_of_fault_breaks_its_invariant)
{
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_breach(faults[i].fault, PATIENCE_MS, faults[i].promise);
}

TEST(an_assertion_and_a_hang_are_breaches_too)
{
    assert_breach(fail_an_assertion, PATIENCE_MS, "(blocks <= credits->free_blocks)");
    assert_breach(spin, 100, "broken: a run ends, and does not hang");
}

TEST(each_breach_prints_a_command_that_replays_its_seed)
{
    uint64_t seed = 0;
    g_auto(RandomScenario) scenario = random_scenario(seed);
    for (; !scenario.trace; scenario = random_scenario(++seed))
        random_scenario_clear(&scenario);
    saboteur.fault = fail_an_assertion;
    SoakOutcome outcome = soak_with((SoakPlan){.first = seed,
                                               .count = 2,
                                               .most_breaches = 5,
                                               .patience_ms = PATIENCE_MS,
                                               .draw = random_scenario,
                                               .sabotage = sabotage});
    ck_assert_uint_eq(outcome.breaches, 2);

    assert_contains(printed->str, scenario.text);
    assert_contains(printed->str, scenario.trace);
    assert_contains(printed->str, "Check it again: soak /");

    const char *line = strstr(printed->str, "Replay it:") + strlen("Replay it:");
    g_autofree char *command = g_strndup(line, strcspn(line, "\n"));
    g_auto(Process) replay = RUN("sh", "-c", command);
    ck_assert_int_lt(replay.status, 2);
    assert_contains(replay.out, "Traffic");
}
