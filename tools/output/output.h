/* A command's output files. None replaces its predecessor until all of them, and standard output,
 * have been written whole, so a command that fails spoils nothing. The path "-" is standard output.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* For the start of the program. A closed pipe and a limit on file size become errors of the write
 * that meets them, and the program cannot exit without reporting one on standard output. */
void guard_writes(void);

typedef struct Output Output;

Output *output_open(const char *path, GError **error);
/* Write errors need no checking here: committing reports them. */
FILE *output_stream(Output *output);
/* For an output that is the only one. */
bool output_commit(Output *output, GError **error);
/* Without a commit, what was written is thrown away, as it is if a signal ends the program. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

enum { MOST_OUTPUTS = 5 };

typedef struct {
    Output *of[MOST_OUTPUTS]; /* by the command's own numbering; NULL if not asked for */
} Outputs;

/* Opens each path that is not NULL. */
bool outputs_open(Outputs *outputs, char *const *paths, size_t count, GError **error);
/* NULL if that one was not asked for. */
FILE *outputs_stream(const Outputs *outputs, size_t index);
/* Whether a write has failed already, so that the commit will. */
bool outputs_have_failed(const Outputs *outputs);
/* Whether one of them is standard output, which must then carry nothing else. */
bool outputs_take_standard_output(const Outputs *outputs);
/* Comes after all that the command prints on standard output. */
bool outputs_commit(const Outputs *outputs, GError **error);
void outputs_clear(Outputs *outputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, outputs_clear)

/* Two names of one regular file, or one name of a file that is yet to be. Either may be NULL. */
bool same_file(const char *a, const char *b);
/* Refuses two options that write to one place. `names` ends with NULL; a path may be NULL. */
bool outputs_differ(const char *const *names, const char *const *paths, GError **error);

static inline bool is_standard_output(const char *path)
{
    return g_strcmp0(path, "-") == 0;
}
