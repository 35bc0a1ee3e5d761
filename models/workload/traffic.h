/* One entry of a scenario's `traffic`: a flow, or a pattern of flows. */
#pragma once

#include "models/fabric/audience.h"
#include "models/topology/names.h"
#include "models/transport/queue_pair.h"
#include "sim/params.h"

typedef enum {
    PATTERN_SINGLE,
    PATTERN_PERMUTATION,
    PATTERN_SHIFT,
    PATTERN_UNIFORM,
    PATTERN_INCAST,
    PATTERN_ALL_TO_ALL,
    PATTERN_PING_PONG,
    PATTERN_MULTICAST,
} Pattern;

typedef struct {
    char *name;
    Pattern pattern;
    char *from, *to, *group, *partition;
    GStrv hosts;
    int64_t by;
    Operation op;
    TransportType transport;
    int64_t size, count, depth, sl, path;
    SimTime start, duration;
    double rate;
    bool grh, immediate, ask_sa, per_flow;
    int64_t ack_every, timeout, retries;

    /* Set by the loader */
    ParamMask given;
    uint16_t pkey;            /* of `partition`, or 0 */
    const Audience *audience; /* of a multicast; else NULL */
    char *origin;             /* "file:line", for what only the running fabric can find wrong */

    /* Set by traffic_resolve */
    GArray *members; /* of PortRef: the hosts of a pattern, or `from` alone */
    PortRef target;  /* `to` */
} Traffic;

extern const ParamGroup traffic_params;

enum { MAX_CONNECTIONS = 1 << 22 }; /* pairs of queue pairs in one run */

/* Whether a host of a multicast's audience is among those that it is for. */
bool traffic_reaches(const Traffic *traffic, const AudienceHost *host);
/* The most connections that a resolved entry can need. */
uint64_t traffic_connections(const Traffic *traffic);

/* Checks the keys against each other and looks up the hosts. On an error, `key` is the one at
 * fault, which may be one that is missing. */
bool traffic_resolve(Traffic *traffic, const Topology *topology, const Names *names,
                     const char **key, GError **error);
void traffic_clear(Traffic *traffic);

static inline bool traffic_has(const Traffic *traffic, const char *key)
{
    return traffic->given & params_bit(&traffic_params, key);
}
