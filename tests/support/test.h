/* Tests register themselves: `TEST(name) { ... }` is all that one needs. Each file is a Check
 * suite named by its path below tests/, so CK_RUN_SUITE=link/credits runs one. Tests run from the
 * project's root. */
#pragma once

#include <check.h>
#include <glib.h>
#include <stdbool.h>

/* Check writes to a file at each assertion that holds, to say where a crash followed. That costs
 * more than many a test, and the sanitizers say it better. */
#define _mark_point(file, line) ((void)0)

/* Outside test data, which is not part of the project. */
#define SHARED "../shared/"

void test_register(const TTest *test, int rows, const char *needed_path);

/* Runs for each `_i` below `rows`, in one process, until a row fails. It is skipped, visibly, if
 * `needed_path` is absent. */
#define TEST_ROWS_WITH(name, rows, needed_path)                                                    \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, rows, needed_path);                                                   \
    }                                                                                              \
    static void name(int _i G_GNUC_UNUSED)

#define TEST_ROWS(name, rows) TEST_ROWS_WITH(name, rows, NULL)
#define TEST_WITH(name, needed_path) TEST_ROWS_WITH(name, 1, needed_path)
#define TEST(name) TEST_ROWS(name, 1)

#define assert_no_error(error) ck_assert_msg(!(error), "%s", (error) ? (error)->message : "")
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "'%s' is not in '%.1500s'", part, text)

/* A path in a folder that is removed after the tests. Each row has a folder of its own. */
char *scratch_path(const char *name);
char *scratch_file(const char *name, const char *contents);
/* Both fail the test if the file cannot be read. */
char *file_text(const char *path);
char *scratch_contents(const char *name);

typedef struct {
    int status;
    char *out, *err;
} Process;

void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

Process run_program(const char *const *argv);
const char *ibfab_path(void);

#define RUN(...) run_program((const char *[]){__VA_ARGS__, NULL})
#define IBFAB(...) RUN(ibfab_path(), __VA_ARGS__)
