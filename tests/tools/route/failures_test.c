#include "tests/tools/route/results.h"

#define TREE "fat-tree:k=4"

/* A leaf takes 2 of 16 hosts with it: 240 - 14 * 13 pairs. So do 8 leaves and 16 host cables. */
TEST(an_engine_loses_only_the_pairs_that_are_cut_off)
{
    json_auto_t *results = ROUTE(0, TREE, "--engine", "ftree", "--fail", "1");
    assert_json(results, "failures.tried", "68");
    assert_json(results, "failures.sampled", "false");
    assert_json(results, "failures.with", "{'refused':0,'lost':0,'credit_loop':0,'cut_off':24}");
    assert_json(results, "failures.cases.0.failed", "[{'switch':'leaf0'}]");
    assert_json(results, "failures.cases.0.cut_off", "58");
}

/* 14 routes cross a leaf's uplink each way, and 12 a spine's. */
TEST(imported_tables_stay_as_they_are_and_lose_the_routes_of_a_cable)
{
    g_autofree char *dump = scratch_path("dump");
    json_decref(ROUTE(0, TREE, "--engine", "ftree", "--dump-lfts", dump));
    json_auto_t *results = ROUTE(0, TREE, "--lfts", dump, "--fail", "1");
    unsigned cables_losing[29] = {0};
    json_t *cases = value_at(results, "failures.cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (json_object_get(value_at(json_array_get(cases, i), "failed.0"), "cable"))
            cables_losing[MIN(json_integer_value(value_at(json_array_get(cases, i), "lost")),
                              28)]++;
    ck_assert_uint_eq(cables_losing[0], 16);
    ck_assert_uint_eq(cables_losing[24], 16);
    ck_assert_uint_eq(cables_losing[28], 16);
}

TEST(a_split_fabric_is_cut_off_not_lost)
{
    json_auto_t *results = ROUTE(0, "topologies/dumbbell.net", "--fail", "1");
    assert_json(results, "failures.worst.lost", "0");
    assert_json(results, "failures.cases.2.failed", "[{'cable':['left:8','right:8']}]");
    assert_json(results, "failures.cases.2.cut_off", "8");
}

/* Two cables across a ring of five spare minhop its credit loop. */
TEST(a_failure_that_brings_a_credit_loop_fails_the_study)
{
    static const char fabric[] =
        "graph { node [type=switch]; a -- b -- c -- d -- e -- a; a -- c; a -- d;"
        "node [type=hca]; v -- a; w -- b; x -- c; y -- d; z -- e }";
    json_auto_t *results = ROUTE(1, fabric, "--fail", "2");
    assert_json(results, "credit_loop", "null");
    assert_json(results, "failures.cases.0.credit_loop", "true");
}

TEST(samples_follow_the_seed)
{
    json_auto_t *first = ROUTE(0, TREE, "--engine=updn", "--fail=2", "--samples=9");
    json_auto_t *again = ROUTE(0, TREE, "--engine=updn", "--fail=2", "--samples=9");
    json_auto_t *other = ROUTE(0, TREE, "--engine=updn", "--fail=2", "--samples=9", "--seed=2");
    assert_json(first, "failures.tried", "9");
    assert_json(first, "failures.sampled", "true");
    ck_assert(json_equal(first, again));
    ck_assert(!json_equal(value_at(first, "failures"), value_at(other, "failures")));
}
