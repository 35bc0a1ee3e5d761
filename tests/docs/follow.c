#include "tests/docs/follow.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/docs/desk.h"
#include "tests/docs/exceptions.h"
#include "tests/docs/steps.h"
#include "tests/tools/shell/script.h"

#define ANYTHING "..."

typedef struct {
    const char *path;
    char *output;         /* of the last command, squeezed; NULL if it did not run as typed */
    const char *unquoted; /* what is left of it */
} Reader;

/* With one space on each side of each word. */
static char *squeezed(const char *text)
{
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
    g_autofree char *padded = g_strconcat(" ", text, " ", NULL);
    return g_regex_replace_literal(blanks, padded, -1, 0, " ", 0, NULL);
}

static long noted_status(const char *command)
{
    g_autofree char *note = first_capture("# exit (\\d+)", command);
    return note ? strtol(note, NULL, 10) : 0;
}

/* This, and each function that follows a step, returns NULL or an owned sentence. */
static char *wrong_status(const Process *run, long status)
{
    if (run->status == status)
        return NULL;
    size_t length = strlen(run->out);
    return g_strdup_printf("exit %d, not %ld: %s", run->status, status,
                           run->out + length - MIN(length, 1500));
}

static char *try_command(const char *command)
{
    g_auto(Process) run = desk_run(command, "");
    return wrong_status(&run, 0);
}

static void report(const Reader *reader, const Step *step, const char *fate, const char *why)
{
    printf("%s:%d: %s (%s): %s\n", reader->path, step->line, fate, why, step->text->str);
    fflush(stdout);
}

static char *follow_exception(const Reader *reader, const Step *step, const Exception *exception)
{
    if (exception->fate == FATE_STAND_IN) {
        report(reader, step, "RUN IN ANOTHER FORM", exception->reason);
        return try_command(exception->other);
    }
    if (exception->fate == FATE_IN_CI) {
        g_autofree char *script = file_text(".ci/run");
        report(reader, step, "LEFT TO .ci/run", exception->other);
        return strstr(script, exception->other) ? NULL : g_strdup(".ci/run does not run it");
    }
    report(reader, step, "NOT RUN", exception->reason);
    g_autofree char *dry_run = g_strconcat("MAKEFLAGS=n ", step->text->str, NULL);
    return exception->fate == FATE_DRY_RUN ? try_command(dry_run) : NULL;
}

static char *follow_command(Reader *reader, const Step *step)
{
    g_clear_pointer(&reader->output, g_free);
    reader->unquoted = NULL;
    const Exception *exception = exception_for(step->text->str);
    if (exception && exception->needs_second_pass && !g_getenv("SECOND_PASS")) {
        report(reader, step, "LEFT TO .ci/run", "SECOND_PASS=1");
        return NULL;
    }
    if (exception && exception->fate != FATE_AS_TYPED)
        return follow_exception(reader, step, exception);
    g_auto(Process) run = desk_run(step->text->str, "");
    reader->unquoted = reader->output = squeezed(run.out);
    return wrong_status(&run, noted_status(step->text->str));
}

/* The command must exist, and its help must list each option. */
static char *follow_mention(Reader *reader G_GNUC_UNUSED, const Step *step)
{
    g_autofree char *name = first_capture("ibfab ([a-z]*)", step->text->str);
    g_autofree char *command = g_strdup_printf("ibfab %s --help", name);
    g_auto(Process) help = desk_run(command, "");
    g_auto(GStrv) words = g_strsplit(step->text->str, " ", -1);
    for (char **word = words; *word && help.status == 0; word++) {
        g_autofree char *option = first_capture("^(--[a-z-]+)", *word);
        g_autofree char *pattern = g_strconcat(option, "(?![a-z-])", NULL);
        if (option && *name && !g_regex_match_simple(pattern, help.out, 0, 0))
            return g_strdup_printf("'%s' lists no %s", command, option);
    }
    return wrong_status(&help, 0);
}

static char *follow_quote(Reader *reader, const Step *step)
{
    if (!reader->unquoted)
        return NULL;
    g_autofree char *quote = squeezed(step->text->str);
    const char *found = strstr(reader->unquoted, quote);
    if (!found)
        return g_strdup_printf("'%s' is not in '%.1500s'", step->text->str, reader->unquoted);
    reader->unquoted = found + strlen(quote) - 1; /* the next quote starts with this space */
    return NULL;
}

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

static char *follow_session(Reader *reader G_GNUC_UNUSED, const Step *step)
{
    g_auto(GStrv) lines = squeezed_lines(step->text->str);
    g_autoptr(GString) typed = g_string_new(NULL);
    for (char **line = lines + 1; *line; line++)
        if (g_regex_match_simple("^\\w+> ", *line, 0, 0))
            g_string_append_printf(typed, "%s\n", strchr(*line, ' ') + 1);
    g_autoptr(GString) command = g_string_new(lines[0]);
    g_string_replace(command, "ibfab shell", "ibfab shell --echo", 1);
    g_auto(Process) run = desk_run(command->str, typed->str);
    g_auto(GStrv) output = squeezed_lines(run.out);
    const char *misquote = first_misquote(lines + 1, output);
    if (misquote)
        return g_strdup_printf("'%s' is not in its place in '%.2500s'", misquote, run.out);
    /* A script exits with 1 if a command finds a fault, and a terminal does not. */
    return typed->len && run.status == 1 ? NULL : wrong_status(&run, noted_status(lines[0]));
}

static char *follow_file(Reader *reader G_GNUC_UNUSED, const Step *step)
{
    g_autofree char *name = first_capture("^# ([\\w.-]+)", step->text->str);
    desk_save(name, step->text->str);
    return NULL;
}

static char *follow_scenario(Reader *reader G_GNUC_UNUSED, const Step *step)
{
    desk_save("shown.yaml", step->text->str);
    return try_command(g_regex_match_simple("^topology:", step->text->str, G_REGEX_MULTILINE, 0)
                           ? "ibfab run shown.yaml"
                           : "ibfab run shown.yaml --set topology=fat-tree:k=4");
}

static char *follow_graph(Reader *reader G_GNUC_UNUSED, const Step *step)
{
    desk_save("shown.dot", step->text->str);
    return try_command("ibfab topo shown.dot");
}

static char *refuse_block(Reader *reader G_GNUC_UNUSED, const Step *step G_GNUC_UNUSED)
{
    return g_strdup("this block would go unchecked; docs/extending.md lists the kinds");
}

static char *(*const followers[])(Reader *, const Step *) = {
    [STEP_COMMAND] = follow_command, [STEP_MENTION] = follow_mention,
    [STEP_QUOTE] = follow_quote,     [STEP_SESSION] = follow_session,
    [STEP_FILE] = follow_file,       [STEP_SCENARIO] = follow_scenario,
    [STEP_GRAPH] = follow_graph,     [STEP_UNKNOWN] = refuse_block,
};

static bool is_used(const Step *file, const char *text)
{
    g_autofree char *name = first_capture("^# ([\\w.-]+)", file->text->str);
    return strstr(strstr(text, file->text->str) + file->text->len, name);
}

char *follow_text(const char *path, const char *text)
{
    g_autoptr(GArray) steps = page_steps(text);
    Reader reader = {.path = path, .unquoted = ""};
    char *objection = NULL;
    for (unsigned i = 0; i < steps->len && !objection; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        g_autofree char *cause = step->kind == STEP_FILE && !is_used(step, text)
                                     ? g_strdup("nothing below uses this file")
                                     : followers[step->kind](&reader, step);
        if (cause)
            objection = g_strdup_printf("%s:%d: %s", path, step->line, cause);
    }
    g_free(reader.output);
    return objection;
}

void assert_page_holds(const char *path)
{
    g_autofree char *text = file_text(path);
    g_autofree char *objection = follow_text(path, text);
    ck_assert_msg(!objection, "%s", objection);
}
