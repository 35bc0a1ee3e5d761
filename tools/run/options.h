/* The command line of `ibfab run`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/ranks.h"

#define RUN_COMMAND "ibfab run"

typedef enum { RUN_JSON, RUN_JUNIT, RUN_PCAP, RUN_HTML, RUN_TRACE, RUN_OUTPUTS } RunOutput;

typedef struct {
    const char *scenario;
    GStrv assignments; /* may be NULL */
    char *outputs[RUN_OUTPUTS];
    int64_t seed;   /* negative if not given */
    int64_t shards; /* 0 if not given */
    int64_t threads;
    gboolean explain, quiet, statistics;
} RunOptions;

/* Also refuses outputs that would overwrite each other. */
bool run_options_parse(char ***argv, RunOptions *options, GError **error);
/* Refuses what needs one process, and leaves the writing to the first rank. */
bool run_options_suit_ranks(RunOptions *options, const Ranks *ranks, GError **error);
