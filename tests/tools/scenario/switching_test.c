#include "tests/support/run.h"

static const struct {
    const char *text, *error;
} mistakes[] = {
    {"adaptive_routing: true", ":2: expected keys with values here, such as 'mode: ...'"},
    {"adaptive_routing: {mode: flowlets}", "flowlet"},
    {"adaptive_routing: {sls: [0, 16]}", ":2: sls: '16' is not an SL"},
    {"adaptive_routing: {sls: 3-2}", ":2: sls: '3-2' is not an SL"},
    {"adaptive_routing: {sls: -1}", ":2: sls: '-1' is not an SL"},
    {"adaptive_routing: {sls: []}", ":2: 'sls' names no SL"},
    {"switches: {threshold: 15}", "it belongs under 'congestion_control'"},
    {"congestion_control: {threshold: 16}", ":2: threshold"},
    {"congestion_control: {control_map: 0xffff}", ":2: control_map: '0xffff' is not an SL"},
    {"congestion_control:\n  cct: ['0:0', '4:1']", ":3: cct: '4:1' is not a shift from 0 to 3"},
    {"congestion_control:\n  cct: '0:16384'", ":3: cct: '0:16384' is not a shift"},
    {"congestion_control:\n  cct: [5]", ":3: cct: '5' is not a shift"},
    {"congestion_control:\n  cct: []", ":3: cct: the table is empty"},
    {"congestion_control:\n  cct: '0:0,0:1'\n  ccti_limit: 2", ":4: ccti_limit is 2, but the last"},
    {"congestion_control:\n  ccti_limit: 2\n  ccti_min: 3", ":4: ccti_min is 3, above"},
};

TEST_ROWS(a_mistake_is_refused_with_its_line, G_N_ELEMENTS(mistakes))
{
    g_autofree char *text = g_strconcat("topology: pair\n", mistakes[_i].text, NULL);
    g_autofree char *path = scratch_file("bad.yaml", text);
    g_auto(Process) run = IBFAB("run", path);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[_i].error);
}

static const char *const lists[] = {"[0, 2-3]", "'0,2,3,'", "[SL0, sl2 - SL3]"};

TEST_ROWS(a_list_of_sls_may_be_typed_in_several_ways, G_N_ELEMENTS(lists))
{
    g_auto(Run) run = run_scenario("topology: pair\nadaptive_routing: {sls: %s}", lists[_i]);
    ck_assert_uint_eq(run.scenario->switches.adaptive.sls, 0xD);
}

TEST(the_standards_own_spelling_of_the_keys_is_read)
{
    g_auto(Run) run = run_scenario("topology: pair\ncongestion_control: {Threshold: 15, "
                                   "Marking_Rate: 3, CCTI_Timer: 150, CCT: '0:0, 0:1, 2:9'}");
    const CcConfig *config = &run.scenario->switches.cc;
    ck_assert_int_eq(config->threshold, 15);
    ck_assert_int_eq(config->marking_rate, 3);
    ck_assert_int_eq(config->ccti_timer, 150);
    ck_assert_int_eq(config->ccti_limit, 2);
}

TEST(without_their_sections_the_results_say_nothing_of_either)
{
    g_auto(Run) run = run_scenario("topology: star:hosts=2\ntraffic: {from: h0, to: h1}");
    ck_assert_ptr_null(json_object_get(run.results, "adaptive_routing"));
    ck_assert_ptr_null(json_object_get(run.results, "congestion_control"));
}

static const char *const random_switches[] = {
    "adaptive_routing: {}", "congestion_control: {threshold: 15, marking_rate: 3}"};

/* Nothing but the switches draws from the seed here. */
TEST_ROWS(a_seed_reaches_the_switches_however_it_is_given, G_N_ELEMENTS(random_switches))
{
    g_autofree char *scenario =
        g_strconcat("topology: leaf-spine:leaves=3,spines=3,hosts=2\ntraffic:\n"
                    "- {name: a, from: h0, to: h4, size: 256KiB}\n"
                    "- {name: b, from: h2, to: h4, size: 256KiB}\n",
                    random_switches[_i], NULL);
    g_autofree char *path = scratch_file("s.yaml", scenario);
    g_auto(Process) own = IBFAB("run", path, "--json", "-");
    g_auto(Process) by_key = IBFAB("run", path, "--json", "-", "--set", "seed=5");
    g_auto(Process) by_flag = IBFAB("run", path, "--json", "-", "--seed", "5");
    ck_assert_int_eq(by_key.status, 0);
    ck_assert(!g_str_equal(by_key.out, own.out));
    ck_assert(g_str_equal(by_flag.out, by_key.out));
}
