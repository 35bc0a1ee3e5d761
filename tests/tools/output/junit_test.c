#include "tests/support/test.h"
#include "tools/output/junit.h"

static void note_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element,
                         const char **names, const char **values, void *outline,
                         GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(outline, "<%s", element);
    for (size_t i = 0; names[i]; i++)
        if (g_strv_contains((const char *[]){"name", "tests", "failures", NULL}, names[i]))
            g_string_append_printf(outline, "|%s", values[i]);
}

/* The elements, with their names and counts, as a parser sees them. */
static char *outline_of(const char *xml)
{
    GString *outline = g_string_new(NULL);
    static const GMarkupParser parser = {.start_element = note_element};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, outline, NULL);
    ck_assert(g_markup_parse_context_parse(context, xml, -1, NULL));
    ck_assert(g_markup_parse_context_end_parse(context, NULL));
    return g_string_free(outline, FALSE);
}

TEST(any_name_stays_text)
{
    static const char name[] = "</a>&\"']]>\x01\n\xEF\xBF\xBF\xFF";
    json_t *checks = json_array();
    add_check(checks, name, false, g_strdup(name));
    json_auto_t *suites = json_pack("[{ss so}]", "name", "s", "checks", checks);
    g_autofree char *xml = NULL;
    size_t size;
    FILE *stream = open_memstream(&xml, &size);
    junit_write(suites, stream);
    fclose(stream);
    g_autofree char *outline = outline_of(xml);
    ck_assert_str_eq(outline, "<testsuites<testsuite|s|1|1<testcase|</a>&\"']]>\\x01\\x0a\\uffff"
                              "\xEF\xBF\xBD<failure");
}

TEST(route_has_a_suite_for_each_engine)
{
    g_auto(Process) route =
        IBFAB("route", "ring", "--engine=minhop", "--engine=ftree", "--junit=-");
    g_autofree char *outline = outline_of(route.out);
    assert_contains(outline, "<testsuite|ring minhop|4|1<");
    assert_contains(outline, "<testcase|credit loop<failure<testsuite|ring ftree|1|1<");
}

TEST(run_has_a_case_for_deadlock_each_flow_and_each_expectation)
{
    g_autofree char *path = scratch_file(
        "s.yaml", "topology: ring\ntraffic: {name: a, pattern: shift, by: 2, size: 4MiB}\n"
                  "expect: [totals.dropped < 1, flows.a.messages > 4]");
    g_auto(Process) run = IBFAB("run", path, "--junit", "-");
    ck_assert_int_eq(run.status, 1);
    g_autofree char *outline = outline_of(run.out);
    assert_contains(outline, "|4|2<testcase|no deadlock<failure<testcase|flow a<system-out"
                             "<testcase|totals.dropped < 1<system-out"
                             "<testcase|flows.a.messages > 4<failure");
}
