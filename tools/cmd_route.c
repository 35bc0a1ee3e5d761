/* Inputs are read and outputs opened before any routing starts, and no output replaces an earlier
 * one until every router has been judged. */
#include "tools/cmd_route.h"

#include <unistd.h>

#include "models/routing/verdict_failures.h"
#include "models/topology/lids.h"
#include "models/topology/load.h"
#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/output/junit.h"
#include "tools/report/report.h"
#include "tools/results/fabric.h"
#include "tools/route/baseline.h"
#include "tools/route/checks.h"
#include "tools/route/failures.h"
#include "tools/route/options.h"
#include "tools/route/summary.h"
#include "tools/summary/parts.h"
#include "tools/summary/summary.h"

enum { DEFAULT_SEED = 1 };

typedef struct {
    const RouteOptions *options;
    GPtrArray *warnings, *routers;
    Topology *whole;    /* NULL unless routers part it, and `study` has one subnet at a time */
    SubnetMap *subnets; /* likewise */
    uint32_t subnet, last_subnet;
    RouteStudy study;
    Names *names;
    GArray *roots;
    Baseline *baseline;
    Outputs outputs;
    json_t *all;    /* the results of each router */
    Routes *routes; /* the last router's; NULL if it refused */
} Job;

static void job_clear(Job *job)
{
    g_ptr_array_unref(job->warnings);
    g_ptr_array_unref(job->routers);
    g_array_unref(job->roots);
    g_clear_pointer(&job->names, names_free);
    g_clear_pointer(&job->baseline, baseline_free);
    topology_free(job->study.topology);
    subnet_map_free(job->subnets);
    topology_free(job->whole);
    outputs_clear(&job->outputs);
    json_decref(job->all);
    routes_free(job->routes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static void flush_warnings(Job *job)
{
    print_warnings(job->warnings);
    g_ptr_array_set_size(job->warnings, 0);
}

static bool load_routers(Job *job, GError **error)
{
    for (char **path = job->options->lfts; *path; path++) {
        Router *router = router_of_file(*path, job->warnings, error);
        if (!router)
            return false;
        g_ptr_array_add(job->routers, router);
        job->study.request.lmc = MAX(job->study.request.lmc, table_file_lmc(router->file));
    }
    for (char **spec = job->options->engines; *spec; spec++) {
        Router *router = router_of_engine(*spec, error);
        if (!router)
            return locate_error(error, ROUTE_COMMAND ": --engine", 0);
        g_ptr_array_add(job->routers, router);
    }
    return true;
}

/* Lines part the names as commas do, so that the text of OpenSM's root_guid_file serves. */
static bool find_roots(Job *job, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(false, false, sizeof(PortRef));
    g_auto(GStrv) lines = g_strsplit_set(job->options->roots, "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#' &&
            !names_match_ports(job->names, *line, ports, error))
            return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < ports->len; i++) {
        uint32_t index = g_array_index(ports, PortRef, i).node;
        TopoNode *node = &job->study.topology->nodes[index];
        if (node->kind != NODE_SWITCH)
            return fail(error, "'%s' is no switch", node_name(job->names, index));
        if (g_hash_table_add(seen, node))
            g_array_append_val(job->roots, node->guid);
    }
    job->study.request.roots = (const uint64_t *)job->roots->data;
    job->study.request.root_count = job->roots->len;
    return job->roots->len || fail(error, "name at least one switch");
}

static bool choose_subnet(Job *job, const char *name, GError **error)
{
    g_autoptr(Names) names = names_new(job->whole);
    return subnet_find(job->subnets, names, name, &job->subnet, error) ||
           locate_error(error, ROUTE_COMMAND ": --subnet", 0);
}

static bool load_topology(Job *job, GError **error)
{
    const RouteOptions *options = job->options;
    job->whole = topology_load(options->topology, (TopologyOrigin){0}, job->warnings, error);
    if (!job->whole)
        return false;
    job->subnets = subnet_map_new(job->whole);
    if (options->subnet) {
        bool is_found = choose_subnet(job, options->subnet, error);
        job->last_subnet = job->subnet;
        return is_found;
    }
    if (!job->subnets->is_routed) {
        g_clear_pointer(&job->subnets, subnet_map_free);
        job->study.topology = g_steal_pointer(&job->whole);
        return true;
    }
    job->last_subnet = job->subnets->count - 1;
    const char *option = option_for_one_subnet(options);
    return !option || fail(error,
                           ROUTE_COMMAND ": %s takes one subnet, and the fabric has %u; add "
                                         "--subnet, as in '--subnet subnet0'",
                           option, job->subnets->count);
}

static bool judges_every_subnet(const Job *job)
{
    return job->subnets && !job->options->subnet;
}

static bool load_fabric(Job *job, GError **error)
{
    const RouteOptions *options = job->options;
    RouteStudy *study = &job->study;
    if (job->subnets) {
        g_clear_pointer(&job->names, names_free);
        topology_free(study->topology);
        study->topology = subnet_topology(job->subnets, job->subnet);
    }
    study->names = job->names = names_new(study->topology);
    study->request.data_vls = options->vls;
    if (options->lmc != NOT_GIVEN)
        study->request.lmc = options->lmc;
    if (!topology_assign_lid_ranges(study->topology, study->request.lmc, error))
        return locate_error(error, options->topology, 0);
    if (options->roots && !find_roots(job, error))
        return locate_error(error, ROUTE_COMMAND ": --roots", 0);
    g_autoptr(GArray) parts = fabric_parts(study->topology);
    return options->fail <= parts->len ||
           fail(error, ROUTE_COMMAND ": --fail: the fabric's cables and switches number only %u",
                parts->len);
}

/* The baseline's seed holds unless another is given, so that both draw the same samples. */
static bool load_baseline(Job *job, GError **error)
{
    const RouteOptions *options = job->options;
    job->study.seed = DEFAULT_SEED;
    if (options->baseline) {
        if (!(job->baseline = baseline_load(options->baseline, job->study.topology, error)))
            return false;
        job->study.seed = count_at(job->baseline->verdict, "seed");
        const char *saved = text_at(job->baseline->verdict, "engine");
        if (options->engine_is_default && g_strcmp0(saved, options->engines[0]) != 0)
            g_ptr_array_add(job->warnings,
                            g_strdup_printf("%s was not saved with %s, the default engine; give "
                                            "the same --engine or --lfts again",
                                            options->baseline, options->engines[0]));
    }
    if (options->seed != NOT_GIVEN)
        job->study.seed = options->seed;
    return true;
}

static json_t *against_baseline(Job *job, const json_t *results)
{
    const Baseline *baseline = job->baseline;
    double tolerance = job->options->tolerance;
    g_autoptr(Moves) moves = routes_compare(baseline->routes, job->routes, job->study.topology);
    return json_pack("{so sf so so}", "file", json_text(baseline->path), "tolerance", tolerance,
                     "measures",
                     compare_measures(baseline->verdict, results, tolerance, job->warnings),
                     "moved", moves_json(&job->study, moves));
}

static void add_findings(Job *job, const Router *router, json_t *results)
{
    const RouteOptions *options = job->options;
    json_t *refusals = json_array();
    for (unsigned i = 0; i < job->routes->refusals->len; i++)
        json_array_append_new(refusals, json_text(job->routes->refusals->pdata[i]));
    json_object_set_new(results, "refusals", refusals);
    add_verdict(results, &job->study, job->routes);
    FailurePlan plan = {options->fail, options->samples, !options->quiet && isatty(STDERR_FILENO)};
    if (options->fail)
        json_object_set_new(
            results, "failures",
            study_failures(&job->study, router, job->routes, plan, count_at(results, "pairs")));
    if (job->baseline)
        json_object_set_new(results, "baseline", against_baseline(job, results));
}

static bool judge_router(Job *job, const Router *router, GError **error)
{
    g_autoptr(GError) cause = NULL;
    bool refused;
    routes_free(job->routes);
    job->routes = router_route(router, job->study.request, job->study.topology, job->warnings,
                               &refused, &cause);
    flush_warnings(job);
    if (!job->routes && !refused)
        return fail(error, "%s", cause->message);
    const char *subnet = job->subnets ? job->subnets->entries[job->subnet].name : NULL;
    bool is_one_of_many = judges_every_subnet(job);
    g_autofree char *source = g_strjoin(" in ", router->name, is_one_of_many ? subnet : NULL, NULL);
    json_t *results =
        json_pack("{si ss? so ss* so}", "version", 1, "engine",
                  job->routes ? job->routes->engine : NULL, "source", json_text(source), "subnet",
                  subnet, "fabric", fabric_json(is_one_of_many ? job->whole : job->study.topology));
    if (!job->routes)
        json_object_set_new(results, "refused", json_text(cause->message));
    else
        add_findings(job, router, results);
    add_checks(results);
    json_array_append_new(job->all, results);
    return true;
}

static bool judge_all(Job *job, GError **error)
{
    for (;;) {
        for (unsigned i = 0; i < job->routers->len; i++)
            if (!judge_router(job, job->routers->pdata[i], error))
                return false;
        if (job->subnet == job->last_subnet)
            return true;
        job->subnet++;
        if (!load_fabric(job, error))
            return false;
    }
}

static json_t *junit_suites(const Job *job)
{
    json_t *suites = json_array();
    for (size_t i = 0; i < json_array_size(job->all); i++) {
        json_t *results = json_array_get(job->all, i);
        g_autofree char *name =
            g_strjoin(" ", job->options->topology, text_at(results, "source"), NULL);
        json_array_append_new(suites, json_pack("{so sO}", "name", json_text(name), "checks",
                                                json_object_get(results, "checks")));
    }
    return suites;
}

static void dump_tables(Job *job, FILE *stream)
{
    if (job->routes->vl_count > 1)
        g_ptr_array_add(
            job->warnings,
            g_strdup_printf("these routes need %u VLs, and a dump has no place for their SLs",
                            job->routes->vl_count));
    table_file_write(job->routes, job->study.topology, stream);
}

static void write_output(Job *job, RouteOutput output, FILE *stream)
{
    json_t *first = json_array_get(job->all, 0);
    json_auto_t *json = NULL;
    switch (output) {
    case OUT_JSON:
        json = json_array_size(job->all) == 1
                   ? json_incref(first)
                   : json_pack("{si sO}", "version", 1, "engines", job->all);
        json_write(json, stream);
        break;
    case OUT_JUNIT:
        json = junit_suites(job);
        junit_write(json, stream);
        break;
    case OUT_HTML:
        report_write_route(job->options->topology, job->study.topology, job->names, job->all,
                           stream);
        break;
    case OUT_LFTS:
        dump_tables(job, stream);
        break;
    default:
        json = baseline_json(first, job->routes, job->study.topology);
        json_write(json, stream);
    }
}

static bool write_outputs(Job *job, GError **error)
{
    Outputs *outputs = &job->outputs;
    flush_warnings(job);
    if (!job->options->quiet && !outputs_take_standard_output(outputs))
        print_route_summary(screen_of(stdout), job->all);
    if (!job->routes) { /* so the earlier tables stay */
        g_clear_pointer(&outputs->of[OUT_LFTS], output_free);
        g_clear_pointer(&outputs->of[OUT_BASELINE], output_free);
    }
    for (RouteOutput output = 0; output < OUT_COUNT; output++)
        if (outputs->of[output])
            write_output(job, output, outputs_stream(outputs, output));
    return outputs_commit(outputs, error);
}

static GPtrArray *failed_checks(const json_t *all)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *results = json_array_get(all, i);
        const json_t *checks = json_object_get(results, "checks");
        g_autofree char *which = json_array_size(all) > 1
                                     ? g_strconcat(text_at(results, "source"), ": ", NULL)
                                     : g_strdup("");
        for (size_t j = 0; j < json_array_size(checks); j++) {
            const json_t *check = json_array_get(checks, j);
            if (!flag_at(check, "ok"))
                g_ptr_array_add(lines,
                                g_strdup_printf("failed: %s%s: %s", which, text_at(check, "name"),
                                                text_at(check, "detail")));
        }
    }
    return lines;
}

static ExitStatus report(const Job *job)
{
    g_autoptr(GPtrArray) lines = failed_checks(job->all);
    print_faults(screen_of(stderr), lines);
    return lines->len ? EXIT_CHECK_FAILED : EXIT_HELD;
}

ExitStatus cmd_route(char ***argv, GError **error)
{
    RouteOptions options;
    if (!route_options_parse(argv, &options, error))
        return EXIT_BAD_INPUT;
    g_auto(Job) job = {
        .options = &options,
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .routers = g_ptr_array_new_with_free_func((GDestroyNotify)router_free),
        .study.threads = options.threads,
        .roots = g_array_new(false, false, sizeof(uint64_t)),
        .all = json_array(),
    };
    bool done = load_routers(&job, error) && load_topology(&job, error) &&
                load_fabric(&job, error) && load_baseline(&job, error) &&
                outputs_open(&job.outputs, options.outputs, OUT_COUNT, error) &&
                judge_all(&job, error) && write_outputs(&job, error);
    flush_warnings(&job);
    return done ? report(&job) : EXIT_BAD_INPUT;
}
