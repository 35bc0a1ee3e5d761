#include "tests/tools/route/results.h"

#define TREE "fat-tree:k=4"
#define SUITE "scenarios/regression/"

static const char tree_baseline[] = SUITE "baselines/k4-ftree.json";

TEST(the_fat_tree_suite_holds_to_its_baselines)
{
    g_auto(Process) suite = RUN("scripts/route-suite", ibfab_path(), SUITE "suite.txt");
    ck_assert_msg(suite.status == 0 && !*suite.err, "%.600s%.1200s", suite.out, suite.err);
    assert_contains(suite.out, "ok     hosts-on-spines");
}

TEST(a_spoiled_table_fails_the_suite_and_is_named)
{
    g_free(spoiled_tables("leaf7", "h15", 2)); /* the port that it has */
    g_autofree char *suite = scratch_file("suite.txt", "mine " TREE " --lfts spoiled.lfts\r\n");
    g_auto(Process) saved = RUN("scripts/route-suite", "--save", ibfab_path(), suite);
    ck_assert_int_eq(saved.status, 0);
    g_free(spoiled_tables("leaf7", "h15", 1));
    g_auto(Process) checked = RUN("scripts/route-suite", ibfab_path(), suite);
    ck_assert_int_eq(checked.status, 1);
    assert_contains(checked.out, "FAILED mine");
    assert_contains(checked.err, "misdelivered pairs: 15, against 0");
    assert_contains(checked.err, "leaf7 sends LID 16 (h15:1) by port 1 to h14:1");
}

static char *saved_baseline(const char *topology, const char *option, const char *value)
{
    g_auto(Process) route = IBFAB("route", topology, option, value, "--save-baseline", "-");
    return scratch_file("baseline.json", route.out);
}

TEST(a_forgotten_engine_draws_a_warning_and_a_chosen_one_does_not)
{
    g_auto(Process) forgotten = IBFAB("route", TREE, "--baseline", tree_baseline);
    assert_contains(forgotten.err, "k4-ftree.json was not saved with minhop");
    g_auto(Process) chosen =
        IBFAB("route", TREE, "--engine", "minhop", "--baseline", tree_baseline);
    ck_assert_ptr_null(strstr(chosen.err, "was not saved with"));
    const char *minhop_baseline = SUITE "baselines/k4-minhop.json";
    g_auto(Process) same = IBFAB("route", TREE, "--baseline", minhop_baseline);
    ck_assert_ptr_null(strstr(same.err, "was not saved with"));
}

/* Both hosts of leaf0 now reach h15 by the other uplink: 16 routes, not 14, are 14.3% more. */
TEST(a_moved_route_is_shown_and_passes_only_within_the_tolerance)
{
    g_autofree char *baseline = saved_baseline(TREE, "--engine", "ftree");
    g_autofree char *tables = spoiled_tables("leaf0", "h15", 3);
    json_auto_t *strict = ROUTE(1, TREE, "--lfts", tables, "--baseline", baseline);
    assert_json(strict, "baseline.moved",
                "{'routes':2,'broken':0,'entries':1,'switches':1,'examples':[{'switch':'leaf0',"
                "'lid':16,'destination':'h15:1','from':4,'to':3,'routes':2}]}");
    assert_json(strict, "baseline.measures.8",
                "{'name':'max link load','before':14,'after':16,'ok':false}");
    /* The worst shift has gone from one flow to two. */
    json_auto_t *lax = ROUTE(0, TREE, "--lfts", tables, "--baseline", baseline, "--tolerance=100%");
    assert_json(lax, "baseline.measures.8.ok", "true");
}

/* Routes to h0 all come down from core0, so none asks core3 the way. */
TEST(a_changed_entry_that_no_route_uses_is_said_to_move_nothing)
{
    g_autofree char *baseline = saved_baseline(TREE, "--engine", "ftree");
    g_autofree char *tables = spoiled_tables("core3", "h0", 2);
    g_auto(Process) route = IBFAB("route", TREE, "--lfts", tables, "--baseline", baseline);
    assert_contains(route.out, "No route between adapters has moved, despite 1 changed entry");
}

TEST(a_clean_shift_is_not_claimed_for_flows_that_are_lost)
{
    g_autofree char *tables = spoiled_tables("leaf7", "h15", 1);
    g_auto(Process) route = IBFAB("route", TREE, "--lfts", tables);
    assert_contains(route.out, "no two delivered flows share a cable");
}

TEST(a_known_fault_passes_but_another_of_the_same_size_does_not)
{
    g_autofree char *tables = spoiled_tables("leaf7", "h15", 1);
    g_autofree char *baseline = saved_baseline(TREE, "--lfts", tables);
    json_auto_t *same = ROUTE(0, TREE, "--lfts", tables, "--baseline", baseline);
    assert_json(same, "misdelivered", "15");
    g_free(spoiled_tables("leaf0", "h0", 2));
    json_auto_t *other =
        ROUTE(1, TREE, "--lfts", tables, "--baseline", baseline, "--tolerance=50%");
    assert_json(other, "misdelivered", "15");
    assert_json(other, "baseline.moved.broken", "15");
}

TEST(a_host_that_has_gone_is_worse)
{
    g_autofree char *baseline = saved_baseline("star:hosts=4", "--engine", "minhop");
    json_auto_t *results = ROUTE(1, "star:hosts=3", "--baseline", baseline);
    assert_json(results, "baseline.measures.0",
                "{'name':'pairs','before':12,'after':6,'ok':false}");
}

static const char discovered[] = SHARED "opensm/fat-tree-k4.topo";

TEST_WITH(other_lids_and_another_order_of_discovery_give_the_same_baseline, discovered)
{
    g_auto(Process) generated = IBFAB("route", TREE, "--engine=ftree", "--save-baseline=-");
    g_auto(Process) dumped = IBFAB("route", discovered, "--engine=ftree", "--save-baseline=-");
    ck_assert_str_eq(generated.out, dumped.out);
}

/* Users keep these files, so version 1 must always read as it does here. */
static const char version_1[] =
    "\xEF\xBB\xBF{\"format\": \"ibfab-route-baseline\", \"version\": 1, \"verdict\": {\r\n"
    "\"engine\": \"exec:false\", \"pairs\": 12, \"unreachable\": 0, \"misdelivered\": 0,"
    "\"lost_to_switches\": 0, \"hops\": {\"max\": 2, \"mean\": 2.0}, \"max_link_load\": 0,"
    "\"worst_shift\": {\"flows\": 0}, \"bisection\": 1.0, \"seed\": 7, \"vls\": 1,"
    "\"credit_loop\": null}, \"destinations\": [\"0x100001\", \"0x100003\", \"0x100005\","
    "\"0x100007\", \"0x200000\"], \"tables\": {\"0x0000000000200000\": [\"1 -x3\", \"0\"]}}";

TEST(a_version_1_file_is_read_and_never_chooses_the_engine)
{
    g_autofree char *baseline = scratch_file("baseline.json", version_1);
    json_auto_t *results = ROUTE(0, "star:hosts=4", "--baseline", baseline);
    assert_json(results, "engine", "'minhop'");
    assert_json(results, "seed", "7");
    assert_json(results, "baseline.moved.entries", "3");
    assert_json(results, "baseline.moved.routes", "9");
}

static const char *const damages[][3] = {
    {"\"version\": 1", "\"version\": 2", "'version' is not the integer 1"},
    {"\"format\"", "\"other\"", "not a baseline"},
    {"\"mean\": 2.0", "\"mean\": \"2\"", "no valid 'hops.mean'"},
    {"-x3", "-x4", "not one port for each destination"},
    {"-x3", "-x2", "not one port for each destination"},
    {"-x3", "256x3", "not one port for each destination"},
    {"0x100003", "h1", "'h1' is no GUID"},
    {"0x0000000000200000", "0x0000000000200001", "another fabric's"},
    {"]}}", "", "baseline.json:2: not a baseline"},
};

TEST_ROWS(a_damaged_baseline_is_refused, G_N_ELEMENTS(damages))
{
    g_autoptr(GString) text = g_string_new(version_1);
    g_string_replace(text, damages[_i][0], damages[_i][1], 1);
    g_autofree char *baseline = scratch_file("baseline.json", text->str);
    g_auto(Process) route = IBFAB("route", "star:hosts=4", "--baseline", baseline);
    ck_assert_int_eq(route.status, 2);
    assert_contains(route.err, damages[_i][2]);
}

TEST(failures_are_held_to_the_baseline_only_if_it_had_the_same_study)
{
    g_autofree char *tables = spoiled_tables("leaf7", "h15", 2);
    g_auto(Process) fixed =
        IBFAB("route", TREE, "--lfts", tables, "--fail=1", "--baseline", tree_baseline);
    ck_assert_int_eq(fixed.status, 1);
    assert_contains(fixed.err, "failed: failures that lose pairs: 44, against 0");
    g_auto(Process) plain = IBFAB("route", TREE, "--lfts", tables, "--baseline", tree_baseline);
    ck_assert_int_eq(plain.status, 0);
    assert_contains(plain.err, "not compared: that takes --fail 1");
}
