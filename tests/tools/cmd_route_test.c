#include "tests/tools/route/results.h"

#define OPENSM SHARED "opensm/"
#define TREE "fat-tree:k=4"

/* A host has 1 partner 2 cables away, 2 at 4 and 12 at 6. The 2 hosts of a leaf send 28 routes up
 * 2 cables, and the 4 of a pod send 48 up 4. */
TEST(a_full_tree_has_the_figures_that_arithmetic_gives)
{
    json_auto_t *results = ROUTE(0, TREE, "--engine", "ftree");
    static const char *const expected[][2] = {
        {"version", "1"},
        {"engine", "'ftree'"},
        {"pairs", "240"},
        {"unreachable", "0"},
        {"misdelivered", "0"},
        {"hops", "{'max':6,'mean':5.47}"},
        {"max_link_load", "14"},
        {"vls", "1"},
        {"credit_loop", "null"},
        {"worst_shift.flows", "1"},
        {"link_load.core0:1", "12"},
        {"tiers.0.direction", "'up'"},
        {"tiers.0.min", "14"},
        {"tiers.3.tier", "3"},
        {"tiers.3.ports", "16"},
        {"tiers.3.mean", "12.0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_json(results, expected[i][0], expected[i][1]);
}

static const struct {
    const char *arguments[7];
    int status;
    const char *out, *err;
} endings[] = {
    {{"pair", "--fail", "1"}, 0, "all 2 pairs", ""},
    {{"star:hosts=1"}, 0, "all 0 pairs", ""},
    {{"ring"}, 1, "on VL0, sw", "failed: credit loop"},
    {{"ring", "--engine", "ftree"}, 1, "refused", "switch 'sw0'"},
    {{"ring", "--engine", "ftree,updn"}, 0, "updn, as a fallback: ftree needs a fat tree", ""},
    {{"ring", "--engine", "dfsssp"}, 0, "none, on 2 VLs", ""},
    {{"ring", "--engine", "dfsssp", "--vls", "1"}, 1, "refused", "dfsssp"},
    {{"ring", "--engine", "updn", "--engine", "ftree"}, 1, "REFUSED", "failed: ftree: routing"},
    {{TREE, "--lmc", "2"}, 0, "with all 4 LIDs", ""},
    {{TREE, "--engine", "updn", "--roots", "core[0-1],core2\n0x200013"}, 0, "all 240", ""},
    {{TREE, "--roots", "h0"}, 2, "", "--roots: 'h0' is no switch"},
    {{TREE, "--engine", "ftre"}, 2, "", "did you mean 'ftree'"},
    {{TREE, "--lfts", "Makefile"}, 2, "", "Makefile:1: no forwarding tables here"},
    {{TREE, "--baseline", "Makefile"}, 2, "", "Makefile:1: not a baseline"},
    {{TREE, "--lmc", "8"}, 2, "", "--lmc"},
    {{TREE, "--fail", "69"}, 2, "", "cables and switches number only 68"},
    {{TREE, "--samples", "5"}, 2, "", "--samples needs --fail"},
    {{TREE, "--baseline", "b", "--tolerance", "5"}, 2, "", "as in 5%"},
    {{TREE, "--json", "-", "--junit", "-"}, 2, "", "only one of --json and --junit"},
    {{TREE, "--lfts", "absent", "--dump-lfts", "./absent"}, 2, "", "would be overwritten"},
    {{TREE, "--engine=sssp", "--engine=dor", "--dump-lfts", "-"}, 2, "", "one set of tables"},
    {{TREE, "--engine", "exec:echo no roots >&2; exit 3"}, 1, "refused", "failed with status 3"},
    {{TREE, "--engine", "exec:kill $$"}, 1, "refused", "ended by a signal"},
    {{TREE, "--engine", "exec:./no-such-router"}, 2, "", "cannot find the command"},
    {{TREE, "--engine", "exec:true"}, 2, "", "exec:true:1: no forwarding tables"},
    {{"fat-tree:k=16", "--engine", "exec:cat"}, 2, "", "no forwarding tables"},
    {{TREE, "--engine", "exec:yes"}, 2, "", "adds no entry to a table: the limit is 64 MiB"},
    {{TREE, "--engine", "exec:yes ''"}, 2, "", "adds no entry to a table: the limit is 64 MiB"},
};

TEST_ROWS(the_exit_status_and_both_streams_tell_the_outcome, G_N_ELEMENTS(endings))
{
    const char *argv[2 + G_N_ELEMENTS(endings->arguments)] = {ibfab_path(), "route"};
    memcpy(argv + 2, endings[_i].arguments, sizeof endings->arguments);
    g_auto(Process) route = run_program(argv);
    ck_assert_msg(route.status == endings[_i].status, "exit %d: %s", route.status, route.err);
    assert_contains(route.out, endings[_i].out);
    assert_contains(route.err, endings[_i].err);
}

TEST(repeated_engines_stand_side_by_side)
{
    json_auto_t *results =
        ROUTE(1, "ring", "--engine=minhop", "--engine=ftree,updn", "--engine=ftree");
    assert_json(results, "engines.0.credit_loop.4.vl", "0");
    assert_json(results, "engines.1.engine", "'updn'");
    assert_json(results, "engines.1.ok", "true");
    assert_json(results, "engines.2.engine", "null");
}

TEST(a_command_routes_the_fabric_that_it_is_given)
{
    g_autofree char *program = g_shell_quote(ibfab_path());
    g_autofree char *engine =
        g_strdup_printf("exec:%s route /dev/stdin --engine ftree --dump-lfts -", program);
    json_auto_t *results = ROUTE(0, "fat-tree:k=8", "--engine", engine, "--fail=1", "--samples=3");
    assert_json(results, "engine", "'exec'");
    assert_json(results, "max_link_load", "124");
    assert_json(results, "failures.with.lost", "0");
}

TEST(a_dump_with_an_lmc_reads_back_with_the_same_verdict)
{
    g_autofree char *dump = scratch_path("dump");
    json_auto_t *routed = ROUTE(0, TREE, "--lmc", "2", "--dump-lfts", dump);
    json_auto_t *loaded = ROUTE(0, TREE, "--lfts", dump);
    assert_json(loaded, "lmc", "2");
    for (const char *const *key = (const char *[]){"engine", "source", "checks", NULL}; *key; key++)
        json_object_set(loaded, *key, json_object_get(routed, *key));
    ck_assert(json_equal(routed, loaded));
}

TEST(a_refusal_leaves_earlier_tables_whole)
{
    g_autofree char *dump = scratch_file("dump", "earlier");
    json_decref(ROUTE(1, "ring", "--engine", "ftree", "--dump-lfts", dump));
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(dump, &text, NULL, NULL));
    ck_assert_str_eq(text, "earlier");
}

TEST_WITH(the_verdict_names_the_switch_and_lid_of_each_spoiled_entry, OPENSM)
{
    g_auto(Process) route =
        IBFAB("route", OPENSM "fat-tree-k4.topo", "--lfts", OPENSM "fat-tree-k4.spoiled.lfts");
    ck_assert_int_eq(route.status, 1);
    assert_contains(route.out, "15 unreachable, 15 misdelivered");
    assert_contains(route.out,
                    "leaf0 sends LID 1 (h0:1) round a forwarding loop: leaf0:3 > spine0:1");
    assert_contains(route.out, "leaf7 sends LID 36 (h15:1) by port 1 to h14:1");
}

static const char checker_path[] = SHARED "tools/check_routes.py";

static const char *const checked[][2] = {
    {"fat-tree:k=6", "ftree"},
    {"ring:switches=5", "minhop"},
    {OPENSM "torus4x4.topo", "updn"},
    {OPENSM "fat-tree-k8-cut3.topo", "sssp"},
    {SHARED "fabrics/ufm-lab-mixed.topo", "dnup"},
    {SHARED "fabrics/topograph-ndr.topo", "ftree"},
};

TEST_ROWS_WITH(an_independent_checker_agrees_on_our_dumps, G_N_ELEMENTS(checked), checker_path)
{
    g_autofree char *topology = scratch_path("topology");
    g_autofree char *dump = scratch_path("dump");
    g_auto(Process) topo = IBFAB("topo", checked[_i][0], "--to", "ibnetdiscover", "-o", topology);
    ck_assert_int_eq(topo.status, 0);
    g_auto(Process) route =
        IBFAB("route", checked[_i][0], "--engine", checked[_i][1], "--dump-lfts", dump, "--json=-");
    json_auto_t *ours = json_loads(route.out, 0, NULL);
    json_auto_t *theirs =
        results_of(route.status, (const char *[]){"python3", checker_path, topology, dump, NULL});
    json_object_set_new(ours, "credit_loop",
                        json_boolean(json_is_array(value_at(ours, "credit_loop"))));
    const char *key;
    json_t *value;
    json_object_foreach(theirs, key, value)
        ck_assert_msg(json_equal(value, value_at(ours, key)), "%s differs", key);
}

static bool is_on(const json_t *cycle, const json_t *lane)
{
    for (size_t i = 0; i < json_array_size(cycle); i++)
        if (json_equal(json_array_get(cycle, i), lane))
            return true;
    return false;
}

/* The ring has a loop each way round. Both the search and a shift by 2 take the rising one. */
TEST(traffic_deadlocks_on_the_credit_loop_that_route_names)
{
    json_auto_t *verdict = ROUTE(1, "ring:switches=5");
    json_t *loop = value_at(verdict, "credit_loop");
    ck_assert_uint_eq(json_array_size(loop), 5);
    json_auto_t *run =
        results_of(0, (const char *[]){ibfab_path(), "run", "scenarios/examples/ring-deadlock.yaml",
                                       "--json=-", NULL});
    json_t *cycle = value_at(run, "deadlock.cycle");
    for (size_t i = 0; i < 5; i++)
        ck_assert(is_on(loop, json_array_get(cycle, i)));
}

TEST(half_filled_leaves_load_no_cable_more_than_the_full_tree_does)
{
    json_auto_t *full = ROUTE(0, "leaf-spine:leaves=4,spines=4,hosts=4", "--engine", "ftree");
    json_auto_t *half = ROUTE(0, "topologies/fat-trees/half-filled.dot", "--engine", "ftree");
    assert_json(full, "max_link_load", "12");
    ck_assert_int_le(json_integer_value(value_at(half, "max_link_load")), 12);
}

TEST(each_parallel_cable_carries_one_destination_each_way)
{
    static const char fabric[] =
        "graph { node [type=switch]; l; r; node [type=hca]; {a b c d} -- l; {e f g h} -- r;"
        "l -- r; l -- r; l -- r; l -- r }";
    json_auto_t *results = ROUTE(0, fabric);
    assert_json(results, "tiers.0.ports", "8");
    assert_json(results, "tiers.0.min", "4");
    assert_json(results, "tiers.0.max", "4");
}

/* Multiplying by an odd number permutes the low bits of the GUIDs. */
static gboolean scramble_guid(const GMatchInfo *match, GString *text, void *data G_GNUC_UNUSED)
{
    g_autofree char *digits = g_match_info_fetch(match, 0);
    unsigned guid = g_ascii_strtoull(digits, NULL, 16);
    g_string_append_printf(text, "%06x", 0x400000 | (guid * 0x9E3779B1U & 0x3FFFFF));
    return false;
}

TEST_ROWS(guids_do_not_set_the_balance, 2)
{
    const char *engine = _i ? "ftree" : "sssp";
    g_auto(Process) topo = IBFAB("topo", "fat-tree:k=8", "--to", "ibnetdiscover");
    g_autoptr(GRegex) guid = g_regex_new("[12]00[0-9a-f]{3}\\b", 0, 0, NULL);
    g_autofree char *text =
        g_regex_replace_eval(guid, topo.out, -1, 0, 0, scramble_guid, NULL, NULL);
    ck_assert(!g_str_equal(text, topo.out));
    g_autofree char *path = scratch_file("shuffled.topo", text);
    json_auto_t *plain = ROUTE(0, "fat-tree:k=8", "--engine", engine);
    json_auto_t *shuffled = ROUTE(0, path, "--engine", engine);
    ck_assert(json_equal(value_at(plain, "max_link_load"), value_at(shuffled, "max_link_load")));
}
