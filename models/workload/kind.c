#include "models/workload/kind.h"

#include <math.h>

#include "models/workload/collectives/collective.h"
#include "models/workload/coupling/coupling.h"
#include "models/workload/ip/ipoib.h"
#include "models/workload/nfs/nfs.h"
#include "models/workload/replay.h"
#include "sim/error.h"

const WorkloadKind *const workload_kinds[] = {
    &collective_kind, &coupling_kind, &ipoib_kind, &nfs_kind, &replay_kind, NULL,
};

const WorkloadKind *workload_kind(const char *key)
{
    for (const WorkloadKind *const *kind = workload_kinds; *kind; kind++)
        if (params_find((*kind)->params, key, NULL) ==
            params_find((*kind)->params, (*kind)->key, NULL))
            return *kind;
    return NULL;
}

bool kind_gives(const Traffic *traffic, const char *name, const char **key)
{
    const ParamGroup *own = traffic->kind->params;
    *key = name;
    return params_find(own, name, NULL) ? traffic->config_given & params_bit(own, name)
                                        : traffic_has(traffic, name);
}

bool kind_refuse_keys(const Traffic *traffic, const char *what, const char *const *keys,
                      const char **key, GError **error)
{
    for (; *keys; keys++)
        if (kind_gives(traffic, *keys, key))
            return fail(error, "%s has no use for '%s'", what, *key);
    return true;
}

bool kind_refuse_repeats(const Traffic *traffic, const Names *names, const char *advice,
                         const char **key, GError **error)
{
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(PortRef));
    for (char **pattern = traffic->hosts; pattern && *pattern; pattern++)
        names_match_hosts(names, *pattern, named, NULL);
    if (named->len <= traffic->members->len)
        return true;
    const PortRef *repeat = (PortRef *)named->data;
    for (unsigned i = 0; i < traffic->members->len &&
                         port_ref_equal(*repeat, g_array_index(traffic->members, PortRef, i));
         i++)
        repeat++;
    *key = "hosts";
    return fail(error, "'hosts' names %s twice; %s", node_name(names, repeat->node), advice);
}

json_t *rate_json(double rate)
{
    return json_real(round(rate * 1e6) / 1e6);
}

json_t *latency_json(const Histogram *latency)
{
    return json_pack("{so so so so}", "min", nanoseconds_json(latency->min), "p50",
                     nanoseconds_json(histogram_percentile(latency, 50)), "p99",
                     nanoseconds_json(histogram_percentile(latency, 99)), "max",
                     nanoseconds_json(latency->max));
}
