#include "tools/report/report.h"

#include "models/topology/shape.h"
#include "tools/output/json.h"
#include "tools/output/junit.h"
#include "tools/report/flow_series.h"
#include "tools/report/html.h"
#include "tools/report/port_series.h"
#include "tools/results/flows.h"
#include "tools/run/verdict.h"
#include "tools/summary/workloads.h"

static const char *kind_name(const TopoNode *node)
{
    return node->kind == NODE_SWITCH        ? "switch"
           : node->kind == NODE_ROUTER      ? "router"
           : node_is_aggregation_node(node) ? "aggregation node"
                                            : "host";
}

static json_t *nodes_json(const Topology *topology, const Names *names)
{
    uint32_t top_tier;
    g_autofree uint32_t *tiers = topology_tiers(topology, &top_tier);
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        g_autofree char *guid = g_strdup_printf("0x%016" G_GINT64_MODIFIER "x", node->guid);
        json_array_append_new(nodes, json_pack("{ss ss ss ss si}", "name", node_name(names, i),
                                               "description", node->description, "guid", guid,
                                               "kind", kind_name(node), "tier", tiers[i]));
    }
    return nodes;
}

static json_t *ends_json(const Topology *topology)
{
    json_t *ends = json_array();
    for (uint32_t i = 0; i < 2 * topology->cable_count; i++) {
        PortRef end = topology->cables[i / 2].ends[i % 2];
        json_array_append_new(ends, json_pack("[ii]", end.node, end.port));
    }
    return ends;
}

static json_t *common_json(const char *source, const Topology *topology, const Names *names)
{
    g_autofree char *title = g_path_get_basename(source);
    return json_pack("{so so so}", "title", json_text(title), "nodes", nodes_json(topology, names),
                     "ends", ends_json(topology));
}

static json_t *edges_json(const Recording *recording)
{
    json_t *edges = json_array();
    for (unsigned edge = 0; edge <= recording_bins(recording); edge++)
        json_array_append_new(edges, nanoseconds_json(recording_edge(recording, edge)));
    return edges;
}

/* The expectations with what they saw, and any other check that failed. */
static json_t *checks_json(const Scenario *scenario, json_t *results)
{
    json_auto_t *all = run_checks(scenario, results);
    const json_t *rows = json_object_get(results, "expect");
    json_t *checks = json_array();
    for (size_t i = 0; i < json_array_size(all) - json_array_size(rows); i++)
        if (check_has_failed(json_array_get(all, i)))
            json_array_append(checks, json_array_get(all, i));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *values = expectation_values(row);
        add_check(checks, text_at(row, "check"), flag_at(row, "ok"),
                  g_strconcat("saw ", values, NULL));
        if (flag_at(results, "partial"))
            skip_check(json_array_get(checks, json_array_size(checks) - 1), NOT_JUDGED);
    }
    return checks;
}

static void add_workloads(const json_t *jobs, const json_t *flows)
{
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_t *job = json_array_get(jobs, i);
        const json_t *flow = json_object_get(flows, text_at(job, "name"));
        if (text_at(flow, "workload"))
            json_object_set_new(job, "workload", workload_table_json(flow));
    }
}

void report_write_run(const char *source, const Recording *recording, json_t *results, FILE *stream)
{
    const Scenario *scenario = recording->subjects.simulation->scenario;
    g_auto(Series) series = series_new(recording_bins(recording));
    json_t *run = json_pack("{sO so so so}", "results", results, "checks",
                            checks_json(scenario, results), "edges", edges_json(recording), "film",
                            recording->film ? film_json(recording->film) : json_null());
    json_object_set_new(run, "ports", port_series_json(recording, &series));
    json_object_set_new(run, "jobs", flow_series_json(recording, &series));
    add_workloads(json_object_get(run, "jobs"), json_object_get(results, "flows"));
    json_auto_t *data = common_json(source, scenario->topology, scenario->names);
    json_object_set_new(data, "run", run);
    html_write(data, series.packed, stream);
}

void report_write_route(const char *source, const Topology *topology, const Names *names,
                        json_t *verdicts, FILE *stream)
{
    g_auto(Series) series = series_new(0);
    json_auto_t *data = common_json(source, topology, names);
    json_object_set(data, "verdicts", verdicts);
    html_write(data, series.packed, stream);
}
