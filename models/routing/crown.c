#include "models/routing/crown.h"

#include "models/routing/heights.h"

typedef struct {
    Tree *tree;
    uint32_t first, end; /* the island's switches */
    bool *is_top;        /* by switch */
    bool *in_crown;      /* by switch */
    uint32_t *branches;  /* the upward trunks by which the crown's switches were reached */
    uint32_t branch_count;
} Crown;

/* The fields are in the order in which they decide. All turns between planes cross the pivot's own
 * cables, so it should have many, and few endpoints to share them with. */
typedef struct {
    uint32_t tops, cables, endpoints;
    uint32_t rightness; /* its LIDs are routed first, which disturbs least if it is leftmost */
} PivotScore;

static uint32_t branch_end(const Crown *crown, uint32_t branch)
{
    return crown->tree->graph->trunks[crown->branches[branch]].peer;
}

static void prune(Crown *crown, uint32_t branch_count)
{
    while (crown->branch_count > branch_count)
        crown->in_crown[branch_end(crown, --crown->branch_count)] = false;
}

static bool add_branch(Crown *crown, uint32_t trunk)
{
    uint32_t peer = crown->tree->graph->trunks[trunk].peer;
    if (crown->in_crown[peer])
        return false;
    crown->in_crown[peer] = true;
    crown->branches[crown->branch_count++] = trunk;
    return true;
}

/* Adds everything above a trunk, unless that would give some switch two ways to the pivot. */
static bool add_limb(Crown *crown, uint32_t first_trunk)
{
    uint32_t before = crown->branch_count;
    if (!add_branch(crown, first_trunk))
        return false;
    for (uint32_t next = before; next < crown->branch_count; next++) {
        uint32_t at = branch_end(crown, next);
        for (EACH_TRUNK(trunk, crown->tree->graph, at))
            if (tree_goes_up(crown->tree, trunk) && !add_branch(crown, trunk)) {
                prune(crown, before);
                return false;
            }
    }
    return true;
}

static PivotScore grow(Crown *crown, uint32_t pivot)
{
    const SwitchGraph *graph = crown->tree->graph;
    PivotScore score = {crown->is_top[pivot], 0, graph->switches[pivot].endpoint_count, 0};
    prune(crown, 0);
    for (EACH_TRUNK(trunk, graph, pivot))
        if (tree_goes_up(crown->tree, trunk) && add_limb(crown, trunk))
            score.cables += graph->trunks[trunk].exit_count;
    for (uint32_t branch = 0; branch < crown->branch_count; branch++) {
        const Trunk *trunk = &graph->trunks[crown->branches[branch]];
        score.tops += crown->is_top[trunk->peer];
        score.rightness += graph->exits[graph->trunks[trunk->back].first_exit].port;
    }
    return score;
}

static bool is_better(PivotScore a, PivotScore b)
{
    if (a.tops != b.tops)
        return a.tops > b.tops;
    if (a.cables != b.cables)
        return a.cables > b.cables;
    return a.endpoints != b.endpoints ? a.endpoints < b.endpoints : a.rightness < b.rightness;
}

static uint32_t choose_pivot(Crown *crown)
{
    uint32_t pivot = crown->first;
    PivotScore best = grow(crown, pivot);
    for (uint32_t at = crown->first + 1; at < crown->end; at++) {
        PivotScore score = grow(crown, at);
        if (is_better(score, best)) {
            best = score;
            pivot = at;
        }
    }
    return pivot;
}

static bool check_coverage(const Crown *crown, GError **error)
{
    uint32_t inside = 0, outside = 0, example = 0;
    for (uint32_t at = crown->first; at < crown->end; at++) {
        inside += crown->is_top[at] && crown->in_crown[at];
        if (crown->is_top[at] && !crown->in_crown[at] && !outside++)
            example = at;
    }
    return inside >= outside ||
           fail_not_a_tree(error, crown->tree->graph, example,
                           "is one of many top switches that no one leaf lies under");
}

typedef enum { STRAY, UNDER_CROWN, MET, HUNG } Standing;

/* Lists the switches in and under the crown, and returns how many there are. */
static uint32_t list_under_crown(const Crown *crown, Standing *standings, uint32_t *list)
{
    const SwitchGraph *graph = crown->tree->graph;
    uint32_t count = 0;
    for (uint32_t at = crown->first; at < crown->end; at++)
        if (crown->in_crown[at]) {
            standings[at] = UNDER_CROWN;
            list[count++] = at;
        }
    for (uint32_t next = 0; next < count; next++)
        for (EACH_TRUNK(trunk, graph, list[next])) {
            uint32_t peer = graph->trunks[trunk].peer;
            if (standings[peer] == STRAY && !tree_goes_up(crown->tree, trunk)) {
                standings[peer] = UNDER_CROWN;
                list[count++] = peer;
            }
        }
    return count;
}

/* Switches with no way up to the crown go below all others, in the order in which they are met. */
static void hang_strays(Crown *crown)
{
    Tree *tree = crown->tree;
    const SwitchGraph *graph = tree->graph;
    g_autofree Standing *standings = g_new0(Standing, graph->switch_count);
    g_autofree uint32_t *queue = g_new(uint32_t, graph->switch_count);
    uint32_t count = list_under_crown(crown, standings, queue);
    for (uint32_t next = 0; next < count; next++) {
        standings[queue[next]] = HUNG;
        for (EACH_TRUNK(trunk, graph, queue[next])) {
            uint32_t peer = graph->trunks[trunk].peer;
            if (standings[peer] == STRAY) {
                standings[peer] = MET;
                queue[count++] = peer;
            }
            if (standings[peer] == MET) {
                tree->slopes[trunk] = SLOPE_DOWN;
                tree->slopes[graph->trunks[trunk].back] = SLOPE_UP;
            }
        }
    }
}

static bool add_crown(Crown *crown, GError **error)
{
    Tree *tree = crown->tree;
    uint32_t pivot = choose_pivot(crown);
    grow(crown, pivot);
    crown->in_crown[pivot] = tree->is_pivot[pivot] = true;
    if (!check_coverage(crown, error))
        return false;
    hang_strays(crown);
    for (EACH_TRUNK(trunk, tree->graph, pivot))
        if (tree_goes_up(tree, trunk))
            tree->slopes[trunk] = SLOPE_UP_BESIDE_CROWN;
    for (uint32_t branch = 0; branch < crown->branch_count; branch++) {
        uint32_t trunk = crown->branches[branch];
        tree->slopes[trunk] = SLOPE_UP;
        tree->slopes[tree->graph->trunks[trunk].back] = SLOPE_DOWN_IN_CROWN;
    }
    return true;
}

bool tree_add_crowns(Tree *tree, GError **error)
{
    const SwitchGraph *graph = tree->graph;
    g_autofree bool *is_top = g_new(bool, graph->switch_count);
    g_autofree bool *in_crown = g_new0(bool, graph->switch_count);
    g_autofree uint32_t *branches = g_new(uint32_t, graph->switch_count);
    for (uint32_t first = 0, end = 0; first < graph->switch_count; first = end) {
        bool needed = false;
        for (; end < graph->switch_count && graph->switches[end].island == first; end++) {
            is_top[end] = tree_is_top(tree, end);
            needed |= tree->turning[end] > 0;
        }
        Crown crown = {tree, first, end, is_top, in_crown, branches, 0};
        if (needed && !add_crown(&crown, error))
            return false;
    }
    return true;
}
