/* Traffic that contradicts itself or its fabric is refused before the run. */
#include "tests/support/run.h"

static const struct {
    const char *traffic, *cause;
} refusals[] = {
    {"pattern: incast, to: h0, hosts: [h0]", "would only send to itself"},
    {"pattern: incast, to: h0, from: h1, hosts: [h2]", "not in both"},
    {"pattern: permutation, hosts: [h0]", "needs at least two hosts, and has 1"},
    {"pattern: shift, by: 8", "a shift by 8 over 4 hosts"},
    {"pattern: ping-pong, from: h0, to: h1, rate: 1Gb/s", "no use for 'rate'"},
    {"pattern: multicast, from: h0, grh: false", "always has a GRH"},
    {"pattern: multicast, from: h0, ask_sa: true", "no use for 'ask_sa'"},
    {"pattern: multicast, from: h0, group: g, sl: 1", "give 'sl' or 'group', not both"},
    {"from: h0, to: h1, count: 2, duration: 1ms", "give 'count' or 'duration', not both"},
    {"collective: allreduce, factor: 4", "'factor' needs 'max_size'"},
    {"collective: allreduce, iterations: 2, count: 2", "give 'iterations' or 'count', not both"},
    {"collective: allreduce, size: []", "the list of sizes is empty"},
    {"collective: allreduce, rails: 3", "4 adapters do not make hosts of 3 rails each"},
    {"collective: osu-latency, from: h0", "give both 'from' and 'to', or else 'hosts'"},
    {"collective: allreduce, op: read", "'collective' has no use for 'op'"},
    {"replay: absent.csv", "absent.csv"},
};

TEST(each_refusal_gives_the_line_and_the_cause)
{
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autofree char *text =
            g_strdup_printf("topology: star:hosts=4\ngroups: {name: g, members: h1}\n"
                            "traffic: {%s}\n",
                            refusals[i].traffic);
        g_autofree char *path = scratch_file("s.yaml", text);
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_load(path, NULL, warnings, &error);
        ck_assert_msg(!scenario, "'%s' is accepted", refusals[i].traffic);
        assert_contains(error->message, "s.yaml:3: ");
        assert_contains(error->message, refusals[i].cause);
    }
}
