#include <jansson.h>

#include "models/routing/table_file.h"
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

static const char checker_path[] = SHARED "tools/check_routes.py";

/* Each spoils the entry for h2 at switch a. */
static const struct {
    uint8_t port;
    unsigned unreachable, misdelivered;
    FaultCause cause;
} faults[] = {
    {NO_ROUTE, 2, 0, FAULT_NO_ENTRY},
    {9, 2, 0, FAULT_DEAD_PORT},  /* uncabled */
    {40, 2, 0, FAULT_DEAD_PORT}, /* no such port */
    {5, 2, 0, FAULT_LOOP},       /* a cable back to the same switch */
    {0, 0, 2, FAULT_KEPT},
    {1, 0, 2, FAULT_WRONG_PORT},
};

TEST_ROWS(a_bad_entry_costs_the_pairs_that_use_it, G_N_ELEMENTS(faults))
{
    g_autoptr(Topology) topology =
        cable_fabric("h0:1 -- a:1; h1:1 -- a:2; a:3 -- b:2; h2:1 -- b:1; a:5 -- a:6");
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    uint16_t lid = topology->nodes[node_called(topology, "h2")].ports[1].lid;
    routes->tables[node_called(topology, "a")][lid] = faults[_i].port;
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->pairs, 6);
    ck_assert_uint_eq(verdict->unreachable, faults[_i].unreachable);
    ck_assert_uint_eq(verdict->misdelivered, faults[_i].misdelivered);
    ck_assert_double_eq(verdict->mean_hops, (2 + 2 + 3 + 3) / 4.0);
    ck_assert_uint_eq(verdict->fault_count, 1);
    const Fault *fault = &g_array_index(verdict->faults, Fault, 0);
    ck_assert_int_eq(fault->cause, faults[_i].cause);
    ck_assert_uint_eq(fault->out.node, node_called(topology, "a"));
    ck_assert_uint_eq(fault->lid, lid);
    ck_assert_uint_eq(verdict->credit_loop->len, 0);
}

TEST(ports_cabled_back_to_back_deliver_only_to_each_other)
{
    g_autoptr(Topology) topology = cable_fabric("h0:1 -- h1:1; h2:1 -- a:1; h3:1 -- a:2");
    g_autoptr(Verdict) verdict = judge_engine(MINHOP, topology);
    ck_assert_uint_eq(verdict->pairs, 12);
    ck_assert_uint_eq(verdict->unreachable, 4);
    ck_assert_uint_eq(verdict->misdelivered, 4);
    ck_assert_uint_eq(verdict->cut_off, 8);
}

TEST(each_port_of_a_credit_loop_leads_to_the_next)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=7");
    g_autoptr(Verdict) verdict = judge_engine(MINHOP, topology);
    ck_assert_uint_eq(verdict->credit_loop->len, 7);
    for (guint i = 0; i < 7; i++) {
        PortRef port = g_array_index(verdict->credit_loop, PortRef, i);
        ck_assert_uint_eq(topology_port(topology, port)->peer.node,
                          g_array_index(verdict->credit_loop, PortRef, (i + 1) % 7).node);
    }
}

static char *save_tables(const Topology *topology, const Routes *routes)
{
    char *path = scratch_path("tables.lfts");
    FILE *stream = fopen(path, "w");
    table_file_write(routes, topology, stream);
    fclose(stream);
    return path;
}

static void spoil(const Topology *topology, Routes *routes, unsigned entries, Random *random)
{
    while (entries) {
        uint32_t node = random_below(random, topology->node_count);
        if (!routes->tables[node])
            continue;
        uint32_t lid = 1 + random_below(random, routes->top_lid);
        routes->tables[node][lid] = random_below(random, topology->nodes[node].port_count + 2);
        entries--;
    }
}

static const char *const checked[] = {
    SHARED "opensm/fat-tree-k8-cut3.topo",
    SHARED "opensm/torus4x4.topo",
    SHARED "fabrics/stage-qdr-fdr10.topo",
    SHARED "fabrics/topograph-ndr.topo",
};

TEST_ROWS_WITH(an_independent_checker_agrees_on_sound_and_spoiled_tables, 2 * G_N_ELEMENTS(checked),
               checker_path)
{
    Random random = {_i};
    g_autoptr(Topology) topology = load_fabric(checked[_i / 2]);
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    spoil(topology, routes, _i % 2 * 200, &random);
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);

    g_autofree char *tables = save_tables(topology, routes);
    g_auto(Process) checker = RUN("python3", checker_path, checked[_i / 2], tables);
    json_t *json = json_loads(checker.out, 0, NULL);
    int pairs, unreachable, misdelivered, max_hops, load, has_loop;
    double mean_hops;
    int status = json_unpack(json, "{si si si s{si sF} si sb}", "pairs", &pairs, "unreachable",
                             &unreachable, "misdelivered", &misdelivered, "hops", "max", &max_hops,
                             "mean", &mean_hops, "max_link_load", &load, "credit_loop", &has_loop);
    json_decref(json);
    ck_assert_msg(status == 0, "%s", checker.err);
    ck_assert_uint_eq(verdict->pairs, pairs);
    ck_assert_uint_eq(verdict->unreachable, unreachable);
    ck_assert_uint_eq(verdict->misdelivered, misdelivered);
    ck_assert_uint_eq(verdict->max_hops, max_hops);
    ck_assert_double_eq_tol(verdict->mean_hops, mean_hops, 0.0051);
    ck_assert_uint_eq(verdict->max_link_load, load);
    ck_assert_int_eq(verdict->credit_loop->len > 0, has_loop);
}

TEST(a_pair_is_lost_if_any_lid_of_its_lmc_is)
{
    g_autoptr(Topology) topology =
        cable_fabric("h0:1 -- a:1; h1:1 -- a:2; a:3 -- b:2; h2:1 -- b:1");
    g_autoptr(Routes) routes = serve_fabric((RoutingRequest){{1, {MINHOP}}, .lmc = 2}, topology);
    uint16_t base = topology->nodes[node_called(topology, "h2")].ports[1].lid;
    routes->tables[node_called(topology, "a")][base + 2] = NO_ROUTE;
    routes->tables[node_called(topology, "a")][base + 3] = 1;
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->unreachable, 2);
    ck_assert_uint_eq(verdict->misdelivered, 0);
    ck_assert_uint_eq(verdict->fault_count, 2);
    ck_assert_uint_eq(g_array_index(verdict->faults, Fault, 0).lid, base + 2);
    ck_assert_uint_eq(verdict->max_link_load, 2);
    ck_assert_uint_eq(verdict->max_load_all_lids, 8);
}

TEST(a_credit_loop_forms_only_among_the_paths_of_one_vl)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=5");
    g_autoptr(Routes) routes = route_fabric(DFSSSP, topology);
    g_autoptr(Verdict) layered = routes_judge(routes, topology);
    ck_assert_uint_eq(layered->credit_loop->len, 0);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (routes->layers[node])
            memset(routes->layers[node], 3, routes->top_lid + 1);
    g_autoptr(Verdict) flat = routes_judge(routes, topology);
    ck_assert_uint_eq(flat->credit_loop->len, 5);
    ck_assert_uint_eq(flat->loop_vl, 3);
}

TEST(a_lost_switch_lid_is_a_fault_but_no_pair)
{
    g_autoptr(Topology) topology =
        cable_fabric("h0:1 -- a:1; h1:1 -- a:2; a:3 -- b:2; h2:1 -- b:1");
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    uint16_t lid = topology->nodes[node_called(topology, "b")].ports[0].lid;
    routes->tables[node_called(topology, "a")][lid] = NO_ROUTE;
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->unreachable, 0);
    ck_assert_uint_eq(verdict->lost_to_switches, 2);
    ck_assert_uint_eq(verdict->fault_count, 1);
}
