#include "tests/soak/soak.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

/* Threads that wait for each other use no processor time. */
enum { LONGEST_WAIT_SECONDS = 300 };

typedef struct {
    pid_t process;
    bool is_in_seed;
    uint64_t seed;
} Worker;

/* In memory that all the processes share. */
typedef struct {
    atomic_ulong taken, passed, breaches;
    Exercise exercise;
    Worker workers[];
} Board;

static char *path_in(const SoakPlan *plan, const char *kind, uint64_t number, const char *file)
{
    return g_strdup_printf("%s/%s-%lu/%s", plan->folder, kind, number, file);
}

static void save(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(GError) error = NULL;
    g_remove(path);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error);
    g_assert_no_error(error);
}

static void set_clocks(unsigned processor_ms, unsigned seconds)
{
    struct timeval time = {processor_ms / 1000, processor_ms % 1000 * 1000};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = time}, NULL);
    alarm(seconds);
}

static void try_seed(const SoakPlan *plan, Board *board, unsigned index)
{
    g_auto(RandomScenario) scenario = plan->draw(board->workers[index].seed);
    g_autofree char *path = path_in(plan, "worker", index, "scenario.yaml");
    g_autofree char *trace = path_in(plan, "worker", index, RANDOM_TRACE_FILE);
    save(path, scenario.text);
    g_remove(trace);
    if (scenario.trace)
        save(trace, scenario.trace);
    g_autoptr(Trial) trial = trial_run(path, false, plan->sabotage);
    exercise_add(&board->exercise, trial);
}

G_NORETURN static void work(const SoakPlan *plan, Board *board, unsigned index)
{
    g_autofree char *log = path_in(plan, "worker", index, "log");
    save(log, "");
    int descriptor = open(log, O_WRONLY);
    dup2(descriptor, STDOUT_FILENO);
    dup2(descriptor, STDERR_FILENO);
    signal(SIGALRM, SIG_DFL);
    Worker *worker = &board->workers[index];
    for (uint64_t turn;
         board->breaches < plan->most_breaches && (turn = board->taken++) < plan->count;) {
        worker->seed = plan->first + turn;
        worker->is_in_seed = true;
        set_clocks(plan->patience_ms, LONGEST_WAIT_SECONDS);
        try_seed(plan, board, index);
        set_clocks(0, 0);
        worker->is_in_seed = false;
        board->passed++;
    }
    exit(EXIT_SUCCESS);
}

static void hire(const SoakPlan *plan, Board *board, unsigned index)
{
    board->workers[index].is_in_seed = false;
    fflush(stdout);
    pid_t process = fork();
    g_assert(process >= 0);
    if (process == 0)
        work(plan, board, index);
    board->workers[index].process = process;
}

static void add_file(GString *report, const char *path, bool has_title)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    if (has_title)
        g_string_append_printf(report, "--- %s\n", path);
    g_string_append(report, text);
}

static void add_signal(GString *report, int status)
{
    if (!WIFSIGNALED(status))
        return;
    if (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM)
        g_string_append(report, "broken: a run ends, and does not hang\n");
    else
        g_string_append_printf(report, "broken: a run does not crash (%s)\n",
                               g_strsignal(WTERMSIG(status)));
}

/* The worker's folder becomes the seed's. */
static void add_replay(GString *report, const SoakPlan *plan, unsigned index, uint64_t seed)
{
    static const char *const files[] = {"scenario.yaml", RANDOM_TRACE_FILE};
    g_autofree char *folder = path_in(plan, "seed", seed, "");
    g_mkdir_with_parents(folder, 0777);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *from = path_in(plan, "worker", index, files[i]);
        g_autofree char *to = path_in(plan, "seed", seed, files[i]);
        if (g_rename(from, to) == 0)
            add_file(report, to, true);
    }
    g_string_append_printf(report, "---\nReplay it:      %s run %s%s --shards %u\n", plan->ibfab,
                           folder, files[0], trial_shards(seed));
    g_string_append_printf(report, "Check it again: %s %s%s\n", plan->checker, folder, files[0]);
}

static void report_breach(const SoakPlan *plan, const Worker *worker, unsigned index, int status)
{
    g_autoptr(GString) report = g_string_new(NULL);
    if (worker->is_in_seed)
        g_string_append_printf(report, "BREACH at seed %lu\n", worker->seed);
    else
        g_string_append(report, "BREACH outside any seed, such as a leak\n");
    add_signal(report, status);
    g_autofree char *log = path_in(plan, "worker", index, "log");
    add_file(report, log, false);
    if (worker->is_in_seed)
        add_replay(report, plan, index, worker->seed);
    g_string_append_c(report, '\n');
    plan->print(report->str);
}

SoakOutcome soak(const SoakPlan *plan)
{
    size_t size = sizeof(Board) + plan->workers * sizeof(Worker);
    Board *board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(board != MAP_FAILED);
    for (unsigned index = 0; index < plan->workers; index++)
        hire(plan, board, index);
    int status;
    for (pid_t process; (process = wait(&status)) > 0;) {
        for (unsigned index = 0; status != 0 && index < plan->workers; index++) {
            const Worker *worker = &board->workers[index];
            if (worker->process != process)
                continue;
            board->breaches++;
            report_breach(plan, worker, index, status);
            if (worker->is_in_seed)
                hire(plan, board, index);
        }
    }
    SoakOutcome outcome = {board->passed, board->breaches, board->exercise};
    munmap(board, size);
    return outcome;
}
