/* What there is to say about a fabric from its cabling alone: counts, tiers and oddities. */
#pragma once

#include "models/topology/graph.h"

typedef struct {
    char *name; /* "4x EDR", or as much of that as the cables state, or RATE_UNSTATED */
    uint32_t cables;
} RateCount;

typedef struct {
    uint32_t switches;
    uint32_t fewest_hosts, most_hosts; /* cables to hosts, on one switch */
} TierCount;

typedef struct {
    uint32_t switches, hosts, aggregation_nodes, routers, islands;
    GArray *rates;       /* RateCount, the commonest first */
    GArray *tiers;       /* TierCount, from the leaves up */
    GPtrArray *oddities; /* sentences */
} Survey;

Survey *survey_new(const Topology *topology);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

#define RATE_UNSTATED "unstated"

/* The place of the cable's rate in `rates`. */
unsigned survey_rate_index(const Survey *survey, const TopoCable *cable);
