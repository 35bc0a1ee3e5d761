/* Holds the pages' links, and the names of pages and files in them, to what exists. */
#include "tests/docs/steps.h"
#include "tests/support/test.h"

/* Each match of `pattern` in the page's prose, as what it captures. */
static GStrv captures(const char *pattern, const char *text)
{
    g_autofree char *prose = page_prose(text);
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, prose, G_REGEX_MULTILINE, 0);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (unsigned i = 1; i < g_strv_length(pieces); i += 2)
        g_strv_builder_add(found, pieces[i]);
    return g_strv_builder_end(found);
}

/* GitHub makes an anchor of a heading's letters, digits, `_` and `-`, with `-` for each space. */
static bool has_anchor(const char *text, const char *anchor)
{
    g_autoptr(GRegex) dropped = g_regex_new("[^\\w -]", 0, 0, NULL);
    g_auto(GStrv) headings = captures("^#+ (.*)", text);
    for (char **heading = headings; *heading; heading++) {
        g_autofree char *lower = g_utf8_strdown(*heading, -1);
        g_autofree char *kept = g_regex_replace_literal(dropped, lower, -1, 0, "", 0, NULL);
        if (g_str_equal(g_strdelimit(kept, " ", '-'), anchor))
            return true;
    }
    return false;
}

static bool leads_somewhere(const char *path, const char *text, const char *target)
{
    g_auto(GStrv) parts = g_strsplit(target, "#", 2);
    if (!*parts[0])
        return has_anchor(text, parts[1]);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = g_build_filename(folder, parts[0], NULL);
    if (!g_file_test(file, G_FILE_TEST_EXISTS))
        return false;
    g_autofree char *other = parts[1] ? file_text(file) : NULL;
    return !other || has_anchor(other, parts[1]);
}

static void add_dead_ends(GString *dead, const char *path, const char *text)
{
    g_auto(GStrv) targets = captures("(?:\\]\\(|^\\[[^]]+\\]: )(?!https?:)([^) \n]+)", text);
    for (char **target = targets; *target; target++)
        if (!leads_somewhere(path, text, *target))
            g_string_append_printf(dead, "%s: %s\n", path, *target);
    g_auto(GStrv) files = captures("`((?:docs|make|models|profiles|scenarios|scripts|sim|tests|"
                                   "tools|topologies)/[a-z0-9_./-]*)`",
                                   text);
    for (char **file = files; *file; file++)
        if (!g_file_test(*file, G_FILE_TEST_EXISTS))
            g_string_append_printf(dead, "%s: %s\n", path, *file);
}

TEST(every_link_anchor_and_named_file_exists)
{
    g_autoptr(GString) dead = g_string_new(NULL);
    const GPtrArray *paths = page_paths(PAGES_ALL);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *text = file_text(paths->pdata[i]);
        add_dead_ends(dead, paths->pdata[i], text);
    }
    ck_assert_msg(dead->len == 0, "these lead nowhere:\n%.3500s", dead->str);
}

TEST(a_missing_file_or_heading_is_caught)
{
    g_autoptr(GString) dead = g_string_new(NULL);
    add_dead_ends(dead, "docs/a.md",
                  "## The `--set` key\n```sh\n# b\n```\n[1](#the---set-key) [2](#b) [3](no.md) "
                  "[4](keys.md#links) [5](keys.md#no) `sim/no.c` `sim/`");
    ck_assert_str_eq(dead->str, "docs/a.md: #b\ndocs/a.md: no.md\ndocs/a.md: keys.md#no\n"
                                "docs/a.md: sim/no.c\n");
}

TEST(the_readme_links_to_every_page_of_the_manual)
{
    g_autofree char *readme = file_text("README.md");
    const GPtrArray *paths = page_paths(PAGES_MANUAL);
    for (unsigned i = 0; i < paths->len; i++)
        ck_assert_msg(g_str_equal(paths->pdata[i], "README.md") || strstr(readme, paths->pdata[i]),
                      "README.md lacks %s", (char *)paths->pdata[i]);
}
