/* Which exits wait for which on one VL, kept free of cycles as paths are added. The exits stay in
 * an order in which every wait points forwards, so only a wait that points back needs a search, and
 * only between its two ends. */
#pragma once

#include "models/routing/switch_graph.h"

typedef struct Dependencies Dependencies;

Dependencies *dependencies_new(const SwitchGraph *graph);
void dependencies_free(Dependencies *dependencies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dependencies, dependencies_free)

/* Adds all the waits of a path of exits, or none if they would close a cycle. `barred` is then
 * the step that may not wait for the next, now or later. */
bool dependencies_add_path(Dependencies *dependencies, const uint32_t *exits, uint32_t length,
                           uint32_t *barred);
