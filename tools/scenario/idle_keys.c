/* Warnings for keys of the physical layer that are valid, yet do nothing where they are given. */
#include "tools/scenario/sections.h"

/* Each says whether a key does nothing on the cable whose two ends are given. */

static bool bursts_meet_fibre(const LinkConfig *ends)
{
    return ends->noise.burst_every && !cable_is_copper(link_medium(ends, ends + 1).kind);
}

static bool has_no_bursts(const LinkConfig *ends)
{
    return !ends->noise.burst_every;
}

static bool dead_lane_is_unused(const LinkConfig *ends)
{
    return ends->dead_lane &&
           link_medium(ends, ends + 1).good_lanes >= width_lanes(MIN(ends[0].width, ends[1].width));
}

static bool fec_is_not_allowed(const LinkConfig *ends)
{
    LinkRate rate;
    training_agree(link_config_rate(ends), link_config_rate(ends + 1), link_medium(ends, ends + 1),
                   &rate);
    return !fec_allowed(rate.speed, ends->fec);
}

static const struct {
    const char *key;
    bool (*is_idle)(const LinkConfig *ends);
    const char *why;
} checks[] = {
    {"burst_every", bursts_meet_fibre, "bursts reach no copper cable, and fibre is immune"},
    {"burst_length", has_no_bursts, "there are no bursts without 'burst_every'"},
    {"burst_ber", has_no_bursts, "there are no bursts without 'burst_every'"},
    {"dead_lane", dead_lane_is_unused, "the link is not that wide; lanes count from 0"},
    {"fec", fec_is_not_allowed,
     "FDR takes fire or rs, EDR takes rs, and HDR and NDR always run rs"},
};

static bool is_idle_on_all(const Scenario *scenario, const GArray *ports,
                           bool (*is_idle)(const LinkConfig *ends))
{
    uint32_t count = ports ? ports->len : scenario->topology->cable_count;
    for (uint32_t i = 0; i < count; i++) {
        size_t cable =
            ports ? topology_port(scenario->topology, g_array_index(ports, PortRef, i))->cable : i;
        if (!is_idle(&scenario->links.ends[2 * cable]))
            return false;
    }
    return true;
}

void warn_of_idle_keys(const Loader *loader, const DocNode *entry, const GArray *ports)
{
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const DocNode *node = doc_find(entry, checks[i].key);
        if (node && is_idle_on_all(loader->scenario, ports, checks[i].is_idle))
            warn_in(loader, node->key_place, "'%s' does nothing here: %s", checks[i].key,
                    checks[i].why);
    }
}
