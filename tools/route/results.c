#include "tools/route/results.h"

#include <math.h>

#include "models/routing/verdict.h"
#include "models/routing/verdict_traffic.h"
#include "models/topology/shape.h"
#include "tools/output/json.h"
#include "tools/results/fabric.h"

static const char *const cause_names[] = {
    [FAULT_CUT_OFF] = "cut off",     [FAULT_NO_ENTRY] = "no entry",
    [FAULT_DEAD_PORT] = "dead port", [FAULT_LOOP] = "forwarding loop",
    [FAULT_KEPT] = "kept",           [FAULT_WRONG_PORT] = "wrong port",
};

static double rounded(double value, double scale)
{
    return round(value * scale) / scale;
}

json_t *port_json(const Names *names, PortRef port)
{
    return port.port ? port_name_json(names, port) : json_string(node_name(names, port.node));
}

static json_t *entry_json(uint8_t port)
{
    return port == NO_ROUTE ? json_null() : json_integer(port);
}

static json_t *credit_loop_json(const RouteStudy *study, const Verdict *verdict)
{
    json_t *cycle = verdict->credit_loop->len ? json_array() : json_null();
    for (unsigned i = 0; i < verdict->credit_loop->len; i++) {
        PortRef port = g_array_index(verdict->credit_loop, PortRef, i);
        json_array_append_new(cycle, json_pack("{so si}", "port", port_json(study->names, port),
                                               "vl", verdict->loop_vl));
    }
    return cycle;
}

static json_t *fault_json(const RouteStudy *study, const Routes *routes, const Fault *fault)
{
    const Names *names = study->names;
    json_t *json = json_pack("{ss si so so ss sI}", "switch", node_name(names, fault->out.node),
                             "lid", fault->lid, "destination", port_json(names, fault->target),
                             "port", entry_json(fault->out.port), "cause",
                             cause_names[fault->cause], "routes", (json_int_t)fault->routes);
    if (fault->cause == FAULT_WRONG_PORT)
        json_object_set_new(json, "delivered_to",
                            port_json(names, topology_port(study->topology, fault->out)->peer));
    if (fault->cause == FAULT_LOOP) {
        g_autoptr(GArray) loop = fault_loop(fault, routes, study->topology);
        json_t *ports = json_array();
        for (unsigned i = 0; i < loop->len; i++)
            json_array_append_new(ports, port_json(names, g_array_index(loop, PortRef, i)));
        json_object_set_new(json, "loop", ports);
    }
    return json;
}

static json_t *faults_json(const RouteStudy *study, const Routes *routes, const Verdict *verdict)
{
    json_t *faults = json_array();
    for (unsigned i = 0; i < verdict->faults->len; i++)
        json_array_append_new(faults,
                              fault_json(study, routes, &g_array_index(verdict->faults, Fault, i)));
    return faults;
}

/* The cables from one tier to the one below, to itself, or to the one above. */
typedef struct {
    uint64_t cables, total, least;
    const LinkLoad *most;
} TierLoad;

enum { DIRECTIONS = 3 };

static json_t *tiers_json(const RouteStudy *study, const Verdict *verdict)
{
    static const char *const direction_names[DIRECTIONS] = {"down", "across", "up"};
    uint32_t top;
    g_autofree uint32_t *tiers = topology_tiers(study->topology, &top);
    g_autofree TierLoad *groups = g_new0(TierLoad, (size_t)top * DIRECTIONS);
    for (unsigned i = 0; i < verdict->loads->len; i++) {
        const LinkLoad *load = &g_array_index(verdict->loads, LinkLoad, i);
        uint32_t from = tiers[load->port.node];
        uint32_t to = tiers[topology_port(study->topology, load->port)->peer.node];
        TierLoad *group = &groups[(from - 1) * DIRECTIONS + (to >= from) + (to > from)];
        group->least = group->cables++ ? MIN(group->least, load->routes) : load->routes;
        group->total += load->routes;
        if (!group->most || load->routes > group->most->routes)
            group->most = load;
    }
    json_t *rows = json_array();
    for (uint32_t i = 0; i < top * DIRECTIONS; i++) {
        const TierLoad *group = &groups[i];
        if (!group->most)
            continue;
        json_array_append_new(
            rows, json_pack("{si ss sI sI sf sI so}", "tier", i / DIRECTIONS + 1, "direction",
                            direction_names[i % DIRECTIONS], "ports", (json_int_t)group->cables,
                            "min", (json_int_t)group->least, "mean",
                            rounded((double)group->total / (double)group->cables, 100), "max",
                            (json_int_t)group->most->routes, "busiest",
                            port_json(study->names, group->most->port)));
    }
    return rows;
}

static json_t *loads_json(const RouteStudy *study, const Verdict *verdict)
{
    json_t *loads = json_object();
    for (unsigned i = 0; i < verdict->loads->len; i++) {
        const LinkLoad *load = &g_array_index(verdict->loads, LinkLoad, i);
        g_autofree char *name = port_name(study->names, load->port);
        json_object_set_new(loads, name, json_integer((json_int_t)load->routes));
    }
    return loads;
}

static json_t *shift_json(const RouteStudy *study, const RouteCongestion *congestion)
{
    bool crosses = congestion->worst_flows;
    return json_pack("{si so? so? si si}", "flows", congestion->worst_flows, "by",
                     crosses ? json_integer(congestion->worst_by) : NULL, "port",
                     crosses ? port_json(study->names, congestion->worst_port) : NULL, "tried",
                     congestion->shifts_tried, "shifts", MAX(congestion->hosts, 1) - 1);
}

void add_verdict(json_t *results, const RouteStudy *study, const Routes *routes)
{
    g_autoptr(Verdict) verdict = routes_judge_threaded(routes, study->topology, study->threads);
    RouteCongestion congestion =
        routes_congestion(routes, study->topology, study->seed, study->threads);
    add_count(results, "pairs", verdict->pairs);
    add_count(results, "unreachable", verdict->unreachable);
    add_count(results, "misdelivered", verdict->misdelivered);
    add_count(results, "looping", verdict->looping);
    add_count(results, "cut_off", verdict->cut_off);
    add_count(results, "lost_to_switches", verdict->lost_to_switches);
    json_object_set_new(
        results, "hops",
        json_pack("{si sf}", "max", verdict->max_hops, "mean", rounded(verdict->mean_hops, 100)));
    add_count(results, "max_link_load", verdict->max_link_load);
    add_count(results, "lmc", study->request.lmc);
    add_count(results, "max_link_load_all_lids", verdict->max_load_all_lids);
    json_object_set_new(results, "worst_shift", shift_json(study, &congestion));
    json_object_set_new(results, "bisection", json_real(rounded(congestion.bisection, 1000)));
    add_count(results, "pairings", congestion.pairings);
    add_count(results, "seed", study->seed);
    add_count(results, "vls", routes->vl_count);
    json_object_set_new(results, "credit_loop", credit_loop_json(study, verdict));
    add_count(results, "fault_count", verdict->fault_count);
    json_object_set_new(results, "faults", faults_json(study, routes, verdict));
    json_object_set_new(results, "tiers", tiers_json(study, verdict));
    json_object_set_new(results, "link_load", loads_json(study, verdict));
}

json_t *moves_json(const RouteStudy *study, const Moves *moves)
{
    json_t *examples = json_array();
    for (unsigned i = 0; i < moves->examples->len; i++) {
        const Move *move = &g_array_index(moves->examples, Move, i);
        json_array_append_new(examples,
                              json_pack("{ss si so so so sI}", "switch",
                                        node_name(study->names, move->node), "lid", move->lid,
                                        "destination", port_json(study->names, move->target),
                                        "from", entry_json(move->from), "to", entry_json(move->to),
                                        "routes", (json_int_t)move->routes));
    }
    return json_pack("{sI sI sI sI so}", "routes", (json_int_t)moves->routes, "broken",
                     (json_int_t)moves->broken, "entries", (json_int_t)moves->entries, "switches",
                     (json_int_t)moves->switches, "examples", examples);
}
