#include "tests/support/test.h"

/* The capture goes to the reader, and never ends. Its first byte shows that the run has begun. */
static const char *const readers[] = {
    "head -c 1; kill -HUP $(cat ../pid); cat",
    "head -c 1; kill -INT $(cat ../pid); cat",
    "head -c 1; kill -TERM $(cat ../pid); cat",
};

TEST_ROWS(a_run_that_a_signal_ends_leaves_only_the_earlier_file, G_N_ELEMENTS(readers))
{
    g_free(scratch_file("s.yaml", "topology: pair\ntraffic: {pattern: shift, count: 1e12}"));
    g_autofree char *folder = scratch_path(".");
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *script = g_strdup_printf(
        "mkdir out && cd out && echo earlier > r.json &&"
        " env --default-signal sh -c 'echo $$ > ../pid; exec \"$@\"' sh"
        " \"$0\" run ../s.yaml --json r.json --junit r.xml --pcap - | { %s; } > /dev/null;"
        " ls; cat r.json",
        readers[_i]);
    g_auto(Process) run = RUN("env", "-C", folder, "sh", "-c", script, ibfab);
    ck_assert_str_eq(run.out, "r.json\nearlier\n");
}

TEST(a_write_that_failed_long_ago_is_reported_with_its_cause)
{
    g_auto(Process) run = IBFAB("run", "scenarios/examples/capture.yaml", "--pcap=/dev/full");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, g_strerror(ENOSPC));
}
