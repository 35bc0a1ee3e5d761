/* Replays the `console` blocks of the manual and the exercises. A line "$ ibfab shell ..." opens a
 * session, which may go on in later blocks. Its output must match line by line, apart from spacing.
 * "..." stands for any lines or any part of one, and so does the end of a block. */
#include "tests/tools/shell/script.h"

#define ANYTHING "..."

static const char *const pages[] = {
    "docs/shell.md",
    "docs/lessons/t1-slow-job.md",
    "docs/lessons/t2-sent-twice.md",
    "docs/lessons/t3-after-the-reboot.md",
    "docs/lessons/t4-one-client.md",
};

static bool line_matches(const char *quote, const char *line)
{
    g_autoptr(GString) pattern = g_string_new(quote);
    g_string_replace(pattern, " " ANYTHING, " *", 0);
    if (g_str_has_prefix(line, "stdin:")) /* a terminal shows no place */
        line = strchr(line, ' ') + 1;
    return g_pattern_match_simple(pattern->str, line);
}

/* The first quote that is not where it should be, or NULL. */
static const char *first_misquote(char **quotes, char **output)
{
    for (bool may_skip = false; *quotes; quotes++) {
        if (g_str_equal(*quotes, ANYTHING)) {
            may_skip = true;
            continue;
        }
        while (may_skip && *output && !line_matches(*quotes, *output))
            output++;
        if (!*output || !line_matches(*quotes, *output++))
            return *quotes;
        may_skip = false;
    }
    return NULL;
}

/* The first line is the command. Returns NULL, or an owned sentence. */
static char *replay(const char *session)
{
    g_auto(GStrv) lines = squeezed_lines(session);
    g_autoptr(GString) script = g_string_new(NULL);
    for (char **line = lines + 1; *line; line++)
        if (g_regex_match_simple("^\\w+> ", *line, 0, 0))
            g_string_append_printf(script, "%s\n", strchr(*line, ' ') + 1);
    g_autofree char *command = g_strconcat(lines[0], " --echo 2>&1", NULL);
    g_auto(Process) run = feed_script(command, script->str);
    g_auto(GStrv) output = squeezed_lines(run.out);
    const char *misquote = first_misquote(lines + 1, output);
    if (!misquote && run.status <= 1)
        return NULL;
    return g_strdup_printf("exit %d; '%s' is not in its place in '%.2500s'", run.status,
                           misquote ? misquote : "", run.out);
}

static GStrv sessions_of(const char *page)
{
    g_auto(GStrv) blocks = g_strsplit(page, "```", -1);
    g_autoptr(GString) transcript = g_string_new(NULL);
    for (char **block = blocks; *block; block++)
        if (g_str_has_prefix(*block, "console\n"))
            g_string_append_printf(transcript, "%s" ANYTHING, strchr(*block, '\n'));
    return g_strsplit(transcript->str, "\n$ ", -1);
}

TEST_ROWS(a_pages_sessions_go_as_it_says, G_N_ELEMENTS(pages))
{
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents(pages[_i], &page, NULL, NULL));
    g_auto(GStrv) sessions = sessions_of(page);
    ck_assert_uint_gt(g_strv_length(sessions), 1);
    for (char **session = sessions + 1; *session; session++) {
        g_autofree char *objection = replay(*session);
        ck_assert_msg(!objection, "%s: %s", pages[_i], objection);
    }
}

TEST(a_session_that_leaves_out_a_line_is_caught)
{
    g_autofree char *objection = replay("ibfab shell star:hosts=2\n"
                                        "h0> ibhosts\n"
                                        "Ca : ... \"h0\"\n");
    ck_assert_ptr_nonnull(objection);
    assert_contains(objection, "'Ca : ... \"h0\"' is not in its place");
}
