#include "tools/cmd_shell.h"

#include <unistd.h>

#include "sim/error.h"
#include "tools/results/fabric.h"
#include "tools/shell/prompt.h"
#include "tools/summary/parts.h"

#define COMMAND "ibfab shell"

typedef struct {
    GStrv assignments;
    char *node, *pcap_path;
    gboolean echoes, hides_hints;
} Options;

static bool parse_options(char ***argv, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"login", 0, 0, G_OPTION_ARG_FILENAME, &options->node,
         "Start at this host or switch; by default the first host", "NODE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->assignments,
         "Change a key, as in links.speed=HDR; may be repeated", "KEY=VALUE"},
        {"pcap", 0, 0, G_OPTION_ARG_FILENAME, &options->pcap_path,
         "Write a capture that Wireshark reads, from power-on", "F"},
        {"echo", 0, 0, G_OPTION_ARG_NONE, &options->echoes,
         "Print each line of a script before its output", NULL},
        {"no-hints", 0, 0, G_OPTION_ARG_NONE, &options->hides_hints,
         "Do not warn of traffic that is bound to fail, as no real fabric would", NULL},
        G_OPTION_ENTRY_NULL,
    };
    return command_parse(argv, "SCENARIO|TOPOLOGY",
                         "Operate a live fabric with administrators' commands; 'help' lists them.\n"
                         "They come from the terminal, or from a script on standard input.",
                         entries, error) &&
           (!is_standard_output(options->pcap_path) ||
            fail(error, COMMAND ": --pcap needs a file, as standard output carries text"));
}

static bool first_login(const Scenario *scenario, const char *name, PortRef *port, GError **error)
{
    if (name)
        return find_login(scenario, name, port, error) ||
               locate_error(error, COMMAND ": --login", 0);
    g_autoptr(GArray) hosts = topology_hosts(scenario->topology);
    if (hosts->len == 0)
        return fail(error, COMMAND ": no host is cabled; name a switch with --login");
    *port = g_array_index(hosts, PortRef, 0);
    return true;
}

static void greet(const Scenario *scenario)
{
    json_auto_t *fabric = fabric_json(scenario->topology);
    g_autofree char *description = describe_fabric(fabric);
    printf("%s. 'help' lists the commands, and Tab completes them.\n", description);
}

/* A person has seen each failure, so only a script's count. */
static ExitStatus operate(Shell *shell, const Options *options, GError **error)
{
    if (!isatty(STDIN_FILENO))
        return read_script(shell, options->echoes, error) ? shell->status : EXIT_BAD_INPUT;
    greet(shell->live->scenario);
    read_from_terminal(shell);
    return EXIT_HELD;
}

ExitStatus cmd_shell(char ***argv, GError **error)
{
    Options options = {0};
    if (!parse_options(argv, &options, error))
        return EXIT_BAD_INPUT;
    LiveOptions fabric = {.fabric = (*argv)[1],
                          .assignments = (const char *const *)options.assignments,
                          .takes_more_traffic = true};
    g_autoptr(Live) live = live_open(&fabric, error);
    PortRef port = {0};
    if (!live || !first_login(live->scenario, options.node, &port, error) ||
        (options.pcap_path && !live_start_capture(live, options.pcap_path, NULL, error)) ||
        !live_bring_up(live, error))
        return EXIT_BAD_INPUT;
    live->hides_warnings = options.hides_hints;
    g_autoptr(Shell) shell = shell_new(live, port);
    ExitStatus status = operate(shell, &options, error);
    return *error || live_stop_capture(live, error) ? status : EXIT_BAD_INPUT;
}
