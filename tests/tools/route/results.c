#include "tests/tools/route/results.h"

json_t *results_of(int status, const char *const *argv)
{
    g_auto(Process) run = run_program(argv);
    ck_assert_msg(run.status == status, "exit %d: %.1500s", run.status, run.err);
    json_t *results = json_loads(run.out, 0, NULL);
    ck_assert_msg(results, "not JSON: %.200s", run.out);
    return results;
}

void assert_json(json_t *json, const char *path, const char *expected)
{
    g_autofree char *got =
        json_dumps(value_at(json, path), JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(9));
    g_strdelimit(got, "\"", '\'');
    ck_assert_msg(g_str_equal(got, expected), "%s is %.1000s, not %s", path, got, expected);
}

char *spoiled_tables(const char *switch_name, const char *host, unsigned port)
{
    g_auto(Process) dump = IBFAB("route", "fat-tree:k=4", "--engine", "ftree", "--dump-lfts", "-");
    g_autofree char *heading = g_strdup_printf("(%s):", switch_name);
    g_autofree char *remark = g_strdup_printf("'%s')", host);
    char *entry = strstr(strstr(dump.out, heading), remark);
    while (entry[-1] != '\n')
        entry--;
    entry[strlen("0x0001 00")] = (char)('0' + port);
    return scratch_file("spoiled.lfts", dump.out);
}
