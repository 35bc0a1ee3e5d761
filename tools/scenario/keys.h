/* The keys of a scenario, section by section, and the one way in which a document's values reach
 * the settings that declare them. */
#pragma once

#include "sim/params.h"
#include "sim/time.h"
#include "tools/scenario/document.h"

/* The single values at the top of a scenario. */
typedef struct {
    int64_t version, seed;
    char *topology;
    int aggregation; /* an Aggregation */
    SimTime until;
    bool explain;
    GStrv expect;
} TopKeys;

/* What an override has besides link and QoS keys. */
typedef struct {
    GStrv ports;
    int64_t input_port;
} OverrideKeys;

extern const ParamGroup top_params, override_params;

typedef struct {
    const char *name;
    const ParamGroup *group;
    const char *help;
    bool is_list;
    const ParamGroup *also[3]; /* other keys that an entry takes; ends with NULL */
} Section;

extern const Section scenario_sections[]; /* ends with an empty row */

/* Where a group's keys go. */
typedef struct {
    const ParamGroup *group;
    void *settings;
    ParamMask given; /* set by loading */
} Binding;

/* Loads each key of `map` into the binding that declares it. A NULL map has no keys. */
bool load_keys(const DocNode *map, Binding *bindings, size_t count, GError **error);
/* The same for the top of a scenario, where the names of sections are let through. */
bool load_top_keys(const DocNode *root, Binding *binding, GError **error);

/* The place of `key` in `map`; failing that, of `map`; failing that, of `root`. */
Place key_place(const DocNode *root, const DocNode *map, const char *key);
/* "file:line", as the models keep it. */
char *place_text(Place place);
