/* Errors travel as GError. A message is the cause alone until a caller that knows the file and
 * line puts them in front. Each function returns false, for `return fail(...)`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define IBFAB_ERROR ibfab_error_quark()
GQuark ibfab_error_quark(void);

bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "file:line: cause", or "file: cause" where line is 0. */
bool fail_at(GError **error, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Puts "file:line: " before an error that is already set. */
bool locate_error(GError **error, const char *file, int line);

/* "; did you mean 'x'?" for the candidate nearest to a mistyped word, or "" if none is near. */
char *suggest(const char *word, const char *const *candidates);
