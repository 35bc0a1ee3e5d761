/* A host's request to the subnet administrator, sent again if no answer comes. */
#pragma once

#include "models/link/events.h"
#include "models/wire/sa.h"

typedef struct Station Station;

/* The first member of its owner, who fills in the first part. */
typedef struct SaQuery SaQuery;
struct SaQuery {
    Station *station;
    uint8_t port;
    void (*write)(const SaQuery *query, uint8_t *mad);
    /* Called in an event of the asking node, with NULL if no answer came. */
    void (*done)(SaQuery *query, const uint8_t *mad);

    Timer timer;
    SimTime deadline; /* SIM_NEVER once it is done */
    uint32_t transaction;
    unsigned tries;
};

/* In an event of the asking node, or a control step. If the query is still open, the answer to its
 * earlier request no longer counts. */
void sa_query_begin(SaQuery *query);
void sa_query_receive(Station *station, const uint8_t mad[MAD_BYTES]);
