/* An output file that replaces its predecessor only once it is whole, so that a failed run spoils
 * nothing. The path "-" is standard output. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Output Output;

Output *output_open(const char *path, GError **error);
/* Write errors need no checking here: output_commit reports the first. */
FILE *output_stream(Output *output);
bool output_commit(Output *output, GError **error);
/* Without a commit, what was written is thrown away, as it is if a signal ends the program. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

/* Two names of one regular file, or one name of a file that is yet to be. Either may be NULL. */
bool same_file(const char *a, const char *b);
/* Refuses two options that write to one place. `names` ends with NULL; a path may be NULL. */
bool outputs_differ(const char *const *names, const char *const *paths, GError **error);

static inline bool is_standard_output(const char *path)
{
    return g_strcmp0(path, "-") == 0;
}
