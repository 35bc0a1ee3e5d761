#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

static void replay(const FuzzTarget *target, GBytes *input)
{
    g_autofree char *folder = scratch_path("fuzz");
    g_mkdir_with_parents(folder, 0700);
    fuzz_run(target, folder, input);
}

/* If a target aborts, the last checkpoint in Check's report names the file. */
TEST_ROWS(seeds_and_past_findings_do_no_harm, FUZZ_TARGETS)
{
    const FuzzTarget *target = fuzz_targets[_i];
    g_auto(GStrv) files = fuzz_seed_files(target);
    for (char **file = files; *file; file++) {
        g_autoptr(GBytes) input = fuzz_read_file(*file);
        tcase_fn_start(__func__, *file, 1);
        replay(target, input);
    }
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (target->make_seeds)
        target->make_seeds(made);
    tcase_fn_start(__func__, __FILE__, __LINE__);
    for (unsigned i = 0; i < made->len; i++)
        replay(target, made->pdata[i]);
    ck_assert_uint_gt(g_strv_length(files) + made->len, 0);
}

TEST(a_fuzzed_command_runs_no_program_and_writes_nothing_outside_its_folder)
{
    g_autofree char *outside = scratch_path("outside");
    g_autofree char *absolute = g_strconcat("time > ", outside, NULL);
    g_autofree char *quoted = g_strdup_printf("time >''%s", outside);
    const char *const scripts[] = {
        absolute,
        quoted,
        "time > ../outside",
        "time > ..'/'outside",
        "capture start ../outside\ncapture stop",
        "time | (cd ..; touch outside)",
        "time\rtime | (cd ..; touch outside)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(GBytes) input = g_bytes_new_static(scripts[i], strlen(scripts[i]));
        replay(&fuzz_shell, input);
        ck_assert_msg(access(outside, F_OK) != 0, "%s", scripts[i]);
    }
}
