#include "tests/support/test.h"

static void assert_covers_help(const char *page, const char *command)
{
    g_autofree char *heading = g_strdup_printf("\n   ibfab %s", command);
    const char *start = strstr(page, heading);
    ck_assert_msg(start, "no section on %s", command);
    const char *end = strstr(start + 1, "\n   ibfab ");
    g_autofree char *section = g_strndup(start, end ? (size_t)(end - start) : strlen(start));
    g_auto(Process) help = IBFAB(command, "--help");
    g_autoptr(GRegex) option = g_regex_new("^  (?!-h)(-.*?)  +(.*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(option, help.out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *entry =
            g_match_info_expand_references(match, "\n +\\\\Q\\1\\\\E\\\\s+\\\\Q\\2\\\\E", NULL);
        ck_assert_msg(g_regex_match_simple(entry, section, 0, 0), "%s lacks %s", command, entry);
    }
}

TEST_WITH(the_page_renders_cleanly_with_every_option_and_its_examples_run, "/usr/bin/groff")
{
    g_auto(Process) source = RUN("scripts/manual-page", ibfab_path(), "/opt/my-tools");
    ck_assert_int_eq(source.status, 0);
    g_autofree char *path = scratch_file("ibfab.1", source.out);
    g_auto(Process) page = RUN("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=400n", path);
    ck_assert_str_eq(page.err, "");
    assert_contains(page.out, "/opt/my-tools/share/ibfab/scenario.schema.json");

    g_auto(Process) help = IBFAB("--help");
    g_auto(GStrv) lines = g_strsplit(help.out, "\n  ", -1);
    ck_assert_uint_ge(g_strv_length(lines), 10);
    for (char **line = lines + 1; *line; line++)
        assert_covers_help(page.out, g_strdelimit(*line, " ", '\0'));

    g_autofree char *text = scratch_file("ibfab.txt", page.out);
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    const char *script =
        "PATH=${1%/*}:$PATH; cd \"${2%/*}\"\n"
        "sed -n '/^EXAMPLES/,/^SEE/ { /^ \\{11\\}/p }' \"$2\" | bash -e && test -s tree.svg";
    g_auto(Process) examples = RUN("bash", "-c", script, "bash", program, text);
    ck_assert_msg(examples.status == 0, "%s", examples.err);
}

TEST(the_version_is_three_numbers)
{
    g_auto(Process) version = IBFAB("--version");
    ck_assert_int_eq(version.status, 0);
    ck_assert(g_regex_match_simple("^ibfab \\d+\\.\\d+\\.\\d+\n\\z", version.out, 0, 0));
}
