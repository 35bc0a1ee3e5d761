/* A temporary file beside its target, which it replaces in one step. A signal that ends the program
 * removes every draft first. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct Draft Draft;

/* These two leave the cause of a failure in errno. The descriptor is the caller's to close. */
Draft *draft_new(const char *target, mode_t mode, int *descriptor);
bool draft_replace_target(Draft *draft);
/* Removes the file, unless it has replaced its target. */
void draft_free(Draft *draft);

/* Ends the program as that signal would. Safe in a signal handler. */
void remove_drafts_and_die(int signal_number);
