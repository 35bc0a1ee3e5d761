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
/* Without a commit, what was written is thrown away. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

static inline bool is_standard_output(const char *path)
{
    return g_strcmp0(path, "-") == 0;
}
