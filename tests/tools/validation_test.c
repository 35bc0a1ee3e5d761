/* Keeps docs/validation.md true. A row links to its scenario, and the link's title is the
 * expression that gives ibfab's figure. */
#include <glob.h>
#include <math.h>

#include "tests/support/run.h"

enum { MEASURED = 3, IBFAB_FIGURE, DIFFERENCE, KIND, SOURCE, SCENARIO, CELL_COUNT = SCENARIO + 2 };

static GStrv page_lines(void)
{
    g_autofree char *page = file_text("docs/validation.md");
    return g_strsplit(page, "\n", -1);
}

/* NULL for a line that links to no scenario. */
static GStrv cells_of(const char *line)
{
    if (line[0] != '|' || !strstr(line, "](../scenarios/validation/"))
        return NULL;
    GStrv cells = g_strsplit(line, "|", -1);
    ck_assert_msg(g_strv_length(cells) == CELL_COUNT, "%s", line);
    for (char **cell = cells; *cell; cell++)
        g_strstrip(*cell);
    return cells;
}

/* `measured` is a number, "11 to 14" or "over 80", with its unit. */
static char *difference_from(const char *measured, double value)
{
    if (g_str_has_prefix(measured, "over "))
        return g_strdup(value > g_ascii_strtod(measured + strlen("over "), NULL) ? "over"
                                                                                 : "under");
    char *rest;
    double low = g_ascii_strtod(measured, &rest);
    if (!g_str_has_prefix(rest, " to "))
        return g_strdup_printf("%+.1f%%", round(1000 * (value / low - 1)) / 10 + 0.0); /* no -0 */
    double high = g_ascii_strtod(rest + strlen(" to "), NULL);
    return g_strdup(value >= low && value <= high ? "in range" : "out of range");
}

static void check_row(const Run *run, GStrv cells)
{
    g_auto(GStrv) link = g_strsplit(cells[SCENARIO], "\"", -1);
    ck_assert_msg(g_strv_length(link) == 3, "no expression in %s", cells[SCENARIO]);
    double value = run_number(run, "%s", link[1]);
    const char *point = strchr(cells[IBFAB_FIGURE], '.');
    int decimals = point ? (int)strspn(point + 1, "0123456789") : 0;
    g_autofree char *figure = g_strdup_printf("%.*f", decimals, value);
    g_autofree char *difference = difference_from(cells[MEASURED], value);
    ck_assert_msg(g_str_equal(figure, cells[IBFAB_FIGURE]) &&
                      g_str_equal(difference, cells[DIFFERENCE]),
                  "%s should read | %s | %s |", cells[SCENARIO], figure, difference);
}

static void check_rows_of(const char *path, GStrv lines)
{
    g_autofree char *text = file_text(path);
    g_auto(Run) run = run_scenario("%s", text);
    unsigned rows = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = cells_of(*line);
        if (cells && strstr(cells[SCENARIO], path)) {
            check_row(&run, cells);
            rows++;
        }
    }
    ck_assert_msg(rows > 0, "%s has no row", path);
}

TEST(the_page_gives_what_each_validation_scenario_gives)
{
    g_auto(GStrv) lines = page_lines();
    glob_t found;
    ck_assert_int_eq(glob("scenarios/validation/*.yaml", 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++)
        check_rows_of(*path, lines);
    globfree(&found);
}

TEST(each_row_has_a_scenario_and_at_least_half_of_each_table_is_predicted)
{
    g_auto(GStrv) lines = page_lines();
    int lead = 0, rows = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = cells_of(*line);
        if (!cells) {
            ck_assert_msg(lead >= 0, "mostly fitted, above line %td", line - lines + 1);
            lead = 0;
            continue;
        }
        const char *start = strstr(cells[SCENARIO], "scenarios/");
        g_autofree char *path = g_strndup(start, strcspn(start, " )"));
        ck_assert_msg(g_file_test(path, G_FILE_TEST_EXISTS), "there is no %s", path);
        lead += g_str_equal(cells[KIND], "predicted") ? 1 : -1;
        rows++;
    }
    ck_assert_int_ge(rows, 10);
}
