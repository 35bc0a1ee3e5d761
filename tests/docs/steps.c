#include "tests/docs/steps.h"

#include "tests/support/test.h"

#define FENCE "^\\s*(?:```|~~~)(.*)"
#define INLINE_COMMAND "^(\\w+=\\S+ )*((build/)?ibfab|make|mpirun -n|sudo|tshark|scripts/\\S+) "
#define PLACEHOLDER " [A-Z]+( |$)"

static void add_pages_under(GPtrArray *paths, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".md"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else
            add_pages_under(paths, path);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const GPtrArray *page_paths(PageSet set)
{
    static GPtrArray *sets[PAGE_SETS];
    if (sets[set])
        return sets[set];
    for (int i = 0; i < PAGE_SETS; i++)
        sets[i] = g_ptr_array_new();
    GPtrArray *all = sets[PAGES_ALL];
    g_ptr_array_add(all, "README.md");
    add_pages_under(all, "docs");
    g_ptr_array_sort(all, compare_paths);
    for (unsigned i = 0; i < all->len; i++) {
        bool is_lesson = g_str_has_prefix(all->pdata[i], "docs/lessons/");
        g_ptr_array_add(sets[is_lesson ? PAGES_LESSONS : PAGES_MANUAL], all->pdata[i]);
    }
    return sets[set];
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

char *first_capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The index of the fence that closes the block opened at `open`, or of the end. */
static int block_end(char **lines, int open)
{
    int end = open + 1;
    while (lines[end] && !matches(FENCE, lines[end]))
        end++;
    return end;
}

char *page_prose(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool is_fenced = false;
    for (char **line = lines; *line; line++) {
        bool is_fence = matches(FENCE, *line);
        if (is_fenced || is_fence)
            **line = '\0';
        is_fenced ^= is_fence;
    }
    return g_strjoinv("\n", lines);
}

static void step_clear(void *step)
{
    g_string_free(((Step *)step)->text, true);
}

static GString *add_step(GArray *steps, StepKind kind, int index, const char *text)
{
    Step step = {kind, index + 1, g_string_new(text)};
    g_array_append_val(steps, step);
    return step.text;
}

static void add_commands(GArray *steps, char **lines, int first, int end)
{
    for (int i = first; i < end; i++) {
        GString *command = add_step(steps, STEP_COMMAND, i, lines[i]);
        while (g_str_has_suffix(lines[i], "\\") && i + 1 < end)
            g_string_append_printf(command, "\n%s", lines[++i]);
    }
}

/* A block that has no "$ " goes on with the last session, whatever was left out between them. */
static void add_sessions(GArray *steps, char **lines, int first, int end)
{
    GString *session = NULL;
    for (unsigned i = 0; i < steps->len; i++)
        if (g_array_index(steps, Step, i).kind == STEP_SESSION)
            session = g_array_index(steps, Step, i).text;
    for (int i = first; i < end; i++) {
        if (g_str_has_prefix(lines[i], "$ "))
            session = add_step(steps, STEP_SESSION, i, lines[i] + strlen("$ "));
        else if (session)
            g_string_append_printf(session, "\n%s", lines[i]);
        else
            add_step(steps, STEP_UNKNOWN, i, lines[i]);
    }
    if (session)
        g_string_append(session, "\n...");
}

static StepKind kind_of_file(const char *language, const char *first_line)
{
    if (matches("^# [\\w-]+\\.\\w+(:|$)", first_line))
        return STEP_FILE;
    if (g_str_equal(language, "yaml"))
        return STEP_SCENARIO;
    return g_str_equal(language, "dot") ? STEP_GRAPH : STEP_UNKNOWN;
}

static void add_block(GArray *steps, const char *language, char **lines, int first, int end)
{
    if (g_str_equal(language, "sh")) {
        add_commands(steps, lines, first, end);
    } else if (g_str_equal(language, "console")) {
        add_sessions(steps, lines, first, end);
    } else if (g_str_equal(language, "text")) {
        for (int i = first; i < end; i++)
            add_step(steps, STEP_QUOTE, i, lines[i]);
    } else if (first < end) {
        GString *file = add_step(steps, kind_of_file(language, lines[first]), first, "");
        for (int i = first; i < end; i++)
            g_string_append_printf(file, "%s\n", lines[i]);
    }
}

static void add_span(GArray *steps, int index, const char *span)
{
    if (!matches(INLINE_COMMAND, span))
        return;
    bool is_whole = !matches(PLACEHOLDER, span);
    if (is_whole && !matches("^(build/)?ibfab [a-z]+($| -)", span))
        add_step(steps, STEP_COMMAND, index, span);
    else if (matches("^(build/)?ibfab ", span))
        add_step(steps, STEP_MENTION, index, span);
}

/* Returns the index of its last line. */
static int add_paragraph(GArray *steps, char **lines, int first)
{
    if (matches("^(    |\t)|^<pre", lines[first]))
        add_step(steps, STEP_UNKNOWN, first, lines[first]);
    g_autoptr(GString) joined = g_string_new(lines[first]);
    int last = first;
    while (lines[last + 1] && *lines[last + 1] && !matches(FENCE, lines[last + 1]))
        g_string_append_printf(joined, "\n%s", g_strchug(lines[++last]));
    g_auto(GStrv) pieces = g_strsplit(joined->str, "`", -1);
    for (int i = 0, index = first; pieces[i]; i++) {
        g_autoptr(GString) piece = g_string_new(pieces[i]);
        int breaks = (int)g_string_replace(piece, "\n", " ", 0);
        if (i % 2)
            add_span(steps, index, piece->str);
        index += breaks;
    }
    return last;
}

GArray *page_steps(const char *text)
{
    GArray *steps = g_array_new(false, false, sizeof(Step));
    g_array_set_clear_func(steps, step_clear);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0, count = (int)g_strv_length(lines); i < count; i++) {
        g_autofree char *language = first_capture(FENCE, lines[i]);
        if (language) {
            int end = block_end(lines, i);
            add_block(steps, language, lines, i + 1, end);
            i = end;
        } else if (*lines[i]) {
            i = add_paragraph(steps, lines, i);
        }
    }
    return steps;
}
