/* Mainframe coupling links: a system sends lock and cache requests to a coupling facility over one
 * cable. Each channel path (CHPID) is a pair of queue pairs, and each of its subchannels holds one
 * request until the answer is back. */
#pragma once

#include "models/workload/kind.h"

extern const WorkloadKind coupling_kind;

typedef enum { COUPLING_LOCK, COUPLING_CACHE, COUPLING_MIXED, COUPLING_TIMING_ONLY } CouplingUse;
typedef enum { BUSY_WAIT, BUSY_REJECT } BusyPolicy;
typedef enum { PROTOCOL_IFB, PROTOCOL_IFB3 } CouplingProtocol;

/* Where there are two of a thing, the first is at `from` and the second at `to`. */
typedef struct {
    CouplingUse use;
    GStrv adapter_names, machine_names;
    int64_t chpids, subchannels, count, depth, size;
    double arrivals, locks, writes;
    BusyPolicy when_busy;
    SimTime timing, overhead, cache_time;

    /* Set by coupling_settle_link */
    PortRef ports[2];
    int adapters[2], machines[2];
    LinkRate rate;
    CouplingProtocol protocol; /* a later entry on the same cable can change it */
} CouplingConfig;

/* Holds the entry to the rules of its hardware, and makes its cable what its adapters drive. */
bool coupling_settle_link(Traffic *traffic, const Surroundings *surroundings, const char **key,
                          GError **error);
/* Whether any of the entries, of Traffic, makes the port's cable a coupling link. */
bool is_coupling_port(const GArray *traffic, PortRef port);
