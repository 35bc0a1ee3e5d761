/* What a log of a terminal holds besides a command's output: escape sequences, carriage returns,
 * prompts with what was typed at them, and the first and last lines of script(1). */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Starts as zeroes. */
typedef struct {
    GRegex *prompt;
    bool after_prompt, has_output;
    bool is_log; /* it opened with a prompt, or a shell has announced one */
} TerminalLog;

void terminal_log_clear(TerminalLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TerminalLog, terminal_log_clear)

/* Takes all that out of the log's next line, which lacks its LF, and returns the new length. */
size_t terminal_log_clean(TerminalLog *log, char *line, size_t length);
