/* Subnet managers and what they are told: engines, lifetimes, partitions and groups. */
#include "tests/soak/draw/draft.h"

/* A list ends with an engine that serves any fabric. */
#define ENGINES                                                                                    \
    "minhop|updn|dnup|sssp|[ftree, updn]|[ftree, minhop]|[dfsssp, updn]|[dor, dnup]|[dor, sssp]"

static bool is_seated(const Draft *draft, const char *node)
{
    for (unsigned i = 0; i < draft->manager_count; i++)
        if (draft->managers[i] == node)
            return true;
    return false;
}

static void put_managers(Draft *draft)
{
    put("managers:\n");
    for (unsigned left = MOST_MANAGERS; left > 0; left--) {
        const char *node = any_of(draft, draft->has[WITH_ROUTERS] ? draft->hosts : draft->nodes);
        if (is_seated(draft, node))
            continue;
        put("- {node: %s, ", node);
        put_key(draft, "priority", "|3|9");
        if (draft->manager_count > 0 && !draft->has[WITH_ROUTERS])
            put_key(draft, "running", "|||false");
        put("}\n");
        draft->managers[draft->manager_count++] = node;
    }
}

static void put_lifetimes(Draft *draft)
{
    put_key(draft, "hoq_lifetime", "4us|16us|200us");
    put_key(draft, "leaf_hoq_lifetime", "|0s|8us");
    put_key(draft, "vl_stall_count", "|0|1");
}

static void put_partitions(Draft *draft)
{
    put("partitions:\n- {name: p, ");
    put_some_of(draft, "full", draft->hosts, 1);
    put("limited: %s}\n", one_in(draft, 2) ? "'h*'" : any_of(draft, draft->hosts));
    if (one_in(draft, 2))
        put("- {name: Default, full: 'h*'}\n");
}

static void put_group(Draft *draft)
{
    put("groups: {name: g, ");
    put_some_of(draft, "members", draft->neighbours, 2);
    put_key(draft, "mtu", "256|256|256|1024");
    put_key(draft, "rate", "2.5Gb/s|2.5Gb/s|2.5Gb/s|40Gb/s");
    put_key(draft, "sl", "|5");
    if (draft->has[WITH_PARTITIONS])
        put_key(draft, "partition", "|p");
    put("}\n");
}

void draw_management(Draft *draft)
{
    put("sm: {");
    put_key(draft, "transport", "in-band|instant");
    if (draft->has[WITH_ENGINES]) {
        put_key(draft, "routing", ENGINES);
        put_key(draft, "lmc", "|||1|2");
        put_key(draft, "outstanding", "||1|8");
    }
    if (draft->has[WITH_FAILURES]) {
        put_key(draft, "timeout", "|20ms");
        put_key(draft, "poll_retries", "|0|1");
    }
    if (draft->has[WITH_LIFETIMES])
        put_lifetimes(draft);
    if (draft->has[WITH_PARTITIONS])
        put_key(draft, "enforcement", "|off|in|out");
    if (!draft->has[WITH_MANAGERS] && !draft->has[WITH_ROUTERS]) {
        draft->managers[draft->manager_count++] = any_of(draft, draft->nodes);
        put("node: %s, ", draft->managers[0]);
    }
    put("}\n");
    if (draft->has[WITH_MANAGERS])
        put_managers(draft);
    if (draft->has[WITH_PARTITIONS])
        put_partitions(draft);
    if (draft->has[WITH_MULTICAST])
        put_group(draft);
}
