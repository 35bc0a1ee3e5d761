/* The user's own router: a shell command that reads ibnetdiscover's text and prints tables. Its
 * standard error is ours. */
#pragma once

#include "models/routing/table_file.h"

/* `name` is what messages call it. On an error, `refused` tells whether the command ran and said
 * that it had failed, as an engine that cannot serve a fabric does. */
TableFile *run_router(const char *command, const char *name, const Topology *topology,
                      GPtrArray *warnings, bool *refused, GError **error);
