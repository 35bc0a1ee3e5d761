/* A generator, or a topology's file in any format. What is accepted must be a sound graph, come
 * back the same from each writer, and be routed or refused. */
#include "models/routing/verdict.h"
#include "models/topology/generators.h"
#include "models/topology/load.h"
#include "models/topology/subnets.h"
#include "models/topology/survey.h"
#include "models/topology/writers.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_NODES_STUDIED = 40 };

typedef void Writer(const Topology *topology, GString *text, GPtrArray *warnings);

static Topology *load(const char *spec, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    return topology_load(spec, (TopologyOrigin){0}, warnings, error);
}

static void check_graph(const Topology *topology)
{
    g_autoptr(Names) names = names_new(topology);
    for (uint32_t id = 0, named; id < topology->node_count; id++) {
        g_assert_true(g_utf8_validate(topology->nodes[id].description, -1, NULL));
        g_assert_true(names_find_node(names, node_name(names, id), &named, NULL));
        g_assert_cmpuint(named, ==, id);
    }
    for (uint32_t id = 0; id < topology->cable_count; id++) {
        const PortRef *ends = topology->cables[id].ends;
        for (int end = 0; end < 2; end++) {
            g_assert_cmpuint(ends[end].port, >, 0);
            g_assert_cmpuint(topology_port(topology, ends[end])->cable, ==, id);
            g_assert_true(port_ref_equal(topology_port(topology, ends[end])->peer, ends[!end]));
        }
    }
}

static const TopoNode *node_with_guid(const Topology *topology, uint64_t guid)
{
    for (uint32_t id = 0; id < topology->node_count; id++)
        if (topology->nodes[id].guid == guid)
            return &topology->nodes[id];
    g_assert_not_reached();
}

static void check_same_cabling(const Topology *topology, const Topology *again)
{
    g_assert_cmpuint(again->cable_count, ==, topology->cable_count);
    for (uint32_t id = 0; id < topology->cable_count; id++) {
        const PortRef *ends = topology->cables[id].ends;
        const TopoNode *near = &topology->nodes[ends[0].node];
        const TopoNode *twin = node_with_guid(again, near->guid);
        g_assert_cmpint(twin->kind, ==, near->kind);
        g_assert_cmpuint(twin->port_count, ==, near->port_count);
        PortRef peer = twin->ports[ends[0].port].peer;
        g_assert_cmphex(again->nodes[peer.node].guid, ==, topology->nodes[ends[1].node].guid);
        g_assert_cmpuint(peer.port, ==, ends[1].port);
    }
}

static char *written(const Topology *topology, Writer *write)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    write(topology, text, warnings);
    return g_string_free(text, FALSE);
}

static void check_round_trip(const Topology *topology, Writer *write)
{
    g_autofree char *text = written(topology, write);
    g_autoptr(GError) error = NULL;
    g_autoptr(Topology) again = load(text, &error);
    g_assert_no_error(error);
    check_same_cabling(topology, again);
}

static void route(Topology *topology, size_t choice)
{
    g_autoptr(SubnetMap) subnets = subnet_map_new(topology);
    g_autoptr(Topology) part = subnets->is_routed ? subnet_topology(subnets, 0) : NULL;
    RoutingRequest request = {
        .engines = {1, {choice % g_strv_length((char **)routing_engine_names)}}};
    g_autoptr(GError) error = NULL;
    g_autoptr(Routes) routes = routes_serve(&request, part ? part : topology, &error);
    if (settle(routes, &error))
        verdict_free(routes_judge(routes, part ? part : topology));
}

static void run(const GPtrArray *parts)
{
    const GString *text = part_at(parts, 0);
    save_part(parts, 0, "fabric");
    g_autoptr(GError) error = NULL;
    g_autoptr(Topology) topology = load(is_generator(text->str) ? text->str : "fabric", &error);
    if (!settle(topology, &error) || topology->node_count > MOST_NODES_STUDIED)
        return;
    check_graph(topology);
    survey_free(survey_new(topology));
    g_free(written(topology, write_slurm));
    check_round_trip(topology, write_dot);
    if (settle(subnets_assign_lids(topology, &error), &error))
        check_round_trip(topology, write_ibnetdiscover);
    route(topology, text->len);
}

static void add_generators(GPtrArray *seeds)
{
    static const char *const specs[] = {
        "pair",
        "star:hosts=3",
        "ring:switches=4,hosts=1,cables=2",
        "mesh:dims=2x2x2,hosts=1",
        "torus:dims=3x3",
        "leaf-spine:leaves=2,spines=2,hosts=2",
        "fat-tree:k=4,hosts=1,pods=2",
        "xgft:down=2x2x2,up=2x2,rails=2",
        "rail-optimised:rails=2,servers=2,groups=2,spines=2",
        "dragonfly+:groups=3,leaves=1,spines=2,hosts=1,global=2",
        "subnets:count=2,routers=2,hosts=1,leaves=2,spines=1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        g_ptr_array_add(seeds, g_bytes_new_static(specs[i], strlen(specs[i])));
}

const FuzzTarget fuzz_topologies = {"topologies", run, .examples = "topologies/{*.*,*/*}",
                                    .make_seeds = add_generators};
