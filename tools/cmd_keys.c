#include "tools/cmd_keys.h"

#include <stdio.h>

#include "models/workload/kind.h"
#include "sim/error.h"
#include "tools/keys/offers.h"
#include "tools/keys/schema.h"
#include "tools/keys/values.h"
#include "tools/output/json.h"
#include "tools/scenario/keys.h"

static void print_group(const char *title, const char *help, const ParamGroup *group)
{
    printf("\n## %s\n\n%s\n\n", title, help);
    puts("| Key | Type | Default | Range | Meaning |\n|---|---|---|---|---|");
    for (const Param *param = group->params; param < group->params + group->count; param++) {
        g_autofree char *range = range_text(param);
        printf("| `%s` | %s | %s | %s | %s |\n", param->name, type_names[param->type],
               param->fallback ? param->fallback : "", range, param->help);
    }
}

static void print_page(void)
{
    puts("# Scenario keys\n\n"
         "This page is the output of `ibfab keys`. [Scenarios](scenarios.md) explains the language "
         "and its units.");
    print_group("Top level", "These keys stand beside the sections below.", &top_params);
    for (const Section *section = scenario_sections; section->name; section++)
        print_group(section->name, section->help, section->group);
    for (const WorkloadKind *const *kind = workload_kinds; *kind; kind++) {
        g_autofree char *title = g_strconcat("traffic: ", (*kind)->key, NULL);
        g_autofree char *shared = g_strjoinv("`, `", (char **)(*kind)->shared_keys);
        g_autofree char *help =
            *shared ? g_strdup_printf("%s It also takes `%s`.", (*kind)->help, shared)
                    : g_strdup((*kind)->help);
        print_group(title, help, (*kind)->params);
    }
}

static void list_group(const char *prefix, const ParamGroup *group)
{
    for (const Param *param = group->params; param < group->params + group->count; param++) {
        g_auto(GStrv) offers = offered_values(group, param);
        g_autofree char *values = g_strjoinv(" ", offers);
        printf("%s%s=%s\n", prefix, param->name, values);
    }
}

static void print_list(void)
{
    list_group("", &top_params);
    for (const Section *section = scenario_sections; section->name; section++) {
        g_autofree char *prefix = g_strconcat(section->name, section->is_list ? ".0." : ".", NULL);
        list_group(prefix, section->group);
        for (const ParamGroup *const *group = section->also; *group; group++)
            list_group(prefix, *group);
        for (size_t i = 0; section->group == &traffic_params && workload_kinds[i]; i++)
            list_group(prefix, workload_kinds[i]->params);
    }
}

static void print_schema(void)
{
    json_auto_t *schema = scenario_schema();
    json_write(schema, stdout);
}

ExitStatus cmd_keys(char ***argv, GError **error)
{
    gboolean wants_schema = FALSE, wants_list = FALSE;
    const GOptionEntry options[] = {
        {"schema", 0, 0, G_OPTION_ARG_NONE, &wants_schema,
         "Print a JSON Schema instead, for editors", NULL},
        {"list", 0, 0, G_OPTION_ARG_NONE, &wants_list,
         "Print a line for each key as --set takes it, with its choices", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!command_parse(argv, NULL, "List every key of a scenario, as Markdown.", options, error))
        return EXIT_BAD_INPUT;
    if (wants_schema && wants_list) {
        fail(error, "ibfab keys: give --schema or --list, not both");
        return EXIT_BAD_INPUT;
    }
    if (wants_schema)
        print_schema();
    else if (wants_list)
        print_list();
    else
        print_page();
    return EXIT_HELD;
}
