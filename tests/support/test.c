#include "tests/support/test.h"

#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { HANG_SECONDS = 300, OPEN_FOLDERS = 16 };

static GPtrArray *runners; /* one for each file */
static TCase *current_case;
static const char *current_file;
static int skipped;
static char *scratch_root;

void test_register(const TTest *test, int rows, const char *needed_path)
{
    if (needed_path && !g_file_test(needed_path, G_FILE_TEST_EXISTS)) {
        printf("%s: SKIPPED %s: %s is absent\n", test->file, test->name, needed_path);
        skipped += rows;
        return;
    }
    g_autofree char *name =
        g_strndup(test->file + strlen("tests/"), strlen(test->file) - strlen("tests/_test.c"));
    if (g_getenv("CK_RUN_SUITE") && !g_str_equal(g_getenv("CK_RUN_SUITE"), name))
        return;
    if (g_strcmp0(current_file, test->file) != 0) {
        current_file = test->file;
        Suite *suite = suite_create(g_intern_string(name));
        current_case = tcase_create(g_intern_string(name));
        tcase_set_timeout(current_case, HANG_SECONDS);
        suite_add_tcase(suite, current_case);
        if (!runners)
            runners = g_ptr_array_new();
        g_ptr_array_add(runners, srunner_create(suite));
    }
    tcase_add_loop_test(current_case, test, 0, rows);
}

char *scratch_path(const char *name)
{
    g_autofree char *folder = g_strdup_printf("%s/%d", scratch_root, getpid());
    g_mkdir_with_parents(folder, 0700);
    return g_build_filename(folder, name, NULL);
}

char *scratch_file(const char *name, const char *contents)
{
    char *path = scratch_path(name);
    remove(path);
    ck_assert(g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void process_clear(Process *process)
{
    g_free(process->out);
    g_free(process->err);
}

Process run_program(const char *const *argv)
{
    Process process = {0};
    g_autoptr(GError) error = NULL;
    int wait_status = 0;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &process.out,
                 &process.err, &wait_status, &error);
    assert_no_error(error);
    ck_assert_msg(WIFEXITED(wait_status), "%s crashed: %.1500s", argv[0], process.err);
    process.status = WEXITSTATUS(wait_status);
    return process;
}

const char *ibfab_path(void)
{
    const char *path = g_getenv("IBFAB");
    return path ? path : "build/ibfab";
}

static int remove_entry(const char *path, const struct stat *info G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* Graphviz and Fontconfig never free the configuration that they read. */
static void excuse_library_leaks(void)
{
    g_autofree char *path = g_build_filename(scratch_root, "leaks", NULL);
    g_file_set_contents(path, "leak:libgvc.so\nleak:libfontconfig.so\n", -1, NULL);
    g_autofree char *options = g_strconcat("suppressions=", path, NULL);
    g_setenv("LSAN_OPTIONS", options, TRUE);
}

/* Shared by the processes that run the files. */
typedef struct {
    atomic_uint next_file;
    atomic_int run, failed;
} Tallies;

static void run_files(Tallies *tallies)
{
    for (unsigned i; runners && (i = tallies->next_file++) < runners->len;) {
        srunner_run_all(runners->pdata[i], CK_ENV);
        tallies->run += srunner_ntests_run(runners->pdata[i]);
        tallies->failed += srunner_ntests_failed(runners->pdata[i]);
    }
}

/* One process for each core. Returns whether all of them came to their end. */
static bool run_side_by_side(Tallies *tallies)
{
    bool ended = true;
    fflush(stdout);
    for (unsigned core = 0; core < g_get_num_processors(); core++) {
        pid_t worker = fork();
        ended &= worker >= 0;
        if (worker == 0) {
            run_files(tallies);
            exit(EXIT_SUCCESS);
        }
    }
    for (int status; wait(&status) > 0;)
        ended &= status == 0;
    return ended;
}

int main(void)
{
    /* A sanitizer's finding in a child must not pass for one of ibfab's own exit statuses. */
    g_setenv("ASAN_OPTIONS", "abort_on_error=1", FALSE);
    g_setenv("UBSAN_OPTIONS", "abort_on_error=1", FALSE);
    scratch_root = g_dir_make_tmp("ibfab-tests-XXXXXX", NULL);
    excuse_library_leaks();
    Tallies *tallies =
        mmap(NULL, sizeof *tallies, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool ended = run_side_by_side(tallies);
    int run = tallies->run, failed = tallies->failed;
    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    nftw(scratch_root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return failed || !run || !ended ? EXIT_FAILURE : EXIT_SUCCESS;
}
