/* Fat trees. Each is an extended generalised fat tree (XGFT): a switch of tier t has down[t]
 * children and up[t] parents. The switches of a tier come in groups that share their hosts, and the
 * nth of a group reaches the nth run of up[t] switches in the group above. */
#include "models/topology/builders.h"
#include "sim/error.h"

static const char *const tier_names[] = {"leaf", "spine", "core", "top"};
enum { MAX_TIERS = G_N_ELEMENTS(tier_names) };

typedef struct {
    unsigned tiers;
    int64_t down[MAX_TIERS], up[MAX_TIERS]; /* `up` is 0 at the top */
    int64_t cables;                         /* between two switches that are joined */
    int64_t rails;
} Xgft;

typedef struct {
    int64_t count, group_size, down_ports, up_ports;
    uint32_t first;
} Tier;

static bool plan_tiers(const Xgft *tree, Tier *tiers, GError **error)
{
    int64_t hosts = 1;
    for (unsigned t = 0; t < tree->tiers; t++) {
        tiers[t].down_ports = tree->down[t] * (t ? tree->cables : 1);
        tiers[t].up_ports = tree->up[t] * tree->cables;
        if (!check_radix(tiers[t].down_ports + tiers[t].up_ports, error))
            return false;
        hosts *= tree->down[t];
    }
    int64_t nodes = hosts, groups = hosts, group_size = 1;
    for (unsigned t = 0; t < tree->tiers; group_size *= tree->up[t++]) {
        groups /= tree->down[t];
        tiers[t].group_size = group_size;
        tiers[t].count = groups * group_size;
        nodes += tiers[t].count;
    }
    return check_node_count(nodes, error);
}

/* Lays the nth of a tier's upward links, if it has so many. */
static bool add_uplink(Topology *topology, const Xgft *tree, const Tier *tiers, unsigned t,
                       uint32_t n)
{
    const Tier *below = &tiers[t], *above = &tiers[t + 1];
    uint32_t child = n / tree->up[t], way = n % tree->up[t];
    if (child >= below->count)
        return false;
    uint32_t group = child / below->group_size, place = child % below->group_size;
    uint32_t parent = group / tree->down[t + 1] * above->group_size + place * tree->up[t] + way;
    join_ports(topology,
               (PortRef){below->first + child, below->down_ports + 1 + way * tree->cables},
               (PortRef){above->first + parent, 1 + group % tree->down[t + 1] * tree->cables},
               tree->cables);
    return true;
}

static bool build_tree(Topology *topology, const Xgft *tree, GError **error)
{
    g_assert(tree->tiers <= MAX_TIERS);
    Tier tiers[MAX_TIERS] = {0};
    if (!plan_tiers(tree, tiers, error))
        return false;
    tiers[0].first = add_edge(topology, tier_names[0], tiers[0].count, tiers[0].down_ports,
                              tiers[0].up_ports, tree->rails);
    for (unsigned t = 1; t < tree->tiers; t++)
        tiers[t].first = add_row(topology, NODE_SWITCH, tier_names[t], tiers[t].count,
                                 tiers[t].down_ports + tiers[t].up_ports);
    bool laid = true;
    for (uint32_t n = 0; laid; n++) {
        laid = false;
        for (unsigned t = 0; t + 1 < tree->tiers; t++)
            laid |= add_uplink(topology, tree, tiers, t, n);
    }
    return true;
}

bool build_leaf_spine(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    Xgft tree = {2, {keys->hosts, keys->leaves}, {keys->spines}, keys->cables, 1};
    return build_tree(topology, &tree, error);
}

bool build_rails(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    Xgft tree = {
        2, {keys->servers, keys->groups * keys->rails}, {keys->spines}, keys->cables, keys->rails};
    return build_tree(topology, &tree, error);
}

/* With parallel cables a switch has fewer neighbours, on the same k ports. */
bool build_fat_tree(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    int64_t half = keys->k / 2, cables = keys->cables;
    if (keys->k % 2)
        return fail(error, "k must be even: half of a switch's ports lead down and half up");
    if (half % cables)
        return fail(error, "cables must divide k/2, the ports that lead up");
    int64_t hosts = keys->hosts ? keys->hosts : half, width = half / cables;
    Xgft tree = {3, {hosts, width, keys->pods ? keys->pods : 2 * width}, {width, width}, cables, 1};
    return build_tree(topology, &tree, error);
}

bool build_xgft(Topology *topology, const GeneratorKeys *keys, GError **error)
{
    Xgft tree = {.cables = keys->cables, .rails = keys->rails};
    unsigned ups;
    if (!parse_factors("down", keys->down, 1, MAX_TIERS, tree.down, &tree.tiers, error) ||
        !parse_factors("up", keys->up, 1, MAX_TIERS - 1, tree.up, &ups, error))
        return false;
    if (ups + 1 != tree.tiers)
        return fail(error,
                    "down=%s needs one number more than up=%s, since the top tier has no parents",
                    keys->down, keys->up);
    if (tree.down[1] % tree.rails)
        return fail(error, "rails must divide the second number of down, the leaves under a spine");
    return build_tree(topology, &tree, error);
}
