/* A host asks the subnet administrator for a PathRecord. */
#pragma once

#include "models/mgmt/sa_query.h"
#include "models/transport/path.h"

typedef enum { PATH_FOUND, PATH_UNKNOWN, PATH_UNANSWERED } PathVerdict;

/* Embedded in its owner, who fills in all but the callbacks of `request`, and may use it again once
 * it is done. */
typedef struct PathQuery PathQuery;
struct PathQuery {
    SaQuery request;
    uint64_t destination_guid;
    uint16_t slid, dlid; /* which of the ports' LIDs; 0 leaves that to the administrator */
    uint16_t pkey;       /* likewise */
    /* Called in an event of the asking node. A record has no `return_sl`. */
    void (*done)(PathQuery *query, PathVerdict verdict, Path path);
};

/* In an event of the asking node, or a control step. */
void path_query_begin(PathQuery *query);
