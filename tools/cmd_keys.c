#include "tools/cmd_keys.h"

#include <stdio.h>

#include "models/workload/kind.h"
#include "tools/scenario/keys.h"

static const char *const type_names[] = {
    [PARAM_FLAG] = "flag", [PARAM_CHOICE] = "choice", [PARAM_COUNT] = "integer",
    [PARAM_SIZE] = "size", [PARAM_TIME] = "time",     [PARAM_LENGTH] = "length",
    [PARAM_RATE] = "rate", [PARAM_RATIO] = "number",  [PARAM_TEXT] = "text",
    [PARAM_LIST] = "list",
};

static char *range_of(const Param *param)
{
    if (param->type == PARAM_CHOICE)
        return g_strjoinv(", ", (char **)param->choices);
    if (param->max)
        return g_strdup_printf("%s to %s", param->min ? param->min : "0", param->max);
    return param->min ? g_strdup_printf("%s or more", param->min) : g_strdup("");
}

static void print_group(const char *title, const char *help, const ParamGroup *group)
{
    printf("\n## %s\n\n%s\n\n", title, help);
    puts("| Key | Type | Default | Range | Meaning |\n|---|---|---|---|---|");
    for (const Param *param = group->params; param < group->params + group->count; param++) {
        g_autofree char *range = range_of(param);
        printf("| `%s` | %s | %s | %s | %s |\n", param->name, type_names[param->type],
               param->fallback ? param->fallback : "", range, param->help);
    }
}

ExitStatus cmd_keys(char ***argv, GError **error)
{
    if (!command_parse(argv, NULL, "List every key of a scenario, as Markdown.",
                       (GOptionEntry[]){G_OPTION_ENTRY_NULL}, error))
        return EXIT_BAD_INPUT;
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
    return EXIT_HELD;
}
