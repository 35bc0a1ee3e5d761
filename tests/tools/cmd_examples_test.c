#include "tests/support/test.h"

/* Runs `script` in the test's folder, with ibfab on the PATH and the project in $project. */
static Process run_script(const char *script)
{
    g_autofree char *folder = scratch_path("");
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    return RUN("bash", "-ec", "project=$PWD PATH=${1%/*}:$PATH; cd \"$2\"; eval \"$3\"", "bash",
               program, folder, script);
}

TEST(the_list_has_a_line_for_each_example_lesson_and_set)
{
    g_auto(Process) list = IBFAB("examples");
    ck_assert_int_eq(list.status, 0);
    ck_assert(g_regex_match_simple("\n  first-run +[A-Z]", list.out, 0, 0));
    ck_assert(g_regex_match_simple("\n  04-credits +Credits\n", list.out, 0, 0));
    assert_contains(list.out, "\n  all ");
    ck_assert(!g_regex_match_simple(".{101}", list.out, 0, 0));
}

TEST(the_steps_that_it_prints_run_the_copy)
{
    g_auto(Process) run =
        run_script("ibfab examples replay \"it's mine\" | sed 1,/^Next/d | bash -e");
    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_contains(run.out, "job");
}

TEST(everything_copied_is_the_same_as_in_the_source)
{
    g_auto(Process) run = run_script("ibfab examples all; test -x scripts/route-suite\n"
                                     "for folder in scenarios topologies docs/lessons; do\n"
                                     "    diff -r $folder \"$project/$folder\" >&2\n"
                                     "done");
    ck_assert_msg(run.status == 0, "%.1000s", run.err);
}

TEST(what_is_already_there_is_kept)
{
    g_auto(Process) run =
        run_script("ibfab examples 16 >/dev/null\n"
                   "echo mine > topologies/hot-spot.dot\n"
                   "ln -sf elsewhere docs/lessons/16-*.md\n"
                   "rm scenarios/lessons/16-*.yaml\n"
                   "ibfab examples 16 | grep Copied\n"
                   "cat topologies/hot-spot.dot; test ! -e docs/lessons/elsewhere");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "Copied scenarios/lessons/16-congestion-control.yaml\nmine\n");
    ck_assert_str_eq(run.err,
                     "warning: docs/lessons/16-congestion-control.md: yours differs, and is kept\n"
                     "warning: topologies/hot-spot.dot: yours differs, and is kept\n");
}

/* GCOV_PREFIX keeps the limit from spoiling the counts of `make coverage`. */
TEST(a_file_that_does_not_fit_is_not_left_in_part)
{
    g_auto(Process) run = run_script(
        "trap '' XFSZ; ulimit -f 1; GCOV_PREFIX=$PWD ibfab examples 4 || echo $?; ls docs/lessons");
    ck_assert_str_eq(run.out, "2\n");
    assert_contains(run.err, "docs/lessons/04-credits.md: cannot write");
}

TEST(mistakes_are_refused_and_nothing_is_written)
{
    static const struct {
        const char *script, *message;
    } mistakes[] = {
        {"ibfab examples frist-run", "did you mean 'first-run'?"},
        {"ibfab examples 99", "'ibfab examples' lists them"},
        {"ibfab examples incast nfs verbs", "unexpected 'verbs'"},
        {"ibfab examples incast /dev/null", "cannot make the folder"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_auto(Process) run = run_script(mistakes[i].script);
        ck_assert_int_eq(run.status, 2);
        assert_contains(run.err, mistakes[i].message);
    }
    g_auto(Process) listing = run_script("ls");
    ck_assert_str_eq(listing.out, "");
}
