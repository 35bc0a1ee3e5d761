/* The program writes into a small pipe, so what has come out of that shows how far it has got, and
 * it gets no further until the test reads on. */
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "tests/support/thread_ranks.h"
#include "tests/support/tshark.h"
#include "tests/tools/output/scene.h"
#include "tests/tools/report/browser.h"
#include "tools/interruption.h"
#include "tools/results/results.h"
#include "tools/run/verdict.h"
#include "tools/summary/parts.h"

#define ENDLESS                                                                                    \
    "topology: fat-tree:k=4\ntraffic: {name: a, pattern: shift, count: 1e12}\n"                    \
    "expect: totals.dropped == 0\n"
#define FILES "r.json r.xml r.html t.json"
#define RUN_ALL                                                                                    \
    "run s.yaml --json r.json --junit r.xml --html r.html --trace t.json --pcap /dev/fd/3"
#define IN_TRAFFIC RUN_ALL " --set capture.start=0s"

enum { PCAP_HEADER_BYTES = 24, SMALLEST_PIPE = 4096, PRESS_EVERY_MS = 20 };

typedef struct {
    GSubprocess *process;
    int pipe;
    GString *piped;
} Victim;

static void victim_clear(Victim *victim)
{
    g_object_unref(victim->process);
    close(victim->pipe);
    g_string_free(victim->piped, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Victim, victim_clear)

static void read_pipe(const Victim *victim, size_t total)
{
    char bytes[SMALLEST_PIPE];
    for (ssize_t count; victim->piped->len < total &&
                        (count = read(victim->pipe, bytes, MIN(sizeof bytes, total))) > 0;)
        g_string_append_len(victim->piped, bytes, count);
}

static Victim start(const char *arguments)
{
    g_free(scratch_file("s.yaml", ENDLESS));
    put_earlier_files(FILES);
    int ends[2];
    ck_assert(pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETPIPE_SZ, SMALLEST_PIPE) > 0);
    g_autofree char *script = g_strconcat("exec \"$0\" ", arguments, NULL);
    return (Victim){scene_start(script, ends[1]), ends[0], g_string_new(NULL)};
}

/* Returns once a packet, or as much of another output, has begun to come. */
static Victim start_and_await(const char *arguments)
{
    Victim victim = start(arguments);
    read_pipe(&victim, PCAP_HEADER_BYTES + 1);
    ck_assert_uint_gt(victim.piped->len, PCAP_HEADER_BYTES);
    return victim;
}

static void await_notice(const Victim *victim)
{
    GInputStream *err = g_subprocess_get_stderr_pipe(victim->process);
    char notice[sizeof "\nStopping"] = "";
    g_input_stream_read_all(err, notice, sizeof notice - 1, NULL, NULL, NULL);
    ck_assert_str_eq(notice, "\nStopping");
}

static Process drain_and_finish(const Victim *victim)
{
    read_pipe(victim, SIZE_MAX);
    return scene_finish(victim->process);
}

static json_t *load_json(const char *name)
{
    g_autofree char *text = scratch_contents(name);
    json_t *json = json_loads(text, 0, NULL);
    ck_assert_msg(json, "%s is no JSON", name);
    return json;
}

static void assert_partial_json(void)
{
    json_auto_t *results = load_json("r.json");
    ck_assert(flag_at(results, "partial"));
    ck_assert_str_eq(text_at(json_object_get(results, "end"), "reason"), "interrupted");
    const json_t *row = json_array_get(json_object_get(results, "expect"), 0);
    ck_assert(count_at(row, "value") == 0 && json_is_false(json_object_get(row, "ok")));
}

static const struct {
    const char *arguments;
    int signal;
    const char *when;
} stops[] = {
    {IN_TRAFFIC, SIGINT, "interrupted at "},
    {IN_TRAFFIC " --threads 3 --shards 3", SIGTERM, "interrupted at "},
    {RUN_ALL, SIGINT, "interrupted before the subnet was up"},
};

TEST_ROWS(an_interrupted_run_writes_whole_files_that_say_they_are_partial, G_N_ELEMENTS(stops))
{
    g_auto(Victim) victim = start_and_await(stops[_i].arguments);
    g_subprocess_send_signal(victim.process, stops[_i].signal);
    g_auto(Process) run = drain_and_finish(&victim);
    ck_assert_int_eq(run.status, -stops[_i].signal);
    ck_assert(g_str_has_prefix(run.out, "PARTIAL"));
    assert_contains(run.out, stops[_i].when);
    assert_contains(run.out, "not judged  totals.dropped == 0");
    assert_contains(run.err, "the results are partial");
    assert_no_drafts("after one signal");
    assert_partial_json();

    g_autofree char *junit = scratch_contents("r.xml");
    assert_contains(junit, "tests=\"4\" failures=\"1\" errors=\"0\" skipped=\"3\"");
    assert_contains(junit, stops[_i].when);

    json_auto_t *trace = load_json("t.json");
    const json_t *events = json_object_get(trace, "traceEvents");
    ck_assert_str_eq(text_at(json_array_get(events, json_array_size(events) - 1), "name"),
                     "interrupted");
}

/* tshark fails on a record that is cut short, and each packet that has left is in the capture. */
TEST(tshark_reads_an_interrupted_capture_to_its_end)
{
    g_auto(Victim) victim = start_and_await(IN_TRAFFIC);
    g_subprocess_send_signal(victim.process, SIGINT);
    g_auto(Process) run = drain_and_finish(&victim);
    ck_assert_int_eq(run.status, -SIGINT);
    g_autofree char *path = scratch_path("r.pcap");
    ck_assert(g_file_set_contents(path, victim.piped->str, (gssize)victim.piped->len, NULL));
    g_autofree char *psns = decode(path, "infiniband.bth.opcode != 17", "infiniband.bth.psn");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(psns), "\n", -1);
    json_auto_t *results = load_json("r.json");
    ck_assert_int_eq(g_strv_length(lines), count_at(json_object_get(results, "totals"), "packets"));
}

TEST_WITH(the_page_of_an_interrupted_run_shows_nothing_as_held, chromium_path())
{
    g_auto(Victim) victim = start_and_await(RUN_ALL);
    g_subprocess_send_signal(victim.process, SIGINT);
    g_auto(Process) run = drain_and_finish(&victim);
    ck_assert_int_eq(run.status, -SIGINT);
    g_autofree char *path = scratch_path("r.html");
    g_autoptr(Browser) browser = browser_open(path);
    assert_contains(browser_text(browser, "#verdict"), "Partial");
    ck_assert_int_eq(browser_count(browser, "[aria-label='held']"), 0);
    ck_assert_int_eq(browser_count(browser, "[aria-label='not judged']"), 1);
}

TEST(neither_a_second_sigterm_nor_a_reader_that_has_gone_too_costs_the_results)
{
    g_auto(Victim) victim = start_and_await(IN_TRAFFIC " >&3");
    g_subprocess_send_signal(victim.process, SIGTERM);
    await_notice(&victim);
    g_subprocess_send_signal(victim.process, SIGTERM);
    close(g_steal_fd(&victim.pipe));
    g_auto(Process) run = scene_finish(victim.process);
    ck_assert_int_eq(run.status, -SIGTERM);
    assert_partial_json();
}

/* One that follows the first too closely counts as its echo. */
TEST(a_second_ctrl_c_ends_a_run_that_cannot_finish_and_leaves_the_earlier_files)
{
    g_auto(Victim) victim = start_and_await(IN_TRAFFIC);
    g_subprocess_send_signal(victim.process, SIGINT);
    await_notice(&victim);
    struct pollfd hang_up = {victim.pipe, 0, 0};
    while (poll(&hang_up, 1, PRESS_EVERY_MS) <= 0)
        g_subprocess_send_signal(victim.process, SIGINT);
    g_auto(Process) run = scene_finish(victim.process);
    ck_assert_int_eq(run.status, -SIGINT);
    assert_earlier_files(FILES, "after two signals");
}

static const struct {
    const char *arguments;
    int signal;
} endings[] = {
    {IN_TRAFFIC, SIGHUP},
    {"route fat-tree:k=8 --json r.json --html r.html --dump-lfts /dev/fd/3", SIGINT},
    {"topo fat-tree:k=16 --json r.json --to dot -o /dev/fd/3", SIGTERM},
    {"wire --size 4096 --json r.json --vcd /dev/fd/3", SIGINT},
    {"sweep s.yaml --set topology=star --set until=1us --seeds 24 --csv r.xml --json /dev/fd/3",
     SIGINT},
};

TEST_ROWS(otherwise_a_signal_ends_a_command_at_once_and_leaves_the_earlier_files,
          G_N_ELEMENTS(endings))
{
    g_auto(Victim) victim = start_and_await(endings[_i].arguments);
    g_subprocess_send_signal(victim.process, endings[_i].signal);
    g_auto(Process) run = scene_finish(victim.process);
    ck_assert_int_eq(run.status, -endings[_i].signal);
    assert_earlier_files(FILES, endings[_i].arguments);
}

TEST(so_it_does_while_a_scenario_loads)
{
    g_autofree char *path = scratch_path("fifo");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    g_auto(Victim) victim = start(RUN_ALL " --set topology=./fifo");
    int writer = open(path, O_WRONLY); /* returns once there is a reader */
    g_subprocess_send_signal(victim.process, SIGINT);
    g_auto(Process) run = scene_finish(victim.process);
    close(writer);
    ck_assert_int_eq(run.status, -SIGINT);
    assert_earlier_files(FILES, "during loading");
}

TEST(work_that_cannot_be_interrupted_is_not_waited_for)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        interruption_defer("");
        raise(SIGINT);
        while (interruption_signal() == SIGINT)
            continue;
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

typedef struct {
    const Scenario *scenario;
    GMutex building; /* METIS has global state */
    bool in_traffic;
    json_t *results[2];
} Cluster;

static bool second_rank_stops(void *context, const Simulation *simulation)
{
    const Cluster *cluster = context;
    return simulation->ranks->own == 1 &&
           (!cluster->in_traffic || simulation_progress(simulation).packet_hops > 1000);
}

static void run_rank(Ranks *ranks, void *context)
{
    Cluster *cluster = context;
    g_mutex_lock(&cluster->building);
    g_autoptr(Simulation) simulation = simulation_new_ranked(cluster->scenario, ranks);
    g_mutex_unlock(&cluster->building);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Observers observers = {.must_stop = second_rank_stops, .context = cluster};
    simulation_run(simulation, &observers, warnings, NULL);
    cluster->results[ranks->own] = results_json(simulation, false);
}

TEST_ROWS(one_rank_stops_them_all_in_bring_up_and_in_traffic, 2)
{
    g_auto(Run) run = run_prepare(ENDLESS, 1);
    Cluster cluster = {.scenario = run.scenario, .in_traffic = _i};
    run_on_ranks(2, run_rank, &cluster);
    json_auto_t *first = cluster.results[0];
    json_auto_t *second = cluster.results[1];
    ck_assert(flag_at(first, "partial") && flag_at(second, "partial"));
    ck_assert(json_equal(json_object_get(first, "totals"), json_object_get(second, "totals")));
    ck_assert_int_eq(count_at(json_object_get(first, "totals"), "packet_hops") > 1000, _i);
}

static bool has_deadlocked(void *context G_GNUC_UNUSED, const Simulation *simulation)
{
    return simulation->deadlock.cycle;
}

TEST(a_deadlock_that_was_found_before_the_interruption_still_fails)
{
    g_auto(Run) run =
        run_prepare("topology: ring:switches=5\ntraffic: [{pattern: shift, by: 2, size: 1MiB},"
                    " {from: h1, to: h0, sl: 1, count: 1e12}]",
                    1);
    run_to_end(&run, &(Observers){.must_stop = has_deadlocked});
    g_autoptr(GPtrArray) faults = run_faults(run.scenario, run.results);
    ck_assert_uint_eq(faults->len, 2);
    assert_contains((char *)faults->pdata[0], "partial");
    assert_contains((char *)faults->pdata[1], "deadlock: a credit loop");
}
