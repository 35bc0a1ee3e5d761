#include "tools/shell/shell.h"

#include <errno.h>

#include "models/mgmt/client.h"
#include "sim/error.h"
#include "sim/units.h"
#include "tools/shell/arguments.h"
#include "tools/shell/commands.h"
#include "tools/shell/mads.h"

enum { FAILED_IN_FABRIC = 1 }; /* a code of IBFAB_ERROR */

Shell *shell_new(Live *live, PortRef port)
{
    Shell *shell = g_new(Shell, 1);
    *shell = (Shell){.live = live,
                     .port = port,
                     .started = g_ptr_array_new_with_free_func(started_traffic_free)};
    management_answer_pings(live->fabric->management);
    return shell;
}

void shell_free(Shell *shell)
{
    g_ptr_array_unref(shell->started);
    g_free(shell);
}

bool find_login(const Scenario *scenario, const char *name, PortRef *port, GError **error)
{
    PortRef found = {0};
    bool is_switch = names_find_node(scenario->names, name, &found.node, NULL) &&
                     scenario->topology->nodes[found.node].kind == NODE_SWITCH;
    if (!is_switch && !names_find_host(scenario->names, name, &found, error))
        return false;
    *port = found;
    return true;
}

const TopoNode *shell_node(const Shell *shell)
{
    return &shell->live->scenario->topology->nodes[shell->port.node];
}

bool fail_in_fabric(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(IBFAB_ERROR, FAILED_IN_FABRIC, format, arguments));
    va_end(arguments);
    return false;
}

void shell_note_status(Shell *shell, ExitStatus status)
{
    shell->status = MAX(shell->status, status);
}

static void report(Shell *shell, const GError *error)
{
    bool in_fabric = g_error_matches(error, IBFAB_ERROR, FAILED_IN_FABRIC);
    shell_note_status(shell, in_fabric ? EXIT_CHECK_FAILED : EXIT_BAD_INPUT);
    g_autofree char *message = printable(error->message);
    fflush(stdout);
    fprintf(stderr, "%s\n", message);
}

/* What the scenario's loader finds has the command's name already, as its place. */
static void name_command(const Call *call, GError **error)
{
    g_autofree char *prefix = g_strconcat(call->command->name, ": ", NULL);
    if (!g_str_has_prefix((*error)->message, prefix))
        g_prefix_error_literal(error, prefix);
}

void call_warn(const Call *call, GError **error)
{
    name_command(call, error);
    if (!call->shell->is_interrupted)
        report(call->shell, *error);
    g_clear_error(error);
}

bool call_goes_on(const Call *call, GError **error)
{
    return !call->shell->is_interrupted || fail_in_fabric(error, "interrupted");
}

typedef struct {
    const Shell *shell;
    LiveCondition *stop;
    void *context;
} Vigil;

static bool is_over(void *context)
{
    const Vigil *vigil = context;
    return vigil->shell->is_interrupted || (vigil->stop && vigil->stop(vigil->context));
}

bool call_advance(const Call *call, SimTime until, LiveCondition *stop, void *context,
                  GError **error)
{
    return live_advance(call->shell->live, until, is_over, &(Vigil){call->shell, stop, context},
                        error) &&
           call_goes_on(call, error);
}

bool parse_between(const char *text, const char *what, int64_t least, int64_t most,
                   unsigned *number, GError **error)
{
    int64_t count;
    if (!parse_count(text, &count, NULL) || count < least || count > most)
        return fail(error, "'%s' is no %s; expected a number from %d to %u", text, what, (int)least,
                    (unsigned)most);
    *number = count;
    return true;
}

static bool run_call(Call *call, GError **error)
{
    if (!call->options['h'])
        return choose_sender(call, error) && call->command->run(call, error);
    print_command_help(call->out, call->command);
    return true;
}

static bool run_into_file(Call *call, const char *path, GError **error)
{
    g_autoptr(Output) file = live_open_output(call->shell->live, path, error);
    if (!file)
        return false;
    call->out = output_stream(file);
    return run_call(call, error) && output_commit(file, error);
}

/* The program may stop reading, as `head` does. */
static bool run_into_program(Call *call, const char *program, GError **error)
{
    fflush(stdout);
    call->out = popen(program, "w");
    if (!call->out)
        return fail(error, "cannot run '%s': %s", program, g_strerror(errno));
    struct sigaction before;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    bool ran = run_call(call, error);
    fflush(call->out); /* or a failure to write would hide the status */
    if (pclose(call->out) != 0)
        shell_note_status(call->shell, EXIT_CHECK_FAILED);
    sigaction(SIGPIPE, &before, NULL);
    return ran;
}

static bool run_redirected(Call *call, const Line *line, GError **error)
{
    switch (line->redirection) {
    case '>':
        return run_into_file(call, line->destination, error);
    case '|':
        return run_into_program(call, line->destination, error);
    default:
        return run_call(call, error);
    }
}

static bool run_line(Shell *shell, const char *text, GError **error)
{
    g_auto(Line) line = {0};
    if (!line_split(text, &line, error))
        return false;
    if (!line.words)
        return true;
    unsigned used;
    Call call = {shell, find_command(line.words, &used, error), stdout, .line = line.text};
    if (!call.command)
        return false;
    if (parse_arguments(&call, line.words + used - 1, error) && run_redirected(&call, &line, error))
        return true;
    name_command(&call, error);
    return false;
}

void shell_run_line(Shell *shell, const char *line, int number)
{
    g_autoptr(GError) error = NULL;
    shell->is_interrupted = false;
    if (!run_line(shell, line, &error)) {
        if (number)
            locate_error(&error, "stdin", number);
        report(shell, error);
    }
    fflush(stdout);
}
