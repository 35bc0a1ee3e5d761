#include "tests/support/test.h"
#include "tools/scenario/expect.h"

static const char results_text[] =
    "{\"flows\": {\"a\": {\"status\": \"done\", \"bytes\": 1048576, \"gbps\": 24.9,"
    "                     \"latency_ns\": {\"max\": 1500.5}},"
    "             \"my-flow\": {\"status\": \"failed\", \"error\": \"retry\", \"gbps\": 74.7}},"
    " \"ports\": {\"leaf0:3\": {\"width\": \"4x\", \"up\": true, \"data\": 9007199254740993}},"
    " \"sm\": {\"unreached\": [{\"port\": \"h1:1\"}]}, \"deadlock\": null}";

static json_t *judge(const char *line, GError **error)
{
    json_auto_t *results = json_loads(results_text, 0, NULL);
    g_autoptr(Expectation) expectation = expectation_parse(line, (Place){"s.yaml", 9}, error);
    return expectation ? expectation_evaluate(expectation, results, error) : NULL;
}

static const struct {
    const char *line;
    bool holds;
} verdicts[] = {
    {"flows.a.gbps > 24", true},
    {"flows.a.gbps>24.9", false},
    {"flows.a.gbps >= 24.9", true},
    {"flows.a.gbps < 24.9", false},
    {"flows.a.gbps <= 24.9", true},
    {"flows.a.gbps != 24.9", false},
    {"flows.a.gbps < flows.my-flow.gbps", true},
    {"flows.a.status == 'done'", true},
    {"flows.a.status != \"done\"", false},
    {"ports[\"leaf0:3\"].up == True", true},
    {"ports['leaf0:3'].data == 9007199254740992", false},
    {"sm.unreached.length == 1", true},
    {"flows.length == 2", true},
    {"sm.unreached[0].port == 'h1:1'", true},
    {"flows.a.bytes == 2 + 1024 * 1024 - 4 / 2", true},
    {"flows.a.bytes - 1048575 - 2 == -1", true},
    {"flows.a.gbps / (flows.a.gbps + flows.my-flow.gbps) ~= 25% within 1e-9", true},
    {"flows.a.gbps ~= 25 within 0.5%", true},
    {"flows.a.gbps ~= 25 within 0.3%", false},
    {"flows.a.gbps ~= 25 within 0.3", true},
    {"flows.a.bytes == 1MiB", true},
    {"flows.a.gbps ~= 3.125GB/s within 200 Mb/s", true},
    {"flows.a.latency_ns.max ~= 1.5µs within 0.4ns", false},
    {"flows.a.latency_ns.max == 1.5005 us", true},
    {"deadlock == null", true},
    {"flows.a.error == null", true},
    {"flows.a.error == 'retry'", false},
    {"flows.my-flow.error == 'retry'", true},
    {"deadlock.cycle.length != 5", false},
    {"deadlock.typo == null", false},
    {"sm.unreached[1].port != 'h1:1'", false},
    {"flows.a.bytes / 0 != 1", false},
};

TEST_ROWS(a_line_holds_exactly_when_its_arithmetic_does, G_N_ELEMENTS(verdicts))
{
    g_autoptr(GError) error = NULL;
    json_auto_t *row = judge(verdicts[_i].line, &error);
    assert_no_error(error);
    ck_assert_int_eq(json_is_true(json_object_get(row, "ok")), verdicts[_i].holds);
}

TEST(a_row_shows_both_computed_sides)
{
    json_auto_t *row = judge("flows.a.bytes / 1024 > sm.unreached.length", NULL);
    ck_assert_int_eq(json_integer_value(json_object_get(row, "value")), 1024);
    ck_assert_int_eq(json_integer_value(json_object_get(row, "against")), 1);
}

static const struct {
    const char *line, *cause;
} refusals[] = {
    {"flows.a.gpbs > 1", "did you mean 'gbps'?"},
    {"flows.zebra.gbps > 1", "which has: a, my-flow"},
    {"flows.error == null", "no 'error' in flows"},
    {"flows.a.gbps.max > 1", "'gbps' is a number"},
    {"sm.unreached.count > 1", ".length"},
    {"flows.a.status == done", "text needs quotes"},
    {"ports['leaf0:3'].width == 4x", "text needs quotes"},
    {"flows.a.gbps > 5us", "cannot use '5us' here"},
    {"flows.a.status > 1", "is text, not a number"},
    {"flows.a.gbps != '24.9'", "is a number, but '24.9' is text"},
    {"flows.a.latency_ns + 1 < 5", "is a group of keys"},
    {"flows.a.gbps = 1", "expected one of =="},
    {"flows.a.gbps", "expected one of =="},
    {"flows.a.gbps ~= 25", "within 0.5%"},
    {"flows.a.gbps > 1,000", "the end of the line at ',000'"},
    {"1 < flows.a.gbps < 30", "the end of the line"},
    {"(flows.a.gbps > 1", "expected ')'"},
    {"ports[leaf0:3].up == true", "[\"name\"]"},
    {"flows.a.status == 'done", "not closed"},
    {"1 == 1", "reads nothing"},
    {"", "expected a path"},
};

TEST_ROWS(a_line_that_cannot_be_judged_is_refused_at_its_place, G_N_ELEMENTS(refusals))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(judge(refusals[_i].line, &error));
    assert_contains(error->message, "s.yaml:9: ");
    assert_contains(error->message, refusals[_i].cause);
}

TEST(endless_brackets_are_refused_by_length)
{
    g_autofree char *line = g_strnfill(1000000, '(');
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(judge(line, &error));
    assert_contains(error->message, "at most 2000 characters");
}
