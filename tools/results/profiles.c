#include "tools/results/profiles.h"

json_t *profiles_json(const Scenario *scenario)
{
    json_t *counts = json_object();
    json_int_t targets = 0;
    bool is_plain = !scenario->switches.profile;
    for (uint32_t id = 0; id < scenario->hosts.count; id++) {
        const PlannedHost *host = &scenario->hosts.nodes[id];
        const char *name = host->profile.name;
        if (!name)
            continue;
        json_int_t so_far = json_integer_value(json_object_get(counts, name));
        json_object_set_new(counts, name, json_integer(so_far + 1));
        targets += host->is_target;
        is_plain &= g_str_equal(name, "ideal") && !host->is_target;
    }
    if (is_plain) {
        json_decref(counts);
        return NULL;
    }
    return json_pack("{so sI ss?}", "hosts", counts, "targets", targets, "switches",
                     scenario->switches.profile);
}
