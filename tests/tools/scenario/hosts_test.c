#include "tests/support/run.h"
#include "tools/scenario/profiles.h"

#define STAR "topology: star:hosts=4\n"

static const PlannedHost *host_named(const Run *run, const char *name)
{
    uint32_t node = 0;
    ck_assert(names_find_node(run->scenario->names, name, &node, NULL));
    return &run->scenario->hosts.nodes[node];
}

TEST(keys_beside_a_profile_win_in_any_order)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {bus: 10Gb/s, profile: ConnectX 2}\n"
                                        "switches: {latency: 1us, profile: QUANTUM_2}\n");
    ck_assert_double_eq(host_named(&run, "h0")->profile.bus, 10e9);
    ck_assert_int_eq(host_named(&run, "h0")->profile.bus_payload, 128);
    ck_assert_int_eq(run.scenario->switches.latency, SIM_US);
    assert_that(&run, "profiles.hosts.connectx-2 == 4");
    assert_that(&run, "profiles.switches == \"quantum-2\"");
}

TEST(an_override_changes_its_keys_and_one_with_a_profile_changes_all)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {profile: connectx-2, send_latency: 5us}\n"
                                        "host_overrides:\n"
                                        "  - {hosts: \"h[1-2]\", bus: 10Gb/s}\n"
                                        "  - {hosts: [h2, h3], profile: ideal}\n");
    ck_assert_double_eq(host_named(&run, "h0")->profile.bus, 32e9);
    ck_assert_double_eq(host_named(&run, "h1")->profile.bus, 10e9);
    ck_assert_int_eq(host_named(&run, "h1")->profile.send_latency, 5 * SIM_US);
    ck_assert_double_eq(host_named(&run, "h2")->profile.bus, 0);
    ck_assert_int_eq(host_named(&run, "h2")->profile.send_latency, 0);
    assert_that(&run, "profiles.hosts.ideal == 2");
}

TEST(a_switch_profile_sets_the_latency_of_a_hop)
{
    g_auto(Run) run = run_scenario(STAR "switches: {profile: switchx-2}\nexplain: true\n"
                                        "traffic: {name: a, from: h0, to: h1, size: 8}\n");
    assert_that(&run, "flows.a.latency_split.mean.switching_ps == 200000");
}

TEST(a_file_beside_the_scenario_can_start_from_a_built_in_profile)
{
    g_free(scratch_file("mine.yaml", "\xEF\xBB\xBF# Gen 3\r\n\r\nBus: 126Gb/s\r\n"
                                     "profile: connectx-6\r\n"));
    g_auto(Run) run = run_scenario(STAR "hosts: {profile: mine.yaml, bus_overhead: 24}\n");
    const HostProfile *profile = &host_named(&run, "h0")->profile;
    ck_assert_double_eq(profile->bus, 126e9);
    ck_assert_int_eq(profile->message_rate, 215000000);
    ck_assert_int_eq(profile->bus_overhead, 24);
    assert_that(&run, "profiles.hosts[\"mine.yaml\"] == 4");
}

TEST(storage_without_hosts_goes_to_each_tca_of_the_topology)
{
    g_auto(Run) run = run_scenario("topology: 'graph { s [type=switch]; h [type=hca]; "
                                   "node [type=TCA]; s -- {h d e} }'\n"
                                   "storage: [{}, {hosts: e, channels: 2}]\n");
    ck_assert(!host_named(&run, "h")->is_target);
    ck_assert_int_eq(host_named(&run, "d")->storage.channels, 32);
    ck_assert_int_eq(host_named(&run, "e")->storage.channels, 2);
    ck_assert_int_eq(host_named(&run, "e")->storage.service_time, 100 * SIM_US);
    assert_that(&run, "profiles.targets == 2");
}

TEST(a_tca_has_no_storage_until_the_scenario_gives_it_some)
{
    g_auto(Run) run = run_scenario("topology: 'graph { h [type=hca]; d [type=tca]; h -- d }'");
    ck_assert(!host_named(&run, "d")->is_target);
}

TEST(a_tca_stays_one_when_written_as_dot)
{
    g_auto(Process) run =
        IBFAB("topo", "graph { s [type=switch]; d [type=tca]; s -- d }", "--to", "dot");
    assert_contains(run.out, "\"d\" [type=tca");
}

TEST(ideal_hosts_leave_no_trace_in_the_results)
{
    g_auto(Run) run = run_scenario(STAR "hosts: {profile: Ideal}\n");
    ck_assert_ptr_null(json_object_get(run.results, "profiles"));
}

TEST(the_summary_names_the_profiles)
{
    g_autofree char *path =
        scratch_file("s.yaml", STAR "hosts: {profile: connectx-7}\nswitches: {profile: quantum-2}\n"
                                    "storage: {hosts: h3}\n");
    g_auto(Process) run = IBFAB("run", path);
    assert_contains(run.out, "connectx-7 on 4 hosts, 1 storage target, quantum-2 switches");
}

static const struct {
    const char *scenario, *profile, *message;
} faults[] = {
    {"hosts: {profile: conectx-7}", NULL, "did you mean 'connectx-7'"},
    {"hosts: {profile: quantum}", NULL, "s.yaml:2: unknown host profile 'quantum'"},
    {"switches: {profile: connectx-7}", NULL, "s.yaml:2: unknown switch profile"},
    {"hosts: {profile: [a]}", NULL, "s.yaml:2: 'profile' takes a single value"},
    {"hosts: {profile: p.yaml}", NULL, "s.yaml:2: there is no file"},
    {"hosts: {profile: p.yaml}", "# nothing\n", "no keys here"},
    {"hosts: {profile: p.yaml}", "bus: 1Gb/s\nbus_paylod: 1\n", "p.yaml:2: unknown key"},
    {"hosts: {profile: p.yaml}", "\n\nbus_payload: 0\n", "p.yaml:3: bus_payload: '0' is out of"},
    {"hosts: {profile: p.yaml}", "latency: 1us\n", "p.yaml:1: unknown key 'latency'"},
    {"hosts: {profile: p.yaml}", "profile: p.yaml\n", "p.yaml:1: a profile can start from"},
    {"hosts: {profile: p.yaml}", "hosts: {bus: 1Gb/s}\n", "p.yaml:1: a profile's keys stand alone"},
    {"switches: {profile: p.yaml}", "latency: soon\n", "p.yaml:1: latency:"},
    {"hosts: connectx-7", NULL, "s.yaml:2: expected keys with values here, such as 'profile: "},
    {"hosts: [{hosts: h0, profile: ideal}]", NULL, "s.yaml:2: 'hosts' holds the keys of all"},
    {"host_overrides: {bus: 1Gb/s}", NULL, "s.yaml:2: this entry needs 'hosts'"},
    {"storage: {hosts: []}", NULL, "s.yaml:2: the list of hosts is empty"},
    {"storage: {hosts: sw0}", NULL, "s.yaml:2: "},
    {"storage: {hosts: h0, channels: 0}", NULL, "s.yaml:2: channels: '0' is out of range"},
};

TEST_ROWS(a_bad_profile_or_entry_is_refused_with_its_file_and_line, G_N_ELEMENTS(faults))
{
    if (faults[_i].profile)
        g_free(scratch_file("p.yaml", faults[_i].profile));
    g_autofree char *text = g_strconcat(STAR, faults[_i].scenario, NULL);
    g_autofree char *path = scratch_file("s.yaml", text);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(scenario_load(path, NULL, warnings, &error));
    assert_contains(error->message, faults[_i].message);
}

static void assert_printed_profile_is_the_same(const ProfileKind *kind, const char *name)
{
#define TRAFFIC "traffic: {from: h0, to: h1, size: 5000, count: 20}\n"
    g_auto(Process) print = IBFAB("profiles", name);
    g_free(scratch_file("copy.yaml", print.out));
    g_auto(Run) built_in = run_scenario(STAR TRAFFIC "%s: {profile: %s}", kind->section, name);
    g_auto(Run) copy = run_scenario(STAR TRAFFIC "%s: {profile: copy.yaml}", kind->section);
    ck_assert(json_equal(json_object_get(built_in.results, "flows"),
                         json_object_get(copy.results, "flows")));
}

TEST_ROWS(each_built_in_profile_is_listed_and_prints_as_a_file_that_loads, PROFILE_KIND_COUNT)
{
    g_auto(Process) list = IBFAB("profiles");
    for (const EmbeddedFile *file = profile_kinds[_i].files; file->name; file++) {
        g_autofree char *name = profile_name(file);
        assert_contains(list.out, name);
        assert_printed_profile_is_the_same(&profile_kinds[_i], name);
    }
}

TEST_ROWS(each_built_in_constant_says_where_it_came_from, PROFILE_KIND_COUNT)
{
    for (const EmbeddedFile *file = profile_kinds[_i].files; file->name; file++) {
        const char *text = (const char *)file->text;
        ck_assert_msg(
            g_regex_match_simple(
                "\\A# .+\n(\\w+: \\S+ +# (fitted|derived|vendor's|assumed).*\n)+\\z", text, 0, 0),
            "%s", file->name);
    }
}

TEST(printing_an_unknown_profile_suggests_a_known_one)
{
    g_auto(Process) run = IBFAB("profiles", "quantum2");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "did you mean 'quantum");
}
