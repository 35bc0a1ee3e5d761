#include "tests/support/test.h"
#include "tools/run/verdict.h"

#define LOOP "{\"cycle\": []}"

static const struct {
    const char *status, *deadlock, *assignment, *fault;
} runs[] = {
    {"done", "null", NULL, NULL},
    {"failed", "null", NULL, "'a' failed: out of retries"},
    {"failed", "null", "until=1s", "'a' failed"},
    {"failed", "null", "expect=flows.a.status == 'failed'", NULL},
    {"failed", "null", "expect=flows.a.error != null", "'a' failed"},
    {"unfinished", "null", NULL, "'a' cannot finish: stuck"},
    {"unfinished", "null", "until=1s", NULL},
    {"unfinished", LOOP, "until=1s", "deadlock: stuck"},
    {"unfinished", LOOP, "expect=deadlock != null", NULL},
    {"failed", LOOP, "expect=deadlock != null", "'a' failed"},
};

TEST_ROWS(a_trouble_fails_the_run_unless_a_line_names_it, G_N_ELEMENTS(runs))
{
    g_autofree char *path =
        scratch_file("s.yaml", "topology: pair\ntraffic: {name: a, pattern: shift}");
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Scenario) scenario =
        scenario_load(path, (const char *[]){runs[_i].assignment, NULL}, warnings, NULL);
    json_auto_t *results =
        json_pack("{s:{s:{s:s, s:s}}, s:{s:s}, s:o}", "flows", "a", "status", runs[_i].status,
                  "error", "out of retries", "end", "cause", "stuck", "deadlock",
                  json_loads(runs[_i].deadlock, JSON_DECODE_ANY, NULL));
    ck_assert(add_expectation_rows(scenario, results, NULL));
    g_autoptr(GPtrArray) faults = run_faults(scenario, results);
    ck_assert_uint_eq(faults->len, runs[_i].fault != NULL);
    if (runs[_i].fault)
        assert_contains((char *)faults->pdata[0], runs[_i].fault);
}
