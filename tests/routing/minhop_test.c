#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

TEST(a_ring_of_five_takes_the_shortest_paths_and_so_has_a_credit_loop)
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=5");
    g_autoptr(Verdict) verdict = judge_engine(MINHOP, topology);
    ck_assert_uint_eq(verdict->unreachable, 0);
    ck_assert_double_eq(verdict->mean_hops, (3 + 3 + 4 + 4) / 4.0);
    ck_assert_uint_eq(verdict->max_link_load, 3);
    ck_assert_uint_eq(verdict->credit_loop->len, 5);
}

TEST(a_full_tree_is_evenly_loaded)
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=12");
    g_autoptr(Verdict) verdict = judge_engine(MINHOP, topology);
    ck_assert_uint_eq(verdict->max_link_load, 432 - 6);
}

/* By node: cables from `origin`, a switch, by way of switches. */
static uint32_t *find_distances(const Topology *topology, uint32_t origin)
{
    uint32_t *distances = g_new(uint32_t, topology->node_count);
    for (uint32_t node = 0; node < topology->node_count; node++)
        distances[node] = node == origin ? 0 : topology->node_count;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < 2 * topology->cable_count; i++) {
            const PortRef *ends = topology->cables[i / 2].ends;
            uint32_t from = ends[i % 2].node, to = ends[1 - i % 2].node;
            if (topology->nodes[from].kind == NODE_SWITCH && distances[from] + 1 < distances[to]) {
                distances[to] = distances[from] + 1;
                changed = true;
            }
        }
    }
    return distances;
}

TEST_ROWS(minhop_sssp_and_dor_take_only_shortest_routes, 30)
{
    Random random = {_i};
    g_autoptr(Topology) whole = load_fabric(_i % 2 ? "fat-tree:k=6" : "ring:switches=70");
    Damage damage = {.lose_cable = 10, .lose_host = 20, .gain_host = 20, .gain_cable = 40};
    g_autoptr(Topology) topology = disturb_fabric(whole, damage, &random);
    g_autoptr(Routes) routes = route_fabric((int[]){MINHOP, SSSP, DOR}[_i % 3], topology);
    unsigned wrong = 0;
    for (uint32_t from = 0; from < topology->node_count; from++) {
        if (!routes->tables[from])
            continue;
        g_autofree uint32_t *distances = find_distances(topology, from);
        for (uint32_t to = 0; to < topology->node_count; to++) {
            uint16_t lid = topology->nodes[to].ports[topology->nodes[to].kind == NODE_CA].lid;
            if (distances[to] == topology->node_count) {
                wrong += routes->tables[from][lid] != NO_ROUTE;
            } else {
                g_autoptr(GArray) route = trace_route(topology, routes, from, lid);
                wrong += route->len != distances[to];
            }
        }
    }
    ck_assert_uint_eq(wrong, 0);
}
