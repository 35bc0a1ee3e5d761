/* Offers a live fabric to programs that use libumad2sim, and judges its scenario at the end. */
#include "tools/cmd_serve.h"

#include <unistd.h>

#include "models/mgmt/station.h"
#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/run/verdict.h"
#include "tools/serve/loop.h"
#include "tools/summary/summary.h"

#define COMMAND "ibfab serve"

typedef enum { SM_AS_FITS = -1, SM_EMBEDDED, SM_EXTERNAL } ManagerChoice;

typedef struct {
    const char *fabric;
    GStrv command; /* NULL for none */
    char *json_path, *pcap_path, *console_path, *socket_name, *node, *manager_text;
    char *usual_socket_name;
    GStrv assignments;
    gboolean quiet;
    ManagerChoice manager;
} Options;

static void clear_options(Options *options)
{
    g_strfreev(options->command);
    g_free(options->usual_socket_name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Cuts off "--" and all after it. */
static GStrv take_command(char **argv)
{
    while (*argv && !g_str_equal(*argv, "--"))
        argv++;
    GStrv command = *argv ? g_strdupv(argv + 1) : NULL;
    for (; *argv; argv++)
        g_clear_pointer(argv, g_free);
    return command;
}

static char *usual_socket_name(const Options *options)
{
    if (options->command)
        return g_strdup_printf("ibfab-%d-%08x", getpid(), g_random_int());
    return g_strdup(g_getenv("IBSIM_SOCKNAME") ? g_getenv("IBSIM_SOCKNAME") : "sim");
}

static bool check_options(Options *options, GError **error)
{
    static const char *const managers[] = {"embedded", "external", NULL};
    static const Param manager = {"--sm", PARAM_CHOICE, offsetof(Options, manager),
                                  .choices = managers};
    if (!command_set_param(&manager, options, options->manager_text, error))
        return false;
    if (options->command && !*options->command)
        return fail(error, "no COMMAND follows '--'");
    if (!options->socket_name)
        options->socket_name = options->usual_socket_name = usual_socket_name(options);
    if (strlen(options->socket_name) > LONGEST_SOCKET_NAME)
        return fail(error, "a socket's name has at most %d bytes", LONGEST_SOCKET_NAME);
    if (is_standard_output(options->pcap_path) && isatty(STDOUT_FILENO))
        return fail(error, "a capture is not text; send it to a file or a pipe");
    if (same_file(options->console_path, options->json_path) ||
        same_file(options->console_path, options->pcap_path))
        return fail(error, "'%s' is an input, and would be overwritten", options->console_path);
    return outputs_differ((const char *[]){"--json", "--pcap", NULL},
                          (const char *[]){options->json_path, options->pcap_path}, error);
}

static bool parse_options(char ***argv, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"sm", 0, 0, G_OPTION_ARG_STRING, &options->manager_text,
         "Run ibfab's own subnet manager, or wait for one to attach", "embedded|external"},
        {"node", 0, 0, G_OPTION_ARG_FILENAME, &options->node,
         "Attach clients here, unless SIM_HOST names another; by default the first node", "NODE"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &options->socket_name,
         "Listen under this IBSIM_SOCKNAME", "NAME"},
        {"console", 0, 0, G_OPTION_ARG_FILENAME, &options->console_path,
         "Take console commands from a file or a named pipe", "F"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options->json_path, "Write the results as JSON",
         "F"},
        {"pcap", 0, 0, G_OPTION_ARG_FILENAME, &options->pcap_path,
         "Write a capture that Wireshark reads", "F"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->assignments,
         "Change a key, as in links.speed=HDR; may be repeated", "KEY=VALUE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print only warnings and failures",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    options->command = take_command(*argv);
    if (!command_parse(
            argv, "FABRIC",
            "Offer a scenario or a topology to OpenSM and infiniband-diags, as ibsim does.\n"
            "With '-- COMMAND' at the end, run it against the fabric and stop when it ends.\n"
            "Without, standard input is ibsim's console; Help lists its commands.",
            entries, error))
        return false;
    options->fabric = (*argv)[1];
    return check_options(options, error) || locate_error(error, COMMAND, 0);
}

/* A topology alone has no manager unless a key asks for one, and OpenSM needs none beside it. */
static bool wants_embedded_manager(const Options *options)
{
    if (options->manager != SM_AS_FITS)
        return options->manager == SM_EMBEDDED;
    g_autofree char *program = options->command ? g_path_get_basename(*options->command) : NULL;
    if (g_strcmp0(program, "opensm") == 0)
        return false;
    for (char **assignment = options->assignments; assignment && *assignment; assignment++)
        if (g_str_has_prefix(*assignment, "sm") || g_str_has_prefix(*assignment, "managers"))
            return true;
    return is_scenario_file(options->fabric);
}

static bool check_paths(const Live *live, GError **error)
{
    if (live->scenario->expectations->len == 0)
        return true;
    json_auto_t *shape = results_shape(live->simulation, false, error);
    return shape;
}

/* Ports boot as ibsim's do: with the file's LIDs, and with all their VLs in operation, which
 * OpenSM's dfsssp counts before it has set any. */
static void ready_for_outside_manager(const Fabric *fabric)
{
    for (uint32_t node = 0; node < fabric->topology->node_count; node++) {
        const Agent *agent = &management_station(fabric->management, node)->agent;
        agent_recall_lids(agent);
        for (unsigned number = 1; number <= agent->node->port_count; number++) {
            PortCold *cold = node_port(agent->node, number)->cold;
            cold->operational_vls = cold->vl_capacity;
        }
    }
}

static Live *open_fabric(const Options *options, GError **error)
{
    LiveOptions wanted = {
        .fabric = options->fabric,
        .assignments = (const char *const *)options->assignments,
        .external_manager = !wants_embedded_manager(options),
        .manager_may_attach = true,
    };
    Live *live = live_open(&wanted, error);
    if (live && live->scenario->sm.seat_count == 0)
        ready_for_outside_manager(live->fabric);
    return live;
}

static void announce(const Server *server)
{
    g_autofree char *library = find_client_library(NULL);
    g_autofree char *socket_name = g_shell_quote(server->socket_name);
    g_autofree char *node =
        printable(node_name(server->live->scenario->names, server->default_port.node));
    fprintf(stderr,
            "Serving %u nodes, with %s subnet manager. Clients attach at %s, or at SIM_HOST:\n"
            "  IBSIM_SOCKNAME=%s LD_PRELOAD=%s COMMAND\n",
            server->live->fabric->topology->node_count,
            server->live->scenario->sm.seat_count ? "the embedded" : "no", node, socket_name,
            library ? library : "libumad2sim.so");
}

static bool is_judged(const Options *options, const Scenario *scenario)
{
    return scenario->expectations->len || (options->json_path && scenario->traffic->len);
}

/* A run that was stopped early counts as one that has reached its `until`. */
static void finish_scenario(const Options *options, Loop *loop)
{
    Live *live = loop->server->live;
    if (is_judged(options, live->scenario))
        loop_finish_scenario(loop);
    if (!live_is_idle(live))
        live->scenario->until = live_now(live) - live->fabric->time_zero;
}

static ExitStatus report(const Options *options, const Server *server, Output *json, GError **error)
{
    const Scenario *scenario = server->live->scenario;
    bool has_summary = !options->quiet && scenario->traffic->len;
    if (!json && !has_summary && !is_judged(options, scenario))
        return live_stop_capture(server->live, error) ? EXIT_HELD : EXIT_BAD_INPUT;
    json_auto_t *results = live_finish(server->live, json, error);
    if (!results)
        return EXIT_BAD_INPUT;
    json_object_set_new(results, "serve", server_json(server));
    if (json)
        json_write(results, output_stream(json));
    if (!live_commit(server->live, json, error))
        return EXIT_BAD_INPUT;
    if (has_summary)
        print_summary(screen_of(stderr), results);
    if (!is_judged(options, scenario))
        return EXIT_HELD;
    g_autoptr(GPtrArray) faults = run_faults(scenario, results);
    print_faults(screen_of(stderr), faults);
    return faults->len ? EXIT_CHECK_FAILED : EXIT_HELD;
}

static ExitStatus serve(const Options *options, Server *server, Output *json, GError **error)
{
    bool stdout_is_taken =
        is_standard_output(options->json_path) || is_standard_output(options->pcap_path);
    g_autoptr(Console) console = console_new(server, stdout_is_taken ? stderr : stdout);
    if (options->console_path && !console_open(console, options->console_path, error))
        return EXIT_BAD_INPUT;
    if (!options->command)
        console_add_input(console, STDIN_FILENO, "stdin");
    g_auto(Loop) loop = loop_new(server, console);
    g_autoptr(Child) child = NULL;
    if (options->command &&
        !(loop.child = child = child_start(options->command, console, stdout_is_taken, error)))
        return EXIT_BAD_INPUT;
    if (!child && !options->quiet)
        announce(server);
    loop_serve(&loop);
    if (!child || child->status == 0)
        finish_scenario(options, &loop);
    ExitStatus status = loop.error ? EXIT_BAD_INPUT : report(options, server, json, error);
    if (loop.error)
        g_propagate_error(error, g_steal_pointer(&loop.error));
    if (!child)
        return status;
    loop_end_stragglers(&loop);
    remove_leavings(server);
    return child->status ? (ExitStatus)child->status : status;
}

ExitStatus cmd_serve(char ***argv, GError **error)
{
    g_auto(Options) options = {.manager = SM_AS_FITS};
    if (!parse_options(argv, &options, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Live) live = open_fabric(&options, error);
    g_autoptr(Output) json = NULL;
    if (!live || !check_paths(live, error) ||
        (options.json_path && !(json = live_open_output(live, options.json_path, error))) ||
        (options.pcap_path && !live_start_capture(live, options.pcap_path, NULL, error)) ||
        !live_bring_up(live, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Server) server = server_new(live, options.socket_name, options.node, error);
    if (!server) {
        locate_error(error, COMMAND, 0);
        return EXIT_BAD_INPUT;
    }
    return serve(&options, server, json, error);
}
