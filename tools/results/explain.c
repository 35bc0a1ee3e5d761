#include "tools/results/explain.h"

#include "tools/explain/port_index.h"
#include "tools/results/fabric.h"
#include "tools/results/flows.h"
#include "tools/run/verdict.h"

enum { MOST_PARTIES_LISTED = 100 };

static json_t *port_json(const Simulation *simulation, const Port *port)
{
    return port ? port_name_json(simulation->scenario->names, port_ref_of(port)) : json_null();
}

static json_t *endpoint_json(const Simulation *simulation, const Endpoint *endpoint)
{
    return endpoint ? host_json(simulation, port_ref_of(endpoint->qp.port)) : json_null();
}

static json_t *instant_json(const Simulation *simulation, SimTime time)
{
    return nanoseconds_json(time - simulation->fabric->time_zero);
}

static json_t *party_json(const Simulation *simulation, const Root *root, const Party *party)
{
    double gbps = 8.0 * (double)party->bytes / sim_to_ns(MAX(party->duration, 1));
    json_t *json = json_pack("{ss so so so so}", "flow", party->sender->flow->traffic->name, "from",
                             endpoint_json(simulation, party->sender), "to",
                             endpoint_json(simulation, party->receiver), "duration_ns",
                             nanoseconds_json(party->duration), "gbps", rate_json(gbps));
    if (party->list == root->causes) {
        json_object_set_new(json, "share",
                            rate_json((double)party->bytes / (double)MAX(root->bytes, 1)));
    } else {
        json_object_set_new(json, "port", port_json(simulation, party->held_at.port));
        json_object_set_new(json, "vl", json_integer(party->held_at.vl));
    }
    return json;
}

static json_t *parties_json(const Simulation *simulation, const Root *root,
                            const GPtrArray *parties)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(parties->len, MOST_PARTIES_LISTED); i++)
        json_array_append_new(list, party_json(simulation, root, parties->pdata[i]));
    return list;
}

static json_t *root_json(const Simulation *simulation, const Root *root)
{
    json_t *vls = json_array();
    for (unsigned rest = root->vls; rest; rest &= rest - 1)
        json_array_append_new(vls, json_integer(__builtin_ctz(rest)));
    return json_pack(
        "{so so so sb so* so so so si so si so}", "port", port_json(simulation, root->port), "peer",
        port_json(simulation, network_peer(simulation->fabric->network, root->port)), "vls", vls,
        "slow_link", root->is_slower, "slow_host", root->feeds_slow_host ? json_true() : NULL,
        "from_ns", instant_json(simulation, root->from), "to_ns",
        instant_json(simulation, root->to), "duration_ns", nanoseconds_json(root->duration),
        "cause_count", root->causes->len, "causes", parties_json(simulation, root, root->causes),
        "victim_count", root->victims->len, "victims",
        parties_json(simulation, root, root->victims));
}

json_t *congestion_json(const Simulation *simulation, bool in_full)
{
    in_full |= scenario_expects(simulation->scenario, (const char *[]){"congestion", NULL});
    json_t *list = json_array();
    const GPtrArray *roots =
        simulation->congestion ? congestion_roots(simulation->congestion) : NULL;
    for (unsigned i = 0; roots && i < roots->len; i++) {
        const Root *root = roots->pdata[i];
        json_array_append_new(list, in_full || i < ROOTS_IN_SUMMARY
                                        ? root_json(simulation, root)
                                        : port_json(simulation, root->port));
    }
    return list;
}

static json_t *split_json(const Simulation *simulation, Split split)
{
    json_t *json = json_pack("{sI}", "total_ps", (json_int_t)split.total);
    for (LatencyPart part = 0; part < PART_COUNT; part++) {
        g_autofree char *key = g_strconcat(latency_part_names[part], "_ps", NULL);
        json_object_set_new(json, key, json_integer(split.parts[part]));
    }
    json_object_set_new(json, "port", port_json(simulation, split.port));
    json_object_set_new(json, "port_wait_ps", json_integer(split.port_wait));
    return json;
}

json_t *latency_split_json(const Simulation *simulation, unsigned job)
{
    const SplitSum *sum =
        simulation->latency ? latency_sum(simulation->latency, job) : &(SplitSum){0};
    const MessageSplit *message = &sum->slowest;
    json_t *slowest = split_json(simulation, message->split);
    json_object_update_new(
        slowest,
        json_pack("{so so so}", "from", endpoint_json(simulation, message->sender), "to",
                  endpoint_json(simulation, message->receiver), "posted_ns",
                  sum->messages ? instant_json(simulation, message->posted) : json_real(0)));
    return json_pack("{sI so so}", "messages", (json_int_t)sum->messages, "mean",
                     split_json(simulation, split_sum_mean(sum)), "slowest", slowest);
}
