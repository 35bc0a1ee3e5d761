#include "tools/examples/bundle.h"

#include <stdbool.h>
#include <string.h>

#include "sim/error.h"

#define PAGES_FOLDER "docs/lessons/"

const ExampleSet example_sets[] = {
    {"lessons",
     "The whole course",
     {LESSONS_FOLDER, PAGES_FOLDER},
     PAGES_FOLDER "README.md",
     "ibfab run " LESSONS_FOLDER "01-lanes.yaml"},
    {"regression",
     "Fat trees, their routing baselines, and the script that compares them",
     {"scenarios/regression/", "scripts/route-suite"},
     NULL,
     "scripts/route-suite ibfab scenarios/regression/suite.txt"},
    {"all",
     "All of these, and the scenarios for tests, validation and benchmarks",
     {""},
     NULL,
     "ibfab run " EXAMPLES_FOLDER "first-run.yaml"},
    {0},
};

static const EmbeddedFile *file_at(const char *path)
{
    for (const EmbeddedFile *file = example_files; file->name; file++)
        if (g_str_equal(file->path, path))
            return file;
    return NULL;
}

char *example_name(const EmbeddedFile *file)
{
    if (!g_str_has_suffix(file->name, ".yaml"))
        return NULL;
    return g_strndup(file->name, strlen(file->name) - strlen(".yaml"));
}

static const EmbeddedFile *page_of(const EmbeddedFile *scenario)
{
    g_autofree char *name = example_name(scenario);
    g_autofree char *path = g_strconcat(PAGES_FOLDER, name, ".md", NULL);
    return file_at(path);
}

/* What the pattern's first group matches, or NULL. */
static char *extract(const char *pattern, const EmbeddedFile *file)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = g_regex_match(regex, (const char *)file->text, 0, &match);
    return found ? g_match_info_fetch(match, 1) : NULL;
}

char *example_title(const EmbeddedFile *scenario)
{
    const EmbeddedFile *page = page_of(scenario);
    g_autofree char *title = page ? extract("^# (?:\\d+\\. )?(.*)", page)
                                  : extract("^# ((?:.|\\n#)*?)(?:\\.\\s|\\n(?!#))", scenario);
    g_auto(GStrv) lines = g_strsplit(title ? title : "", "\n#", -1);
    return g_strjoinv("", lines);
}

static void add_file(Bundle *bundle, const EmbeddedFile *file)
{
    if (!g_ptr_array_find(bundle->files, file, NULL))
        g_ptr_array_add(bundle->files, (EmbeddedFile *)file);
}

/* Pages are left out: each links to the next, and one lesson would bring the whole course. */
static void add_mentioned(Bundle *bundle, const EmbeddedFile *file)
{
    g_autofree char *rooted = g_strconcat("/", file->path, NULL);
    g_autofree char *folder = g_path_get_dirname(rooted);
    g_autoptr(GRegex) regex = g_regex_new("[\\w./-]+\\.(?!md\\b)[a-z]+\\b", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, (const char *)file->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *mention = g_match_info_fetch(match, 0);
        g_autofree char *beside = g_canonicalize_filename(mention, folder);
        const EmbeddedFile *needed = file_at(mention) ? file_at(mention) : file_at(beside + 1);
        if (needed)
            add_file(bundle, needed);
    }
}

static void add_set(Bundle *bundle, const ExampleSet *set)
{
    for (const EmbeddedFile *file = example_files; file->name; file++)
        for (const char *const *prefix = set->prefixes; *prefix; prefix++)
            if (g_str_has_prefix(file->path, *prefix))
                add_file(bundle, file);
    bundle->page = set->page;
    bundle->command = g_strdup(set->command);
}

/* A page knows better how to begin: to run an exercise would give its answer away. */
static void add_scenario(Bundle *bundle, const EmbeddedFile *scenario)
{
    add_file(bundle, scenario);
    const EmbeddedFile *page = page_of(scenario);
    if (page) {
        add_file(bundle, page);
        bundle->page = page->path;
        g_autofree char *pattern = g_strdup_printf("(ibfab [a-z -]+ \\Q%s\\E)", scenario->path);
        bundle->command = extract(pattern, page);
    }
    if (!bundle->command)
        bundle->command = g_strconcat("ibfab run ", scenario->path, NULL);
}

/* "4" and "04" both number 04-credits, and "t1" numbers t1-slow-job. */
static bool has_number(const EmbeddedFile *scenario, const char *number)
{
    g_autofree char *prefix = g_strconcat(strlen(number) == 1 ? "0" : "", number, "-", NULL);
    return g_str_has_prefix(scenario->path, LESSONS_FOLDER) && !strchr(number, '-') &&
           g_str_has_prefix(scenario->name, prefix);
}

static bool add_named(Bundle *bundle, const char *typed, GError **error)
{
    g_autofree char *wanted = g_strdelimit(g_ascii_strdown(typed, -1), "_", '-');
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const ExampleSet *set = example_sets; set->name; set++) {
        if (g_str_equal(set->name, wanted)) {
            add_set(bundle, set);
            return true;
        }
        g_strv_builder_add(names, set->name);
    }
    for (const EmbeddedFile *file = example_files; file->name; file++) {
        g_autofree char *name = example_name(file);
        if (!name)
            continue;
        if (g_strv_contains((const char *[]){name, file->name, file->path, NULL}, wanted) ||
            has_number(file, wanted)) {
            add_scenario(bundle, file);
            return true;
        }
        g_strv_builder_add(names, name);
    }
    g_auto(GStrv) known = g_strv_builder_end(names);
    g_autofree char *hint = suggest(wanted, (const char *const *)known);
    return fail(error, "ibfab examples: unknown example '%s'%s", typed,
                *hint ? hint : "; 'ibfab examples' lists them");
}

Bundle *bundle_find(const char *name, GError **error)
{
    g_autoptr(Bundle) bundle = g_new0(Bundle, 1);
    bundle->files = g_ptr_array_new();
    if (!add_named(bundle, name, error))
        return NULL;
    for (unsigned i = 0; i < bundle->files->len; i++)
        add_mentioned(bundle, bundle->files->pdata[i]);
    return g_steal_pointer(&bundle);
}

void bundle_free(Bundle *bundle)
{
    if (!bundle)
        return;
    g_ptr_array_unref(bundle->files);
    g_free(bundle->command);
    g_free(bundle);
}
