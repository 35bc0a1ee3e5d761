/* A host asks the subnet administrator for a PathRecord, and asks again if no answer comes. */
#pragma once

#include "models/link/events.h"
#include "models/transport/path.h"

typedef struct Station Station;

typedef enum { PATH_FOUND, PATH_UNKNOWN, PATH_UNANSWERED } PathVerdict;

/* Embedded in its owner, who fills in the first part, and may use it again once it is done. */
typedef struct PathQuery PathQuery;
struct PathQuery {
    Station *station;
    uint8_t port;
    uint64_t destination_guid;
    uint16_t slid, dlid; /* which of the ports' LIDs; 0 leaves that to the administrator */
    /* Called in an event of the asking node. A record has no `return_sl`. */
    void (*done)(PathQuery *query, PathVerdict verdict, Path path);

    Timer timer;
    SimTime deadline; /* SIM_NEVER once it is done */
    uint32_t transaction;
    unsigned tries;
};

/* In an event of the asking node, or a control step. */
void path_query_begin(PathQuery *query);
void path_query_receive(Station *station, const uint8_t mad[MAD_BYTES]);
