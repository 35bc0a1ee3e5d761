#include <glob.h>
#include <jansson.h>

#include "tests/support/test.h"

/* The benchmarks are too long to run here. */
TEST(every_shipped_scenario_has_expectations_and_meets_them)
{
    glob_t found;
    ck_assert_int_eq(glob("scenarios/*/*.yaml", 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        if (g_str_has_prefix(*path, "scenarios/benchmarks/"))
            continue;
        g_auto(Process) run = IBFAB("run", *path, "--json", "-", "--quiet");
        ck_assert_msg(run.status == 0, "%s: %.1500s", *path, run.err);
        json_auto_t *results = json_loads(run.out, 0, NULL);
        ck_assert_msg(json_array_size(json_object_get(results, "expect")), "%s checks nothing",
                      *path);
    }
    globfree(&found);
}
