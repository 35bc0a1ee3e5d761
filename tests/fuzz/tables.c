/* For `ibfab route`: a dump of forwarding tables or, if it opens with a brace, a baseline; and a
 * list of roots. */
#include "tests/fuzz/fuzz.h"
#include "tools/cmd_route.h"

static void run(const GPtrArray *parts)
{
    save_part(parts, 0, "tables");
    const GString *tables = part_at(parts, 0);
    bool is_baseline = tables->str[0] == '{';
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "route", "leaf-spine:leaves=2,spines=2,hosts=2", "--json",
                            "/dev/null", NULL);
    if (is_baseline)
        g_strv_builder_add_many(words, "--baseline", "tables", "--fail", "1", "--samples", "2",
                                NULL);
    else if (tables->len)
        g_strv_builder_add_many(words, "--lfts", "tables", NULL);
    if (parts->len > 1)
        g_strv_builder_add_many(words, "--engine", "ftree,updn", "--roots", part_at(parts, 1)->str,
                                NULL);
    else if (!is_baseline)
        g_strv_builder_add_many(words, "--dump-lfts", "/dev/null", "--save-baseline", "/dev/null",
                                NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GError) error = NULL;
    settle(cmd_route(&argv, &error) != EXIT_BAD_INPUT, &error);
}

const FuzzTarget fuzz_tables = {"tables", run,
                                .examples = "scenarios/regression/baselines/{half,k4-lmc}*"};
