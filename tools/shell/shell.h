/* The shell: an operator at one port of a live fabric, and the commands that they can type.
 *
 * A command is a row that says what it takes. Its function gets the line already parsed, prints to
 * `call->out`, and gives the cause of a failure without its own name. */
#pragma once

#include <signal.h>

#include "tools/command.h"
#include "tools/run/live.h"

typedef struct {
    Live *live;
    PortRef port;       /* where the operator is logged in; port 0 of a switch */
    GPtrArray *started; /* the traffic that was typed; see traffic.c */
    uint32_t transactions;
    ExitStatus status; /* the worst of any command */
    bool has_ended;
    volatile sig_atomic_t is_interrupted;
} Shell;

enum { OPTION_KEYS = 128 };

typedef struct {
    int key;           /* its letter or, below ' ', a number for an option that has only a name */
    const char *name;  /* without the dashes */
    const char *value; /* what to call it, or NULL for a flag */
    const char *help;
} ShellOption;

typedef struct ShellCommand ShellCommand;

typedef struct {
    Shell *shell;
    const ShellCommand *command;
    FILE *out;
    const char *options[OPTION_KEYS]; /* by key: the value, "" for a flag, NULL if not given */
    char **operands;                  /* ends with NULL */
    unsigned operand_count;
    const char *line; /* as it was typed */

    /* For a command that sends MADs */
    PortRef port;
    SimTime timeout;
} Call;

enum { ANY_NUMBER = G_MAXINT };

struct ShellCommand {
    const char *name; /* of one or more words */
    const char *operands;
    unsigned least_operands, most_operands;
    const char *help; /* NULL for another name of the row before */
    bool (*run)(Call *call, GError **error);
    const ShellOption *options; /* ends with an empty row; may be NULL */
    const char *const *words;   /* to complete besides the names of nodes; may be NULL */
    GPtrArray *(*keys)(void);   /* the Params that it takes as KEY=VALUE; may be NULL */
    int variant;                /* for a function that serves several rows */
};

/* The live simulation must be up, and outlive the shell. */
Shell *shell_new(Live *live, PortRef port);
void shell_free(Shell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shell, shell_free)

/* Runs a line, and reports a failure on standard error. `number` is its place in a script, or 0. */
void shell_run_line(Shell *shell, const char *line, int number);
/* Keeps the worse of this and the status so far. */
void shell_note_status(Shell *shell, ExitStatus status);
/* A host's port, or a switch. */
bool find_login(const Scenario *scenario, const char *name, PortRef *port, GError **error);
/* Of the node where the operator is. */
const TopoNode *shell_node(const Shell *shell);

/* For a command that was understood, and that the fabric did not carry out. Returns false. */
bool fail_in_fabric(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Reports such a failure, after which the command goes on, and clears it. */
void call_warn(const Call *call, GError **error);
/* Fails once the operator has interrupted the command. */
bool call_goes_on(const Call *call, GError **error);
/* Runs the fabric like live_advance, and fails likewise. */
bool call_advance(const Call *call, SimTime until, LiveCondition *stop, void *context,
                  GError **error);
/* Decimal or 0x..., from `least` to `most`. */
bool parse_between(const char *text, const char *what, int64_t least, int64_t most,
                   unsigned *number, GError **error);
