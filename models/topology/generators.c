#include "models/topology/generators.h"

#include <string.h>

#include "models/topology/builders.h"
#include "models/topology/guids.h"
#include "sim/error.h"
#include "sim/params.h"

/* The upper bound only keeps the arithmetic safe; the builders name the real limits. */
#define KEY(field, fallback, min, help)                                                            \
    {                                                                                              \
        G_STRINGIFY(field), PARAM_COUNT, offsetof(GeneratorKeys, field), fallback, min, "1000000", \
            NULL, help                                                                             \
    }
#define FACTORS(field, fallback, help)                                                             \
    {                                                                                              \
        G_STRINGIFY(field), PARAM_TEXT, offsetof(GeneratorKeys, field), fallback, NULL, NULL,      \
            NULL, help                                                                             \
    }
#define CABLES KEY(cables, "1", "1", "parallel cables wherever two switches are joined")

static const Param star_keys[] = {KEY(hosts, "8", "1", "hosts on the switch")};
static const Param ring_keys[] = {
    KEY(switches, "5", "2", "switches in the ring"),
    KEY(hosts, "1", "1", "hosts on each switch"),
    CABLES,
};
static const Param grid_keys[] = {
    FACTORS(dims, "4x4", "switches along each dimension"),
    KEY(hosts, "1", "1", "hosts on each switch"),
    CABLES,
};
static const Param leaf_spine_keys[] = {
    KEY(leaves, "4", "1", "leaf switches"),
    KEY(spines, "2", "1", "spine switches, each joined to every leaf"),
    KEY(hosts, "4", "1", "hosts on each leaf"),
    CABLES,
};
static const Param fat_tree_keys[] = {
    KEY(k, "4", "2", "ports on each switch"),
    KEY(hosts, NULL, "1", "hosts on each leaf, if not k/2"),
    KEY(pods, NULL, "1", "pods, if not as many as fill the cores"),
    CABLES,
};
static const Param xgft_keys[] = {
    FACTORS(down, "4x4x4", "children of a switch in each tier, from the leaves up"),
    FACTORS(up, "2x2", "parents of a switch in each tier but the top"),
    KEY(rails, "1", "1", "leaves that take hosts in turn"),
    CABLES,
};
static const Param rail_keys[] = {
    KEY(rails, "4", "1", "adapters in a server, and leaves in a group"),
    KEY(servers, "4", "1", "servers in a group"),
    KEY(groups, "2", "1", "groups of servers"),
    KEY(spines, "4", "1", "spine switches, each joined to every leaf"),
    CABLES,
};
static const Param dragonfly_keys[] = {
    KEY(groups, "3", "2", "groups"),
    KEY(leaves, "2", "1", "leaves in a group"),
    KEY(spines, "2", "1", "spines in a group"),
    KEY(hosts, "2", "1", "hosts on each leaf"),
    KEY(global, NULL, "1", "cables between two groups, if not one for each spine"),
};
static const Param subnet_keys[] = {
    KEY(count, "2", "2", "subnets in the chain"),
    KEY(routers, "1", "1", "routers between two neighbours"),
    KEY(hosts, "4", "1", "hosts on each leaf"),
    KEY(leaves, "1", "1", "leaves in a subnet"),
    KEY(spines, "2", "1", "spines in a subnet of several leaves"),
};

typedef struct {
    const char *name;
    Builder *build;
    ParamGroup keys;
} Generator;

static const Generator generators[] = {
    {"pair", build_pair, {NULL, 0}},
    {"star", build_star, {star_keys, G_N_ELEMENTS(star_keys)}},
    {"ring", build_ring, {ring_keys, G_N_ELEMENTS(ring_keys)}},
    {"mesh", build_mesh, {grid_keys, G_N_ELEMENTS(grid_keys)}},
    {"torus", build_torus, {grid_keys, G_N_ELEMENTS(grid_keys)}},
    {"leaf-spine", build_leaf_spine, {leaf_spine_keys, G_N_ELEMENTS(leaf_spine_keys)}},
    {"fat-tree", build_fat_tree, {fat_tree_keys, G_N_ELEMENTS(fat_tree_keys)}},
    {"xgft", build_xgft, {xgft_keys, G_N_ELEMENTS(xgft_keys)}},
    {"rail-optimised", build_rails, {rail_keys, G_N_ELEMENTS(rail_keys)}},
    {"dragonfly+", build_dragonfly_plus, {dragonfly_keys, G_N_ELEMENTS(dragonfly_keys)}},
    {"subnets", build_subnets, {subnet_keys, G_N_ELEMENTS(subnet_keys)}},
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

GStrv generator_names(void)
{
    GStrv names = g_new0(char *, G_N_ELEMENTS(generators) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        names[i] = g_strdup(generators[i].name);
    return names;
}

char *suggest_generator(const char *spec)
{
    g_auto(GStrv) names = generator_names();
    g_autofree char *name = generator_name(spec);
    g_autofree char *hint = suggest(name, (const char *const *)names);
    if (*hint || strpbrk(name, "./"))
        return g_steal_pointer(&hint);
    g_autofree char *list = g_strjoinv(", ", names);
    return g_strdup_printf("; a generator reads name:key=value, and the names are %s", list);
}

static bool set_key(const Generator *generator, char *setting, GeneratorKeys *keys,
                    ParamMask *given, GError **error)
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
    return param_set(key, keys, g_strstrip(equals + 1), error);
}

static bool set_keys(const Generator *generator, const char *spec, GeneratorKeys *keys,
                     GError **error)
{
    ParamMask given = 0;
    const char *colon = strchr(spec, ':');
    g_auto(GStrv) settings = g_strsplit(colon ? colon + 1 : "", ",", -1);
    for (char **setting = settings; *setting; setting++)
        if (*g_strstrip(*setting) && !set_key(generator, *setting, keys, &given, error))
            return false;
    return true;
}

Topology *topology_generate(const char *spec, GError **error)
{
    const Generator *generator = find_generator(spec);
    GeneratorKeys keys = {0};
    params_init(&generator->keys, &keys);
    g_autoptr(Topology) topology = topology_new();
    bool is_built =
        set_keys(generator, spec, &keys, error) && generator->build(topology, &keys, error);
    params_clear(&generator->keys, &keys);
    if (!is_built)
        return NULL;
    topology_assign_guids(topology);
    return g_steal_pointer(&topology);
}
