/* One run of a scenario: build the fabric, bring the subnet up, run the traffic to its end. */
#pragma once

#include "models/fabric/stall.h"
#include "models/workload/workload.h"
#include "tools/capture/capture.h"
#include "tools/explain/congestion.h"
#include "tools/explain/latency.h"
#include "tools/scenario/scenario.h"

typedef enum {
    END_DONE,
    END_UNTIL,
    END_STALLED,
    END_DEADLOCK,
    END_NO_SUBNET,
    END_INTERRUPTED
} EndReason;

/* What ranks would send each other before control steps. */
typedef struct {
    uint64_t steps, bytes;
} MirrorCount;

typedef struct {
    const Scenario *scenario;
    Fabric *fabric;
    Workload *workload;
    Ranks *ranks;              /* NULL in one process */
    MirrorCount *mirror_count; /* NULL unless asked for */
    Senders *senders;          /* NULL if no observer needs it */
    Congestion *congestion;    /* from time zero */
    Latency *latency;          /* likewise, if anything asks for it */
    /* Known after the run */
    EndReason reason;
    SimTime end;
    SimTime counted_to; /* for counters that grow with time: `until`, or else the end */
    bool drained;       /* no packet is left in the fabric */
    Deadlock deadlock;  /* its cycle is NULL if there is none */
} Simulation;

/* Builds the fabric, and runs nothing yet. The scenario must outlive the simulation. */
Simulation *simulation_new(const Scenario *scenario, unsigned shards);
/* The same with a thread for each shard, and shards that few cables join. */
Simulation *simulation_new_threaded(const Scenario *scenario, unsigned threads);
/* The same for one of several ranks. Each brings the whole subnet up, and then runs its shard. */
Simulation *simulation_new_ranked(const Scenario *scenario, Ranks *ranks);
/* The same for a fabric that may be changed at any time, so that no path is taken early. */
Simulation *simulation_new_live(const Scenario *scenario);
void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

typedef struct {
    bool subnet_up;
    SimTime now;     /* since the subnet came up; before that, since the manager started */
    double fraction; /* of the traffic, from 0 to 1 */
    uint64_t packet_hops;
} Progress;

typedef struct {
    bool splits_latency; /* even if the scenario does not say `explain` */
    FILE *pcap, *trace;  /* may be NULL, as may the rest */
    Sampler *sampler;    /* from time zero */
    /* Called often, and cheaply: it calls simulation_progress only when it has a use for it. */
    void (*on_progress)(void *context, const Simulation *simulation);
    /* Asked as often, and at each control step. A yes on any rank interrupts the run on all, which
     * must therefore all have one or none. */
    bool (*must_stop)(void *context, const Simulation *simulation);
    void *context;
} Observers;

/* An error is bad input that only the running fabric could find, and has its file and line.
 * Warnings are appended as owned strings. */
bool simulation_run(Simulation *simulation, const Observers *observers, GPtrArray *warnings,
                    GError **error);
/* The first two parts of a run, for a caller that moves the clock itself. */
bool simulation_bring_up(Simulation *simulation, GError **error);
void simulation_start_explaining(Simulation *simulation, const Observers *observers);

Progress simulation_progress(const Simulation *simulation);
/* An owned sentence, or NULL if no packet waits on a VL that is never served. */
char *describe_unserved_lane(const Simulation *simulation);
