/* The examples and lessons inside the program, and which files each needs. A file needs those
 * whose paths it mentions, so a new example is a new file and nothing else. */
#pragma once

#include <glib.h>

#include "tools/embedded.h"

#define EXAMPLES_FOLDER "scenarios/examples/"
#define LESSONS_FOLDER "scenarios/lessons/"

typedef struct {
    const char *name, *help;
    const char *prefixes[3]; /* of its files' paths; ends with NULL */
    const char *page, *command;
} ExampleSet;

extern const ExampleSet example_sets[]; /* ends with an empty row */

typedef struct {
    GPtrArray *files; /* of EmbeddedFile, each once */
    const char *page; /* the one to read first; may be NULL */
    char *command;    /* the one to run first */
} Bundle;

/* `name` is a set, a scenario's name or path, or a lesson's number. */
Bundle *bundle_find(const char *name, GError **error);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* NULL unless the file is a scenario. */
char *example_name(const EmbeddedFile *file);
/* The title of a lesson's page, or else the first sentence of the scenario's opening comment. */
char *example_title(const EmbeddedFile *scenario);
