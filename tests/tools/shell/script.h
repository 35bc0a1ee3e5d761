/* Runs scripts through the shell, as a user would. */
#pragma once

#include "tests/support/test.h"

/* `command` is a line of sh that gets the script as its input. In it, `ibfab` is the program under
 * test and $SCRATCH the test's own folder. */
Process feed_script(const char *command, const char *script);
/* `arguments` follow `ibfab shell`. */
Process shell_script(const char *arguments, const char *script);

/* Its lines that are not empty, each with single spaces between its words. */
GStrv squeezed_lines(const char *text);
