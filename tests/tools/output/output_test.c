/* Every output of every command, against every way in which a write fails. */
#include <fcntl.h>

#include "tests/tools/output/scene.h"

#define SCENARIO "topology: pair\ntraffic: [{from: h0, to: h1, size: 8}]\n"
#define ENDLESS "run s.yaml --set traffic.0.count=1e12"

static const struct {
    const char *command;
    const char *outputs; /* each option writes to a file of its own name */
    bool prints;
} commands[] = {
    {"run s.yaml", "json junit pcap html trace", true},
    {ENDLESS, "pcap trace", false},
    {"route star", "json junit html dump-lfts save-baseline", true},
    {"topo pair --to dot", "output json", false},
    {"topo pair", "json", true},
    {"wire", "json svg vcd", true},
    {"sweep s.yaml --seeds 1", "csv means json svg", true},
    {"serve s.yaml --socket ibfab-test-$$ <quit", "json pcap", false},
    {"shell s.yaml <script", "pcap", true},
    {"keys", "", true},
    {"examples", "", true},
    {"profiles", "", true},
    {"--help", "", true},
    {"run --help", "", true},
};

static int closed_pipe(void)
{
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    close(ends[0]);
    return ends[1];
}

static void assert_failure(const char *script, const char *files, const char *name, int cause)
{
    g_autoptr(GSubprocess) process = scene_start(script, closed_pipe());
    g_auto(Process) run = scene_finish(process);
    g_autofree char *message = g_strdup_printf("%s: cannot write: %s\n", name, g_strerror(cause));
    ck_assert_msg(run.status == 2 && g_str_has_suffix(run.err, message), "%s: status %d, and %s",
                  script, run.status, run.err);
    assert_earlier_files(files, script);
}

/* The victim, if there is one, goes to `place`. */
static char *script_for(const char *command, GStrv outputs, const char *victim, const char *place)
{
    GString *script = g_string_new("exec \"$0\" ");
    g_string_append(script, command);
    for (char **output = outputs; *output; output++)
        g_string_append_printf(script, " --%s %s", *output, *output == victim ? place : *output);
    return g_string_free(script, FALSE);
}

TEST_ROWS(a_failed_write_names_its_file_and_replaces_none, G_N_ELEMENTS(commands))
{
    const char *command = commands[_i].command, *files = commands[_i].outputs;
    g_free(scratch_file("s.yaml", SCENARIO));
    g_free(scratch_file("quit", "Quit\n"));
    g_free(scratch_file("script", "ibstat\n"));
    put_earlier_files(files);
    g_auto(GStrv) outputs = g_strsplit(files, " ", -1);
    for (char **victim = outputs; *victim; victim++) {
        g_autofree char *full = script_for(command, outputs, *victim, "/dev/full");
        assert_failure(full, files, "/dev/full", ENOSPC);
        g_autofree char *piped = script_for(command, outputs, *victim, "/dev/fd/3");
        assert_failure(piped, files, "/dev/fd/3", EPIPE);
        g_autofree char *limited =
            g_strdup_printf("ulimit -f 0; exec \"$0\" %s --%s %s", command, *victim, *victim);
        assert_failure(limited, files, *victim, EFBIG);
    }
    static const struct {
        const char *redirection;
        int cause;
    } screens[] = {{" >/dev/full", ENOSPC}, {" >&3", EPIPE}, {" >&-", EBADF}};
    g_autofree char *plain = script_for(command, outputs, NULL, NULL);
    for (size_t i = 0; commands[_i].prints && i < G_N_ELEMENTS(screens); i++) {
        g_autofree char *script = g_strconcat(plain, screens[i].redirection, NULL);
        assert_failure(script, files, "standard output", screens[i].cause);
    }
}

static const char *const endless[] = {
    "exec \"$0\" " ENDLESS " --pcap - >&3",
    "yes ibstat | \"$0\" shell s.yaml >&3",
};

TEST_ROWS(what_would_go_on_for_ever_ends_when_its_reader_has, G_N_ELEMENTS(endless))
{
    g_free(scratch_file("s.yaml", SCENARIO));
    assert_failure(endless[_i], "", "standard output", EPIPE);
}

TEST(a_program_that_ibfab_starts_still_ends_at_a_closed_pipe)
{
    g_autoptr(GSubprocess) process =
        scene_start("exec \"$0\" route pair --engine 'exec:kill -PIPE $$'", closed_pipe());
    g_auto(Process) route = scene_finish(process);
    assert_contains(route.err, "ended by a signal");
}
