#include "models/topology/generators.h"

#include <inttypes.h>
#include <string.h>

#include "models/topology/guids.h"
#include "sim/error.h"
#include "sim/params.h"

typedef struct {
    int64_t hosts, switches, leaves, spines, k;
} Shape;

static bool check_size(int64_t nodes, int64_t radix, GError **error)
{
    if (radix > TOPO_MAX_PORTS)
        return fail(error, "a switch would need %" PRId64 " ports, and the most is %d", radix,
                    TOPO_MAX_PORTS);
    if (nodes > MAX_UNICAST_LID)
        return fail(error, "the fabric needs %" PRId64 " LIDs, and a subnet has %d", nodes,
                    MAX_UNICAST_LID);
    return true;
}

/* Adds prefix0, prefix1, ... and returns the index of the first. */
static uint32_t add_row(Topology *topology, NodeKind kind, const char *prefix, unsigned count,
                        unsigned port_count)
{
    uint32_t first = topology->node_count;
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, i);
        topology_add_node(topology, kind, port_count, 0, name);
    }
    return first;
}

static void join(Topology *topology, uint32_t a, unsigned a_port, uint32_t b, unsigned b_port)
{
    topology_connect(topology, (PortRef){a, a_port}, (PortRef){b, b_port});
}

/* Adds the hosts and the row of switches that holds them, and returns the first switch. */
static uint32_t add_edge(Topology *topology, const char *prefix, unsigned switches,
                         unsigned hosts_each, unsigned up_ports)
{
    uint32_t host = add_row(topology, NODE_CA, "h", switches * hosts_each, 1);
    uint32_t first = add_row(topology, NODE_SWITCH, prefix, switches, hosts_each + up_ports);
    for (unsigned i = 0; i < switches; i++)
        for (unsigned port = 1; port <= hosts_each; port++)
            join(topology, host++, 1, first + i, port);
    return first;
}

static bool build_pair(Topology *topology, const Shape *shape G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    uint32_t host = add_row(topology, NODE_CA, "h", 2, 1);
    join(topology, host, 1, host + 1, 1);
    return true;
}

static bool build_star(Topology *topology, const Shape *shape, GError **error)
{
    if (!check_size(shape->hosts + 1, shape->hosts, error))
        return false;
    add_edge(topology, "sw", 1, shape->hosts, 0);
    return true;
}

static bool build_ring(Topology *topology, const Shape *shape, GError **error)
{
    if (!check_size(shape->switches * (shape->hosts + 1), shape->hosts + 2, error))
        return false;
    uint32_t first = add_edge(topology, "sw", shape->switches, shape->hosts, 2);
    for (unsigned i = 0; i < shape->switches; i++)
        join(topology, first + i, shape->hosts + 1, first + (i + 1) % shape->switches,
             shape->hosts + 2);
    return true;
}

static bool build_leaf_spine(Topology *topology, const Shape *shape, GError **error)
{
    if (!check_size(shape->leaves * (shape->hosts + 1) + shape->spines,
                    MAX(shape->hosts + shape->spines, shape->leaves), error))
        return false;
    uint32_t leaves = add_edge(topology, "leaf", shape->leaves, shape->hosts, shape->spines);
    uint32_t spines = add_row(topology, NODE_SWITCH, "spine", shape->spines, shape->leaves);
    for (unsigned leaf = 0; leaf < shape->leaves; leaf++)
        for (unsigned spine = 0; spine < shape->spines; spine++)
            join(topology, leaves + leaf, shape->hosts + 1 + spine, spines + spine, 1 + leaf);
    return true;
}

/* k pods, each of k/2 leaves and k/2 spines. The nth spine of each pod reaches the nth group of
 * k/2 cores. */
static bool build_fat_tree(Topology *topology, const Shape *shape, GError **error)
{
    int64_t k = shape->k;
    int64_t half = k / 2;
    if (k % 2)
        return fail(error, "k must be even: half of a switch's ports lead down and half up");
    if (!check_size(k * half * half + k * k + half * half, k, error))
        return false;
    uint32_t leaves = add_edge(topology, "leaf", k * half, half, half);
    uint32_t spines = add_row(topology, NODE_SWITCH, "spine", k * half, k);
    uint32_t cores = add_row(topology, NODE_SWITCH, "core", half * half, k);
    for (unsigned i = 0; i < k * half; i++) {
        unsigned pod = i / half;
        unsigned place = i % half;
        for (unsigned up = 0; up < half; up++) {
            join(topology, leaves + i, half + 1 + up, spines + pod * half + up, 1 + place);
            join(topology, spines + i, half + 1 + up, cores + place * half + up, 1 + pod);
        }
    }
    return true;
}

/* The upper bound only keeps the arithmetic safe; check_size names the real limits. */
#define KEY(field, fallback, min, help)                                                            \
    {                                                                                              \
#field, PARAM_COUNT, offsetof(Shape, field), fallback, min, "1000000", NULL, help          \
    }

static const Param star_keys[] = {KEY(hosts, "8", "1", "hosts on the switch")};
static const Param ring_keys[] = {
    KEY(switches, "5", "2", "switches in the ring"),
    KEY(hosts, "1", "1", "hosts on each switch"),
};
static const Param leaf_spine_keys[] = {
    KEY(leaves, "4", "1", "leaf switches"),
    KEY(spines, "2", "1", "spine switches, each cabled once to every leaf"),
    KEY(hosts, "4", "1", "hosts on each leaf"),
};
static const Param fat_tree_keys[] = {KEY(k, "4", "2", "ports on each switch")};

typedef struct {
    const char *name;
    bool (*build)(Topology *topology, const Shape *shape, GError **error);
    ParamGroup keys;
} Generator;

static const Generator generators[] = {
    {"pair", build_pair, {NULL, 0}},
    {"star", build_star, {star_keys, G_N_ELEMENTS(star_keys)}},
    {"ring", build_ring, {ring_keys, G_N_ELEMENTS(ring_keys)}},
    {"leaf-spine", build_leaf_spine, {leaf_spine_keys, G_N_ELEMENTS(leaf_spine_keys)}},
    {"fat-tree", build_fat_tree, {fat_tree_keys, G_N_ELEMENTS(fat_tree_keys)}},
};

static char *generator_name(const char *spec)
{
    return g_strstrip(g_strndup(spec, strcspn(spec, ":")));
}

static const Generator *find_generator(const char *spec)
{
    g_autofree char *name = generator_name(spec);
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        if (g_ascii_strcasecmp(name, generators[i].name) == 0)
            return &generators[i];
    return NULL;
}

bool is_generator(const char *spec)
{
    return find_generator(spec) != NULL;
}

char *suggest_generator(const char *spec)
{
    const char *names[G_N_ELEMENTS(generators) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        names[i] = generators[i].name;
    g_autofree char *name = generator_name(spec);
    g_autofree char *hint = suggest(name, names);
    if (*hint || strpbrk(name, "./"))
        return g_steal_pointer(&hint);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return g_strdup_printf("; a generator reads name:key=value, and the names are %s", list);
}

static bool set_key(const Generator *generator, char *setting, Shape *shape, ParamMask *given,
                    GError **error)
{
    if (!generator->keys.count)
        return fail(error, "%s takes no keys", generator->name);
    char *equals = strchr(setting, '=');
    if (!equals)
        return fail(error, "'%s' is not key=value, such as %s=%s", setting,
                    generator->keys.params[0].name, generator->keys.params[0].fallback);
    g_autofree char *name = g_strstrip(g_ascii_strdown(setting, equals - setting));
    const Param *key = params_find(&generator->keys, name, error);
    if (!key)
        return false;
    if (*given & params_bit(&generator->keys, key->name))
        return fail(error, "%s is given twice", key->name);
    *given |= params_bit(&generator->keys, key->name);
    return param_set(key, shape, g_strstrip(equals + 1), error);
}

Topology *topology_generate(const char *spec, GError **error)
{
    const Generator *generator = find_generator(spec);
    Shape shape = {0};
    ParamMask given = 0;
    params_init(&generator->keys, &shape);
    const char *colon = strchr(spec, ':');
    g_auto(GStrv) settings = g_strsplit(colon ? colon + 1 : "", ",", -1);
    for (char **setting = settings; *setting; setting++)
        if (*g_strstrip(*setting) && !set_key(generator, *setting, &shape, &given, error))
            return NULL;
    g_autoptr(Topology) topology = topology_new();
    if (!generator->build(topology, &shape, error))
        return NULL;
    topology_assign_guids(topology);
    return g_steal_pointer(&topology);
}
