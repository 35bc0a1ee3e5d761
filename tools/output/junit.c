#include "tools/output/junit.h"

#include "tools/output/xml.h"

void add_check(json_t *checks, const char *name, bool ok, char *detail)
{
    json_array_append_new(checks, json_pack("{so sb so}", "name", json_text(name), "ok", ok,
                                            "detail", json_text(detail)));
    g_free(detail);
}

void skip_check(json_t *check, const char *why)
{
    json_object_update_new(check,
                           json_pack("{sb sb ss}", "ok", false, "skipped", true, "detail", why));
}

bool check_has_failed(const json_t *check)
{
    return !flag_at(check, "ok") && !flag_at(check, "skipped");
}

static void write_case(const json_t *check, const char *suite_name, FILE *stream)
{
    g_autofree char *name = xml_escaped(text_at(check, "name"));
    g_autofree char *detail = xml_escaped(text_at(check, "detail"));
    fprintf(stream, "    <testcase classname=\"%s\" name=\"%s\">\n", suite_name, name);
    if (flag_at(check, "ok"))
        fprintf(stream, "      <system-out>%s</system-out>\n", detail);
    else if (flag_at(check, "skipped"))
        fprintf(stream, "      <skipped message=\"%s\"/>\n", detail);
    else
        fprintf(stream, "      <failure message=\"%s\">%s</failure>\n", detail, detail);
    fputs("    </testcase>\n", stream);
}

static void write_suite(const json_t *suite, FILE *stream)
{
    const json_t *checks = json_object_get(suite, "checks");
    size_t count = json_array_size(checks), failures = 0, skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += check_has_failed(json_array_get(checks, i));
        skipped += flag_at(json_array_get(checks, i), "skipped");
    }
    g_autofree char *name = xml_escaped(text_at(suite, "name"));
    fprintf(stream, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\"", name,
            count, failures);
    if (skipped)
        fprintf(stream, " skipped=\"%zu\"", skipped);
    fputs(">\n", stream);
    for (size_t i = 0; i < count; i++)
        write_case(json_array_get(checks, i), name, stream);
    fputs("  </testsuite>\n", stream);
}

void junit_write(const json_t *suites, FILE *stream)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", stream);
    for (size_t i = 0; i < json_array_size(suites); i++)
        write_suite(json_array_get(suites, i), stream);
    fputs("</testsuites>\n", stream);
}
