#include "tests/tools/route/results.h"

static void assert_same_on_any_threads(const char *topology, const char *first, const char *second,
                                       const char *part)
{
    g_auto(Process) one = IBFAB("route", topology, first, second, "--json=-");
    assert_contains(one.out, part);
    static const char *const counts[] = {"--threads=2", "--threads=7"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_auto(Process) many = IBFAB("route", topology, first, second, "--json=-", counts[i]);
        ck_assert_int_eq(many.status, one.status);
        ck_assert_msg(g_str_equal(many.out, one.out), "%s changes the results", counts[i]);
        ck_assert_str_eq(many.err, one.err);
    }
}

static const struct {
    const char *topology, *first, *second, *part;
} studies[] = {
    {"fat-tree:k=4", "--engine=ftree", "--fail=1", "\"tried\": 68"},
    {"fat-tree:k=4", "--lmc=2", "--fail=2", "\"sampled\": true"},
    {"ring:switches=7", "--engine=minhop", "--fail=1", "\"credit_loop\": ["},
    {"ring:switches=7", "--engine=dfsssp", "--seed=5", "\"vls\": 2"},
    {"pair", "--engine=minhop", "--fail=1", "\"pairs\": 2"},
};

TEST_ROWS(a_study_is_the_same_bytes_on_any_number_of_threads, G_N_ELEMENTS(studies))
{
    assert_same_on_any_threads(studies[_i].topology, studies[_i].first, studies[_i].second,
                               studies[_i].part);
}

/* With ports 1 and 4 swapped, routes loop and go astray in more entries than are listed. */
TEST(the_worst_faults_are_the_same_on_any_number_of_threads)
{
    g_auto(Process) dump = IBFAB("route", "fat-tree:k=6", "--dump-lfts=-");
    g_autoptr(GString) tables = g_string_new(dump.out);
    g_string_replace(tables, " 001 ", " one ", 0);
    g_string_replace(tables, " 004 ", " 001 ", 0);
    g_string_replace(tables, " one ", " 004 ", 0);
    g_autofree char *path = scratch_file("tables", tables->str);
    json_auto_t *results = ROUTE(1, "fat-tree:k=6", "--lfts", path);
    ck_assert_int_gt(json_integer_value(value_at(results, "fault_count")), 100);
    assert_same_on_any_threads("fat-tree:k=6", "--lfts", path, "forwarding loop");
}

/* The router fails if it finds the folder that another one holds. */
TEST(a_users_router_never_runs_beside_itself)
{
    g_autofree char *lock = scratch_path("lock");
    g_autofree char *engine =
        g_strdup_printf("exec:mkdir '%s' && '%s' route /dev/stdin --dump-lfts - && rmdir '%s'",
                        lock, ibfab_path(), lock);
    json_auto_t *results =
        ROUTE(0, "ring:switches=3", "--engine", engine, "--fail=1", "--threads=4");
    assert_json(results, "failures.with.refused", "0");
}
