#include "tools/explain/congestion_tally.h"

#define DESCENDING(left, right) (((left) < (right)) - ((left) > (right)))

static guint hash_party(const void *key)
{
    const Party *party = key;
    return 31 * g_direct_hash(party->list) + g_direct_hash(party->sender);
}

static gboolean parties_equal(const void *a, const void *b)
{
    const Party *left = a, *right = b;
    return left->list == right->list && left->sender == right->sender;
}

static void free_root(void *data)
{
    Root *root = data;
    g_ptr_array_unref(root->causes);
    g_ptr_array_unref(root->victims);
    g_free(root);
}

CongestionTally *congestion_tally_new(void)
{
    CongestionTally *tally = g_new(CongestionTally, 1);
    *tally = (CongestionTally){
        .roots = g_ptr_array_new_with_free_func(free_root),
        .roots_by_port = g_hash_table_new(NULL, NULL),
        .parties = g_hash_table_new_full(hash_party, parties_equal, g_free, NULL),
    };
    return tally;
}

void congestion_tally_free(CongestionTally *tally)
{
    g_ptr_array_unref(tally->roots);
    g_hash_table_unref(tally->roots_by_port);
    g_hash_table_unref(tally->parties);
    g_free(tally);
}

Root *tally_root(CongestionTally *tally, const Port *port, unsigned vls, bool is_slower,
                 SimTime from, SimTime to)
{
    Root *root = g_hash_table_lookup(tally->roots_by_port, port);
    if (!root) {
        root = g_new(Root, 1);
        *root =
            (Root){port, .from = from, .causes = g_ptr_array_new(), .victims = g_ptr_array_new()};
        g_hash_table_insert(tally->roots_by_port, (Port *)port, root);
        g_ptr_array_add(tally->roots, root);
    }
    root->vls |= vls;
    root->is_slower |= is_slower;
    root->to = to;
    root->duration += to - from;
    return root;
}

static Party *add_activity(CongestionTally *tally, Root *root, GPtrArray *list,
                           const Activity *activity)
{
    Party key = {list, activity->sender, .receiver = activity->receiver};
    Party *party = g_hash_table_lookup(tally->parties, &key);
    if (!party) {
        party = g_memdup2(&key, sizeof key);
        g_hash_table_add(tally->parties, party);
        g_ptr_array_add(list, party);
    }
    party->duration += activity->to - activity->from;
    party->bytes += activity->bytes;
    root->harm += (double)(activity->to - activity->from);
    return party;
}

void tally_cause(CongestionTally *tally, Root *root, const Activity *activity)
{
    add_activity(tally, root, root->causes, activity);
    root->bytes += activity->bytes;
}

void tally_victim(CongestionTally *tally, Root *root, const Activity *activity, Hop held_at)
{
    add_activity(tally, root, root->victims, activity)->held_at = held_at;
}

static int by_harm(const void *a, const void *b)
{
    const Root *left = *(Root *const *)a, *right = *(Root *const *)b;
    return DESCENDING(left->harm, right->harm);
}

static int by_bytes(const void *a, const void *b)
{
    const Party *left = *(Party *const *)a, *right = *(Party *const *)b;
    return DESCENDING(left->bytes, right->bytes);
}

/* Of two that were held as long, the one that got less through comes first. */
static int by_duration(const void *a, const void *b)
{
    const Party *left = *(Party *const *)a, *right = *(Party *const *)b;
    int order = DESCENDING(left->duration, right->duration);
    return order ? order : by_bytes(b, a);
}

void congestion_tally_rank(CongestionTally *tally)
{
    g_ptr_array_sort(tally->roots, by_harm);
    for (unsigned i = 0; i < tally->roots->len; i++) {
        const Root *root = tally->roots->pdata[i];
        g_ptr_array_sort(root->causes, by_bytes);
        g_ptr_array_sort(root->victims, by_duration);
    }
}
