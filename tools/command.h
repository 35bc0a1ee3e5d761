/* What every command shares: exit statuses, option parsing, and messages on standard error. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/params.h"

typedef enum {
    EXIT_HELD = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_SIGNALLED = 128,
    /* plus the signal's number */
} ExitStatus;

/* Parses the options. If `operand_name` is not NULL, exactly one operand must remain, and it is
 * left in argv[1]; otherwise none may. The options' strings need no freeing: like the arguments,
 * they last as long as the program. */
bool command_parse(char ***argv, const char *operand_name, const char *summary,
                   const GOptionEntry *options, GError **error);

/* Sets a parameter from the text of the option with its name, unless that is NULL. */
bool command_set_param(const Param *param, void *options, const char *text, GError **error);

/* Users' text with its control characters spelled out, so that it cannot drive a terminal. */
char *printable(const char *text);
void print_warnings(const GPtrArray *warnings);

/* Each takes its own name in argv[0]. On an error, the status is EXIT_BAD_INPUT. */
typedef ExitStatus Command(char ***argv, GError **error);
