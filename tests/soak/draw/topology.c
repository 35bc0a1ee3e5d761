/* The graph, from a generator or drawn cable by cable, and the names that it gives the rest. */
#include "models/topology/load.h"
#include "models/topology/subnets.h"
#include "tests/soak/draw/draft.h"

/* Each generator with the choices for its keys. */
static const char *const generators[][6] = {
    {"pair"},
    {"star:", "hosts=2|hosts=3|hosts=7"},
    {"ring:", "switches=3|switches=5|switches=6", ",hosts=1|,hosts=2", "|,cables=2"},
    {"mesh:", "dims=2x2|dims=3x2|dims=2x2x2|dims=3x3", "||,cables=2"},
    {"torus:", "dims=3x3|dims=4x2|dims=5"},
    {"leaf-spine:", "leaves=2|leaves=3|leaves=4", ",spines=1|,spines=2|,spines=3",
     ",hosts=1|,hosts=2|,hosts=3", "||,cables=2"},
    {"leaf-spine:", "leaves=2,spines=2,hosts=2|leaves=3,spines=2,hosts=2"},
    {"fat-tree:k=4", ",pods=2|,pods=2,hosts=1|,pods=3,hosts=1"},
    {"xgft:", "down=2x2,up=2|down=1x2x2,up=2x1|down=2x2x2,up=1x2"},
    {"rail-optimised:rails=2,servers=2", ",groups=1|,groups=2", ",spines=1|,spines=2"},
    {"dragonfly+:hosts=1", ",groups=2|,groups=3", ",leaves=1|,leaves=2", ",spines=1|,spines=2"},
};

static const char *const chain_of_subnets[] = {"subnets:",
                                               "count=2|count=3",
                                               ",routers=1|,routers=2",
                                               ",hosts=2|,hosts=3",
                                               "||,leaves=2,spines=1|,leaves=2,spines=2",
                                               NULL};

static void put_generator(Draft *draft, const char *const *parts)
{
    for (; *parts; parts++)
        put("%s", one_of(draft, *parts));
}

static void put_cable(Draft *draft, char kind, unsigned from, unsigned to_switch)
{
    put("  %c%u -- s%u", kind, from, to_switch);
    if (one_in(draft, 2)) {
        put(" [speed=%s", one_of(draft, "SDR|DDR|QDR|FDR10|FDR|EDR|HDR|NDR"));
        put(", width=\"%s\"", one_of(draft, "1x|2x|4x|8x|12x"));
        put(", length=\"%s\"]", one_of(draft, "0m|1m|7m|300m"));
    }
    put("\n");
}

/* A tree with some cables doubled and now and then a few more, or else a ring. */
static void put_island(Draft *draft, unsigned first_switch, unsigned switches, bool is_ring)
{
    for (unsigned i = 1; i < switches; i++) {
        unsigned parent = is_ring ? i - 1 : below(draft, i);
        for (unsigned cables = 1 + one_in(draft, 4); cables > 0; cables--)
            put_cable(draft, 's', first_switch + i, first_switch + parent);
    }
    if (is_ring)
        put_cable(draft, 's', first_switch + switches - 1, first_switch);
    for (unsigned i = 2; draft->has[WITH_ENGINES] && !is_ring && i < switches; i++)
        if (one_in(draft, 2))
            put_cable(draft, 's', first_switch + i, first_switch + below(draft, i));
}

/* Routers join the islands in a chain or a ring. */
static void put_graph(Draft *draft)
{
    unsigned islands = draft->has[WITH_ROUTERS] ? 2 + below(draft, 2) : 1;
    bool is_ring = islands == 1 && one_in(draft, 5);
    unsigned switches = is_ring ? 5 : 1 + below(draft, 6 / islands);
    unsigned hosts = is_ring ? 8 : 2 + below(draft, 6 / islands);
    put("|\n graph {\n");
    for (unsigned i = 0; i < islands * switches; i++)
        put("  s%u [type=switch, ports=%u]\n", i, one_in(draft, 8) ? 40 : 24);
    for (unsigned i = 0; i < islands * hosts; i++) {
        put("  h%u [type=hca, ports=2]\n", i);
        for (unsigned ports = 1 + one_in(draft, 4); ports > 0; ports--)
            put_cable(draft, 'h', i, i / hosts * switches + below(draft, switches));
    }
    for (unsigned i = 0; i < islands; i++)
        put_island(draft, i * switches, switches, is_ring);
    for (unsigned i = islands > 1 ? one_in(draft, 2) : 1; i < islands; i++) {
        put("  r%u [type=router]\n", i);
        put_cable(draft, 'r', i, i * switches + below(draft, switches));
        put_cable(draft, 'r', i, (i + islands - 1) % islands * switches + below(draft, switches));
    }
    put(" }");
}

static void add_name(GPtrArray *list, const char *name)
{
    g_autofree char *quoted = g_strdup_printf("'%s'", name);
    g_ptr_array_add(list, (char *)g_intern_string(quoted));
}

static void gather_node(Draft *draft, const SubnetMap *map, const Names *names, uint32_t id)
{
    const TopoNode *node = &map->topology->nodes[id];
    add_name(draft->nodes, node_name(names, id));
    if (node->kind == NODE_CA)
        add_name(draft->hosts, node_name(names, id));
    if (node->kind == NODE_CA && subnet_of(map, (PortRef){id, 0}) == 0)
        add_name(draft->neighbours, node_name(names, id));
    if (node->kind == NODE_CA && node->port_count == 2 && port_is_cabled(&node->ports[2]))
        add_name(draft->two_port_hosts, node_name(names, id));
    for (unsigned number = 1; number <= node->port_count; number++) {
        if (!port_is_cabled(&node->ports[number]))
            continue;
        g_autofree char *name = port_name(names, (PortRef){id, number});
        add_name(draft->ports, name);
        if (node->kind != NODE_ROUTER)
            add_name(node->kind == NODE_CA ? draft->host_ports : draft->switch_ports, name);
    }
}

static void gather_names(Draft *draft, const char *spec)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Topology) topology = topology_load(spec, (TopologyOrigin){0}, warnings, &error);
    g_assert_no_error(error);
    g_autoptr(Names) names = names_new(topology);
    g_autoptr(SubnetMap) map = subnet_map_new(topology);
    GPtrArray **lists[] = {&draft->hosts,         &draft->host_ports,   &draft->nodes,
                           &draft->ports,         &draft->switch_ports, &draft->neighbours,
                           &draft->two_port_hosts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new();
    for (uint32_t id = 0; id < topology->node_count; id++)
        gather_node(draft, map, names, id);
}

void draw_topology(Draft *draft)
{
    put("topology: ");
    size_t start = draft->text->len;
    if (draft->has[WITH_COUPLING])
        put("pair");
    else if (draft->has[WITH_RING])
        put("ring:switches=%u", 5 + below(draft, 2));
    else if (!draft->has[WITH_GENERATOR])
        put_graph(draft);
    else if (draft->has[WITH_ROUTERS])
        put_generator(draft, chain_of_subnets);
    else
        put_generator(draft, generators[below(draft, G_N_ELEMENTS(generators))]);
    const char *spec = draft->text->str + start;
    gather_names(draft, spec + (*spec == '|'));
    put("\n");
}
