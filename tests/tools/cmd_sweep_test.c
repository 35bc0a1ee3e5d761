#include <jansson.h>
#include <math.h>

#include "tests/support/test.h"

#define PERMUTATION                                                                                \
    "topology: leaf-spine:leaves=3,spines=1,hosts=2\n"                                             \
    "traffic: [{name: p, pattern: permutation, size: 16KiB}]\n"
#define GRID "ibfab sweep s.yaml --vary links.speed=EDR,HDR --seeds 3 "
#define OUTPUTS(name)                                                                              \
    "--csv " name ".csv --means " name ".means --json " name ".json --svg " name ".svg "
#define SAME_OUTPUTS "for kind in csv means json svg; do cmp a.$kind b.$kind; done; "

/* Runs a script in the test's folder, where s.yaml is the scenario. Its first failure ends it. */
static Process run_script(const char *scenario, const char *script)
{
    g_autofree char *path = scratch_file("s.yaml", scenario);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *whole = g_strconcat(
        "cd \"$0\"; mkdir -p bin; ln -sf \"$1\" bin/ibfab; PATH=$0/bin:$PATH; ", script, NULL);
    return RUN("bash", "-ec", whole, folder, program);
}

#define assert_status(process, wanted)                                                             \
    ck_assert_msg((process).status == (wanted), "exit %d: %.600s %.1500s", (process).status,       \
                  (process).out, (process).err)

static json_t *read_json(const char *name)
{
    g_autofree char *path = scratch_path(name);
    json_t *json = json_load_file(path, 0, NULL);
    ck_assert_ptr_nonnull(json);
    return json;
}

TEST(a_point_has_the_figures_of_run_and_their_mean_with_its_interval)
{
    g_auto(Process) script =
        run_script(PERMUTATION, GRID
                   "--set links.mtu=1024 --json a.json; for seed in 1 2 3; do ibfab run s.yaml "
                   "--set links.mtu=1024 --set links.speed=HDR --seed $seed --json $seed; done");
    assert_status(script, 0);
    json_auto_t *outcome = read_json("a.json");
    json_t *runs;
    double mean, low, high, sum = 0, squares = 0;
    ck_assert_int_eq(json_unpack(json_array_get(json_object_get(outcome, "points"), 1),
                                 "{so s{s{sF sF sF}}}", "runs", &runs, "means", "flows.p.gbps",
                                 "mean", &mean, "low", &low, "high", &high),
                     0);
    for (int i = 0; i < 3; i++) {
        json_auto_t *alone = read_json((char[]){(char)('1' + i), '\0'});
        double expected = -1, swept = -2;
        json_unpack(alone, "{s{s{sF}}}", "flows", "p", "gbps", &expected);
        json_unpack(json_array_get(runs, i), "{s{sF}}", "values", "flows.p.gbps", &swept);
        ck_assert_double_eq(swept, expected);
        sum += expected;
        squares += expected * expected;
    }
    double margin = 4.303 * sqrt((squares - sum * sum / 3) / 2 / 3);
    ck_assert_double_gt(margin, 1);
    ck_assert_double_eq_tol(mean, sum / 3, 1e-6);
    ck_assert_double_eq_tol(low, mean - margin, 1e-6);
    ck_assert_double_eq_tol(high, mean + margin, 1e-6);
}

TEST(results_are_sums_over_paths_and_the_seed_is_the_scenarios)
{
    g_auto(Process) script = run_script(
        PERMUTATION "seed: 42\n",
        "ibfab sweep s.yaml --vary traffic.p.size=1KiB,2KiB --result 'flows.p.bytes / 6' --result "
        "'ports[\"h0:1\"].state' --result 'deadlock.at_ns' --csv -");
    assert_status(script, 0);
    ck_assert_str_eq(script.out, "run,traffic.p.size,seed,status,\"flows.p.bytes / 6\","
                                 "\"ports[\"\"h0:1\"\"].state\",deadlock.at_ns,fault\n"
                                 "1,1KiB,42,ok,1024,Active,,\n2,2KiB,42,ok,2048,Active,,\n");
}

TEST(a_workloads_own_figures_are_recorded_unasked)
{
    g_auto(Process) script = run_script(
        "topology: star:hosts=4\ntraffic: [{name: c, collective: allreduce, size: 4KiB}]",
        "ibfab sweep s.yaml --vary links.speed=EDR,HDR --csv -");
    assert_status(script, 0);
    assert_contains(script.out, "busbw_gbytes,");
}

TEST(any_number_of_jobs_gives_the_same_bytes_and_leaves_no_journal)
{
    g_auto(Process) script = run_script(
        PERMUTATION, GRID "-j 1 " OUTPUTS("a") ">a.out; " GRID "-j 5 " OUTPUTS(
                         "b") ">b.out; cmp a.out b.out; " SAME_OUTPUTS "test ! -e a.csv.journal");
    assert_status(script, 0);
}

TEST(shards_merge_into_the_bytes_of_one_sweep_however_they_are_counted)
{
    g_auto(Process) script = run_script(
        PERMUTATION,
        GRID OUTPUTS("a") "; for i in 0 1 2 3; do " GRID "--shard $i/4 --svg $i.svg & "
                          "done; wait; " GRID
                          "--merge " OUTPUTS("b") "; " SAME_OUTPUTS GRID
                                                  "--shard 4/4 --csv - | cut -d, -f1 | xargs");
    assert_status(script, 0);
    assert_contains(script.err, "0 run here, 6 from the journal");
    assert_contains(script.out, "\nrun 4\n");
}

TEST(a_merge_refuses_to_pass_off_part_of_a_sweep_as_all_of_it)
{
    g_auto(Process) script =
        run_script(PERMUTATION, GRID "--shard 1/2; " GRID "--merge --csv a.csv");
    assert_status(script, 2);
    assert_contains(script.err, "s.journal: 3 of 6 runs are missing, first run 2");
}

TEST(a_torn_line_costs_its_own_run_and_no_other)
{
    g_auto(Process) script =
        run_script(PERMUTATION, GRID
                   "--journal j " OUTPUTS("a") "; truncate -s -9 j/*; " GRID "--journal j; " GRID
                                               "--journal j " OUTPUTS("b") "; " SAME_OUTPUTS);
    assert_status(script, 0);
    assert_contains(script.err, "1 run here, 5 from the journal");
    assert_contains(script.err, "0 run here, 6 from the journal");
}

/* The second point would take hours, so the signal always finds the sweep there. */
TEST_ROWS(a_sweep_that_is_killed_resumes_and_spoils_no_earlier_output, 2)
{
    g_autofree char *text = g_strdup_printf(
        "sweep='ibfab sweep s.yaml -j 1 --seeds 2 --vary traffic.p.count=1'; echo earlier >b.csv; "
        "env --default-signal=INT $sweep,1000000000 " OUTPUTS(
            "b") "& pid=$!; "
                 "until [ $(cat b.csv.journal/* | wc -l) = 2 ]; do kill -0 $pid; sleep 0.01; done; "
                 "kill -%s $pid; wait $pid || true; cat b.csv; echo b.*; "
                 "$sweep,2 -q " OUTPUTS("a") "; $sweep,2 " OUTPUTS("b") "; " SAME_OUTPUTS,
        _i ? "KILL" : "INT");
    g_auto(Process) script = run_script(PERMUTATION, text);
    assert_status(script, 0);
    assert_contains(script.out, "earlier\nb.csv b.csv.journal\n");
    assert_contains(script.err, "2 run here, 2 from the journal");
}

static const struct {
    const char *change, *options, *tally;
} changes[] = {
    {"touch s.yaml t.dot", "", "0 run here, 2 from"},
    {"true", "--seeds 3", "1 run here, 2 from"},
    {"echo 'until: 1us' >>s.yaml", "", "2 run here, 0 from"},
    {"sed -i s/3m/4m/ t.dot", "", "2 run here, 0 from"},
    {"echo 'sm_priority 2' >o.conf", "", "2 run here, 0 from"},
    {"true", "--set links.mtu=256", "2 run here, 0 from"},
    {"true", "--result totals.bytes", "2 run here, 0 from"},
    {"cp bin/ibfab new; echo >>new; mv new bin/ibfab", "", "2 run here, 0 from"},
};

TEST_ROWS(a_run_is_reused_only_while_all_that_it_depends_on_is_the_same, G_N_ELEMENTS(changes))
{
    g_autofree char *text = g_strdup_printf(
        "echo 'graph { node [type=hca]; a -- b [length=\"3m\"] }' >t.dot; echo 'sm_priority 1' "
        ">o.conf; sweep='ibfab sweep s.yaml --journal j --seeds 2'; $sweep -q; %s; $sweep %s",
        changes[_i].change, changes[_i].options);
    g_auto(Process) script = run_script(
        "topology: t.dot\nsm: {config: o.conf}\ntraffic: [{from: a, to: b, size: 1}]\n", text);
    assert_status(script, 0);
    assert_contains(script.err, changes[_i].tally);
}

static const struct {
    const char *options, *cause;
} refusals[] = {
    {"", "nothing to sweep"},
    {"--vary links.speed=EDR,HRD", "--vary links.speed=HRD: speed: unknown value"},
    {"--vary topology=star:hosts=4,pair --set traffic.p.hosts=h[0-3]", "(at topology=pair)"},
    {"--seeds 2 --result flows.p.gbs", "did you mean 'gbps'?"},
    {"--seeds 2 --result flows.p", "group of keys"},
    {"--seeds 2 --result deadlock.at", "no 'at' in deadlock"},
    {"--seeds 2 --result 'flows.p.gbps > 1'", "expected the end"},
    {"--seeds 2 --shard 3/2", "is not I/N"},
    {"--seeds 2 --shard=-1/2", "is not I/N"},
    {"--seeds 2 --jobs 0", "--jobs"},
    {"--seeds 2 --json s.yaml", "is an input"},
    {"--seeds 2 --json a.csv", "name the same file"},
    {"--seeds 2 --svg no/such.svg", "cannot write"},
    {"--seeds 2 --journal s.yaml", "cannot write the journal"},
    {"--vary links.vls=1,2 --vary traffic.p.count=1..25 --svg a.svg", "25 lines"},
};

TEST_ROWS(bad_input_at_any_point_is_refused_before_anything_runs, G_N_ELEMENTS(refusals))
{
    g_autofree char *text =
        g_strdup_printf("ibfab sweep s.yaml --csv a.csv %s || echo $? *", refusals[_i].options);
    g_auto(Process) script = run_script(PERMUTATION, text);
    ck_assert_str_eq(script.out, "2 bin s.yaml\n");
    assert_contains(script.err, refusals[_i].cause);
}

static const struct {
    const char *options, *bad_row, *good_row;
    int status;
} troubles[] = {
    {"--vary traffic.p.count=2,1 --set 'expect.0=flows.p.messages == 6'", "\n1,2,1,failed,12,\"",
     "\n2,1,1,ok,6,\n", 1},
    {"--vary sm.routing=ftree,updn --set topology=ring:switches=5", "\n1,ftree,1,invalid,,\"",
     "\n2,updn,1,ok,5,\n", 2},
    {"--vary traffic.p.count=1000000000,2000000000 --timeout 1ms",
     "\n1,1000000000,1,crashed,,\"took longer", "\n2,2000000000,1,crashed", 1},
};

TEST_ROWS(a_run_that_goes_wrong_is_recorded_and_the_sweep_goes_on, G_N_ELEMENTS(troubles))
{
    g_autofree char *text = g_strconcat(
        "ibfab sweep s.yaml -j 1 --result flows.p.messages --csv - ", troubles[_i].options, NULL);
    g_auto(Process) script = run_script(PERMUTATION, text);
    assert_status(script, troubles[_i].status);
    assert_contains(script.out, troubles[_i].bad_row);
    assert_contains(script.out, troubles[_i].good_row);
    assert_contains(script.err, "run 1 (");
}

TEST(a_crash_is_merged_as_one_and_tried_again_on_resuming)
{
    g_auto(Process) script = run_script(
        PERMUTATION, "sweep='ibfab sweep s.yaml --vary traffic.p.count=1000000000 --timeout 1ms'; "
                     "$sweep --shard 1/1 -q || $sweep --merge --csv - || $sweep --shard 1/1");
    assert_status(script, 1);
    assert_contains(script.out, "1,1000000000,1,crashed");
    assert_contains(script.err, "0 run here, 1 from the journal");
    assert_contains(script.err, "1 run here, 0 from the journal");
}

TEST(users_text_stays_text_in_every_output)
{
    g_auto(Process) script =
        run_script(PERMUTATION,
                   "ibfab sweep s.yaml --vary $'traffic.0.name==1+1,@a,-2,\"<b>&,\",x\\e[1m[y]]' "
                   "--vary links.vls=1,2 --result totals.dropped --csv a.csv --svg a.svg; "
                   "python3 -c 'import xml.dom.minidom as d; d.parse(\"a.svg\")'; cat a.csv a.svg");
    assert_status(script, 0);
    static const char *const parts[] = {"\n1,'=1+1,1,",     "\n3,'@a,1,",        "\n5,-2,1,",
                                        "\n7,\"<b>&,\",1,", ">&lt;b&gt;&amp;,<", "\nx\\x1b[1m"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(script.out, parts[i]);
    ck_assert_ptr_null(strchr(script.out, '\033'));
}

TEST(a_plot_has_a_panel_for_each_number_and_a_bar_for_each_interval)
{
    g_auto(Process) script =
        run_script(PERMUTATION,
                   GRID "--result flows.p.gbps --result flows.p.status --result totals.dropped "
                        "--svg - >a.svg; grep -c translate a.svg; grep -c 'class=.interval' a.svg");
    assert_status(script, 0);
    ck_assert_str_eq(script.out, "2\n2\n");
}
