/* The command line of `ibfab route`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ROUTE_COMMAND "ibfab route"

typedef enum { OUT_JSON, OUT_JUNIT, OUT_HTML, OUT_LFTS, OUT_BASELINE, OUT_COUNT } RouteOutput;

enum { NOT_GIVEN = -1 };

typedef struct {
    const char *topology;
    GStrv engines, lfts; /* never NULL, and together never empty */
    char *roots, *baseline, *subnet;
    char *outputs[OUT_COUNT];
    int64_t lmc, seed;          /* may be NOT_GIVEN */
    int64_t vls, fail, samples; /* 0 if not given */
    int64_t threads;
    double tolerance;
    bool engine_is_default;
    gboolean quiet;
} RouteOptions;

/* Also refuses outputs that would overwrite an input or each other. */
bool route_options_parse(char ***argv, RouteOptions *options, GError **error);
/* The first option given that takes a single subnet, or NULL. */
const char *option_for_one_subnet(const RouteOptions *options);
