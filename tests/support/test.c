#include "tests/support/test.h"

#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { HANG_SECONDS = 300, OPEN_FOLDERS = 16 };

/* All rows of a test run in one process: under the sanitizers, a process costs more than most rows.
 */
typedef struct {
    const TTest *test;
    TTest every_row; /* what Check runs in its place */
    int rows;
    unsigned number; /* among all tests */
} Entry;

typedef struct {
    const char *path;
    TCase *test_case;
    SRunner *runner;
    GPtrArray *entries;
} File;

/* Shared by the processes that run the files and the tests. */
typedef struct {
    atomic_uint next_file;
    atomic_int failed;
    int rows_done[]; /* by test */
} Tallies;

static GArray *files;
static unsigned test_count;
static int skipped;
static Tallies *tallies;
static const File *current_file;
static int current_row;
static char *scratch_root;

static void run_every_row(int unused G_GNUC_UNUSED)
{
    Entry **entry = (Entry **)current_file->entries->pdata;
    while (!g_str_equal((*entry)->test->name, tcase_name()))
        entry++;
    for (current_row = 0; current_row < (*entry)->rows; current_row++) {
        (*entry)->test->fn(current_row);
        tallies->rows_done[(*entry)->number]++;
    }
}

/* A file's tests register one after another. */
static const File *file_of(const TTest *test, const char *suite_name)
{
    if (!files)
        files = g_array_new(FALSE, FALSE, sizeof(File));
    if (!files->len || !g_str_equal(g_array_index(files, File, files->len - 1).path, test->file)) {
        Suite *suite = suite_create(suite_name);
        File file = {test->file, tcase_create(suite_name), srunner_create(suite),
                     g_ptr_array_new()};
        tcase_set_timeout(file.test_case, HANG_SECONDS);
        suite_add_tcase(suite, file.test_case);
        g_array_append_val(files, file);
    }
    return &g_array_index(files, File, files->len - 1);
}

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
    const File *file = file_of(test, g_intern_string(name));
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){test, {test->name, run_every_row, test->file, test->line}, rows, test_count++};
    g_ptr_array_add(file->entries, entry);
    tcase_add_test(file->test_case, &entry->every_row);
}

char *scratch_path(const char *name)
{
    g_autofree char *folder = g_strdup_printf("%s/%d-%d", scratch_root, getpid(), current_row);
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

char *file_text(const char *path)
{
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

char *scratch_contents(const char *name)
{
    g_autofree char *path = scratch_path(name);
    return file_text(path);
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

static void name_failed_rows(const File *file)
{
    for (unsigned i = 0; i < file->entries->len; i++) {
        const Entry *entry = file->entries->pdata[i];
        int done = tallies->rows_done[entry->number];
        if (entry->rows > 1 && done < entry->rows)
            printf("%s: %s stopped in row %d\n", file->path, entry->test->name, done);
    }
    fflush(stdout);
}

static void run_files(void)
{
    for (unsigned i; files && (i = tallies->next_file++) < files->len;) {
        current_file = &g_array_index(files, File, i);
        srunner_run_all(current_file->runner, CK_ENV);
        tallies->failed += srunner_ntests_failed(current_file->runner);
        name_failed_rows(current_file);
    }
}

/* One process for each core. Returns whether all of them came to their end. */
static bool run_side_by_side(void)
{
    bool ended = true;
    fflush(stdout);
    for (unsigned core = 0; core < g_get_num_processors(); core++) {
        pid_t worker = fork();
        ended &= worker >= 0;
        if (worker == 0) {
            run_files();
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
    tallies = mmap(NULL, sizeof *tallies + test_count * sizeof *tallies->rows_done,
                   PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool ended = run_side_by_side();
    int passed = 0, failed = tallies->failed;
    for (unsigned i = 0; i < test_count; i++)
        passed += tallies->rows_done[i];
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    nftw(scratch_root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return failed || !passed || !ended ? EXIT_FAILURE : EXIT_SUCCESS;
}
