#include "tools/route/failures.h"

#include <stdatomic.h>

#include "models/routing/verdict.h"
#include "models/routing/verdict_failures.h"
#include "sim/crew.h"
#include "tools/output/json.h"
#include "tools/output/status_line.h"

/* By default, a study fills at most this many table entries. */
#define ENTRY_BUDGET 1e9
enum { FEWEST_SAMPLES = 10, MOST_SINGLE_SAMPLES = 5000, MOST_MULTIPLE_SAMPLES = 200 };

/* What ranks a case, the gravest first. Each is a count, or a flag. */
static const char *const damage_keys[] = {"refused", "lost",          "credit_loop",
                                          "cut_off", "max_link_load", "max_hops"};

json_int_t damage_at(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);
    return json_integer_value(value) + (json_is_true(value) || json_is_string(value));
}

static int compare_damage(const json_t *a, const json_t *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(damage_keys); i++) {
        json_int_t left = damage_at(a, damage_keys[i]), right = damage_at(b, damage_keys[i]);
        if (left != right)
            return left > right ? -1 : 1;
    }
    return 0;
}

bool same_damage(const json_t *a, const json_t *b)
{
    return compare_damage(a, b) == 0;
}

static int compare_cases(const void *a, const void *b)
{
    return compare_damage(*(json_t *const *)a, *(json_t *const *)b);
}

static json_t *parts_json(const RouteStudy *study, const GArray *failed)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < failed->len; i++) {
        Part part = g_array_index(failed, Part, i);
        PortRef peer = topology_port(study->topology, part)->peer;
        json_t *name = port_json(study->names, part);
        json_array_append_new(
            list, part.port ? json_pack("{s[oo]}", "cable", name, port_json(study->names, peer))
                            : json_pack("{so}", "switch", name));
    }
    return list;
}

static Routes *reroute(const RouteStudy *study, const Router *router, const Routes *intact,
                       Topology *damaged, GError **error)
{
    RoutingRequest request = study->request;
    if (router->file || !damaged->cable_count) {
        request.imported = intact;
        request.imported_for = study->topology;
        return routes_serve(&request, damaged, error);
    }
    /* The run on the whole fabric has shown the warnings. */
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    bool refused;
    return router_route(router, request, damaged, warnings, &refused, error);
}

static json_t *judge_case(const RouteStudy *study, const Router *router, const Routes *intact,
                          const GArray *failed, json_int_t pairs)
{
    g_autoptr(Topology) damaged = topology_without(study->topology, failed);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Routes) routes = reroute(study, router, intact, damaged, &refusal);
    if (!routes)
        return json_pack("{so so}", "failed", parts_json(study, failed), "refused",
                         json_text(refusal->message));
    g_autoptr(Verdict) verdict = routes_judge(routes, damaged);
    return json_pack("{so ss sI sI sb sI si}", "failed", parts_json(study, failed), "engine",
                     routes->engine, "lost",
                     (json_int_t)(verdict->unreachable + verdict->misdelivered - verdict->cut_off),
                     "cut_off", pairs - (json_int_t)(verdict->pairs - verdict->cut_off),
                     "credit_loop", verdict->credit_loop->len > 0, "max_link_load",
                     (json_int_t)verdict->max_link_load, "max_hops", verdict->max_hops);
}

static unsigned default_samples(const Routes *intact, unsigned size)
{
    double entries = 1;
    for (uint32_t node = 0; node < intact->node_count; node++)
        entries += intact->tables[node] ? intact->top_lid : 0;
    return CLAMP(ENTRY_BUDGET / entries, FEWEST_SAMPLES,
                 size == 1 ? MOST_SINGLE_SAMPLES : MOST_MULTIPLE_SAMPLES);
}

/* For each kind of damage: in how many cases it was done, or the most that was. */
static json_t *over_cases(const GPtrArray *cases, const char *const *keys, bool count)
{
    json_t *totals = json_object();
    for (; *keys; keys++) {
        json_int_t total = 0;
        for (unsigned i = 0; i < cases->len; i++) {
            json_int_t damage = damage_at(cases->pdata[i], *keys);
            total = count ? total + (damage > 0) : MAX(total, damage);
        }
        json_object_set_new(totals, *keys, json_integer(total));
    }
    return totals;
}

/* The cases, which threads take one at a time. */
typedef struct {
    const RouteStudy *study;
    const Router *router;
    const Routes *intact;
    json_int_t pairs;
    const GPtrArray *failures;
    GPtrArray *cases; /* one for each failure */
    atomic_uint taken;
    bool shows_progress;
    StatusLine progress;
} Docket;

static void judge_cases(void *context, unsigned member)
{
    Docket *docket = context;
    for (unsigned i; (i = atomic_fetch_add(&docket->taken, 1)) < docket->cases->len;) {
        docket->cases->pdata[i] = judge_case(docket->study, docket->router, docket->intact,
                                             docket->failures->pdata[i], docket->pairs);
        if (member == 0 && docket->shows_progress)
            status_line_count(&docket->progress, "Failure", i + 1, docket->cases->len);
    }
}

json_t *study_failures(const RouteStudy *study, const Router *router, const Routes *intact,
                       FailurePlan plan, json_int_t pairs)
{
    g_autoptr(GArray) parts = fabric_parts(study->topology);
    unsigned limit = plan.samples ? plan.samples : default_samples(intact, plan.size);
    g_autoptr(GPtrArray) failures = choose_failures(parts, plan.size, limit, study->seed);
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_set_size(cases, (int)failures->len);
    Docket docket = {study,
                     router,
                     intact,
                     pairs,
                     failures,
                     cases,
                     .shows_progress = plan.show_progress,
                     .progress = status_line_start()};
    /* A user's command may not bear running beside itself. */
    g_autoptr(Crew) crew = crew_new(router->command ? 1 : study->threads);
    crew_run(crew, judge_cases, &docket);
    status_line_erase(&docket.progress);
    g_ptr_array_sort(cases, compare_cases);
    json_t *ranking = json_array();
    for (unsigned i = 0; i < cases->len; i++)
        json_array_append_new(ranking, cases->pdata[i]);
    return json_pack(
        "{si si si sb sb so so so}", "size", plan.size, "parts", parts->len, "tried", cases->len,
        "sampled", cases->len < count_sets(parts->len, plan.size), "rerouted", !router->file,
        "with",
        over_cases(cases, (const char *[]){"refused", "lost", "credit_loop", "cut_off", NULL},
                   true),
        "worst",
        over_cases(cases, (const char *[]){"lost", "cut_off", "max_link_load", "max_hops", NULL},
                   false),
        "cases", ranking);
}
