#include "models/routing/port_groups.h"

#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

enum { PORT_SLOTS = 32 };

/* Every walk that the groups allow, followed one by one. A channel is a node and an output port. */
typedef struct {
    const Topology *topology;
    const Routes *routes;
    const PortGroups *groups;
    uint32_t *waits;   /* by channel: a mask of the next switch's ports */
    uint16_t *visited; /* by channel: the last LID that was followed through it */
    uint8_t *colours;
    unsigned astray;
} Walks;

static void follow(Walks *walks, PortRef out, uint16_t lid)
{
    unsigned channel = out.node * PORT_SLOTS + out.port;
    PortRef in = topology_port(walks->topology, out)->peer;
    if (walks->visited[channel] == lid)
        return;
    walks->visited[channel] = lid;
    if (walks->topology->nodes[in.node].kind != NODE_SWITCH) {
        walks->astray += topology_port(walks->topology, in)->lid != lid;
        return;
    }
    PortSet ports = port_group_for(walks->groups, in.node, lid);
    port_set_add(&ports, walks->routes->tables[in.node][lid]);
    for (unsigned port; (port = port_set_take(&ports)) != PORT_SET_END;) {
        if (port == NO_ROUTE) {
            walks->astray += walks->topology->nodes[out.node].kind == NODE_SWITCH;
            continue;
        }
        walks->waits[channel] |= 1U << port;
        follow(walks, (PortRef){in.node, port}, lid);
    }
}

static bool leads_to_a_cycle(const Walks *walks, PortRef out)
{
    enum { UNSEEN, ON_THE_PATH, DONE };
    unsigned channel = out.node * PORT_SLOTS + out.port;
    if (walks->colours[channel] != UNSEEN)
        return walks->colours[channel] == ON_THE_PATH;
    walks->colours[channel] = ON_THE_PATH;
    uint32_t next = topology_port(walks->topology, out)->peer.node;
    for (unsigned port = 1; port < PORT_SLOTS; port++)
        if (walks->waits[channel] >> port & 1 && leads_to_a_cycle(walks, (PortRef){next, port}))
            return true;
    walks->colours[channel] = DONE;
    return false;
}

/* Returns whether the walks between adapters close a credit loop. All of them must arrive. */
static bool walks_close_a_loop(const Topology *topology, const Routes *routes,
                               const PortGroups *groups)
{
    g_autofree uint32_t *waits = g_new0(uint32_t, topology->node_count * PORT_SLOTS);
    g_autofree uint16_t *visited = g_new0(uint16_t, topology->node_count * PORT_SLOTS);
    g_autofree uint8_t *colours = g_new0(uint8_t, topology->node_count * PORT_SLOTS);
    Walks walks = {topology, routes, groups, waits, visited, colours, 0};
    g_autoptr(GArray) adapters = g_array_new(FALSE, FALSE, sizeof(PortRef));
    for (PortRef ref = {0, 1}; ref.node < topology->node_count; ref.node++)
        if (topology->nodes[ref.node].kind == NODE_CA &&
            port_is_cabled(topology_port(topology, ref)))
            g_array_append_val(adapters, ref);
    const PortRef *ports = (PortRef *)adapters->data;
    for (unsigned to = 0; to < adapters->len; to++)
        for (unsigned from = 0; from < adapters->len; from++)
            follow(&walks, ports[from], topology_port(topology, ports[to])->lid);
    ck_assert_uint_eq(walks.astray, 0);
    bool found = false;
    for (unsigned from = 0; from < adapters->len && !found; from++)
        found = leads_to_a_cycle(&walks, ports[from]);
    return found;
}

static unsigned group_size(const Topology *topology, const PortGroups *groups, const char *at,
                           const char *host)
{
    PortSet group = port_group_for(groups, node_called(topology, at),
                                   topology->nodes[node_called(topology, host)].ports[1].lid);
    return port_set_count(&group);
}

static const int tree_engines[] = {MINHOP, FTREE, UPDN, DNUP, SSSP, DFSSSP};

/* Each of the 32 leaves and 32 switches above them has 4 cables up. */
TEST_ROWS(on_a_full_tree_a_group_is_all_the_ways_up, G_N_ELEMENTS(tree_engines))
{
    g_autoptr(Topology) topology = load_fabric("fat-tree:k=8");
    g_autoptr(Routes) routes = route_fabric(tree_engines[_i], topology);
    g_autoptr(PortGroups) groups = port_groups_new(routes, topology);
    ck_assert_ptr_null(groups->refusal);
    ck_assert_uint_eq(groups->count, 64);
    ck_assert_uint_eq(groups->widest, 4);
    ck_assert_uint_eq(group_size(topology, groups, "leaf0", "h127"), 4);
    ck_assert_uint_eq(group_size(topology, groups, "leaf0", "h4"), 4);
    ck_assert_uint_eq(group_size(topology, groups, "leaf0", "h1"), 0);
}

TEST(a_group_leaves_out_a_spine_that_has_lost_its_way_down)
{
    g_autoptr(Topology) topology =
        cable_fabric("ha:1 -- a:1; hb:1 -- b:1; hc:1 -- c:1;"
                     "a:2 -- x:1; a:3 -- y:1; a:4 -- z:1; b:2 -- x:2; b:3 -- y:2; b:4 -- z:2;"
                     "c:2 -- x:3; c:3 -- y:3");
    g_autoptr(Routes) routes = route_fabric(MINHOP, topology);
    g_autoptr(PortGroups) groups = port_groups_new(routes, topology);
    ck_assert_uint_eq(group_size(topology, groups, "a", "hb"), 3);
    ck_assert_uint_eq(group_size(topology, groups, "a", "hc"), 2);
}

TEST(parallel_cables_form_a_group_on_the_way_down_too)
{
    g_autoptr(Topology) topology = cable_fabric(
        "ha:1 -- a:1; hb:1 -- b:1; a:2 -- x:1; a:3 -- x:2; b:2 -- x:3; b:3 -- x:4; b:4 -- x:5");
    g_autoptr(Routes) routes = route_fabric(UPDN, topology);
    g_autoptr(PortGroups) groups = port_groups_new(routes, topology);
    ck_assert_uint_eq(group_size(topology, groups, "x", "ha"), 2);
    ck_assert_uint_eq(group_size(topology, groups, "x", "hb"), 3);
}

TEST_ROWS(tables_with_a_credit_loop_or_with_layers_get_no_groups, 2)
{
    g_autoptr(Topology) topology = load_fabric("torus:dims=4x4");
    g_autoptr(Routes) routes = route_fabric(_i ? DFSSSP : MINHOP, topology);
    g_autoptr(PortGroups) groups = port_groups_new(routes, topology);
    assert_contains(groups->refusal, _i ? "layers" : "credit loop");
    ck_assert_uint_eq(groups->count, 0);
    ck_assert(walks_close_a_loop(topology, routes, groups));
}

static const char *const fabrics[] = {
    "fat-tree:k=4",   "fat-tree:k=6",   "leaf-spine:leaves=5,spines=3,hosts=2",
    "mesh:dims=4x4",  "torus:dims=4x4", "mesh:dims=2x2x2x2",
    "ring:switches=6"};

/* All shortest paths of a grid together close credit loops, so there the groups must hold back. */
TEST_ROWS(every_walk_through_the_groups_arrives_and_none_closes_a_credit_loop,
          G_N_ELEMENTS(fabrics))
{
    g_autoptr(Topology) whole = load_fabric(fabrics[_i]);
    Random random = {_i};
    uint64_t groups_seen = 0;
    for (unsigned round = 0; round < 12; round++) {
        Damage damage = {2 * round, round, 2 * round, round, .aggregation_nodes = round % 4 == 3};
        g_autoptr(Topology) topology = disturb_fabric(whole, damage, &random);
        for (int engine = 0; engine < ENGINE_COUNT; engine++) {
            g_autoptr(Routes) routes = try_engine(engine, topology, NULL);
            if (!routes || routes->vl_count > 1)
                continue;
            g_autoptr(PortGroups) groups = port_groups_new(routes, topology);
            ck_assert_int_eq(walks_close_a_loop(topology, routes, groups), groups->refusal != NULL);
            groups_seen += groups->count;
        }
    }
    ck_assert_uint_gt(groups_seen, 0);
}
