#include "tests/tools/output/scene.h"

/* A test runner in the background inherits SIG_IGN for some, and GIO sets it for SIGPIPE. */
static void restore_signals(void *context G_GNUC_UNUSED)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

GSubprocess *scene_start(const char *script, int descriptor)
{
    g_autofree char *folder = scratch_path(".");
    g_autofree char *ibfab = g_canonicalize_filename(ibfab_path(), NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_set_child_setup(launcher, restore_signals, NULL, NULL);
    g_subprocess_launcher_take_fd(launcher, descriptor, 3);
    g_autoptr(GError) error = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawn(launcher, &error, "sh", "-c", script, ibfab, NULL);
    assert_no_error(error);
    return process;
}

Process scene_finish(GSubprocess *process)
{
    Process result = {0};
    g_autoptr(GError) error = NULL;
    g_subprocess_communicate_utf8(process, NULL, NULL, &result.out, &result.err, &error);
    assert_no_error(error);
    result.status = g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process)
                                                        : -g_subprocess_get_term_sig(process);
    return result;
}

void put_earlier_files(const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++)
        g_free(scratch_file(*name, EARLIER));
}

void assert_no_drafts(const char *context)
{
    g_autofree char *path = scratch_path(".");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        ck_assert_msg(!g_pattern_match_simple("*.??????", name), "%s: %s is left", context, name);
}

void assert_earlier_files(const char *names, const char *context)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++) {
        g_autofree char *contents = scratch_contents(*name);
        ck_assert_msg(g_str_equal(contents, EARLIER), "%s: %s was replaced", context, *name);
    }
    assert_no_drafts(context);
}
