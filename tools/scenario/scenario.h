/* A scenario, loaded and checked, with its names resolved against its topology. */
#pragma once

#include "models/fabric/config.h"
#include "models/fabric/events.h"
#include "models/fabric/host_plan.h"
#include "models/mgmt/config.h"
#include "models/node/config.h"
#include "models/workload/traffic.h"
#include "tools/scenario/capture_filter.h"
#include "tools/scenario/expect.h"

/* What an opensm.conf gives the two kinds of port. */
typedef struct {
    QosTables adapters, switches;
} FileQos;

typedef struct {
    Topology *topology;
    int aggregation; /* an Aggregation */
    Names *names;
    int64_t seed;
    LinkPlan links;
    SwitchConfig switches;
    HostPlan hosts;
    SmPolicy sm;
    char *sm_origin;      /* "file:line" of the routing engine's name, for a failed bring-up */
    GPtrArray *audiences; /* one for each multicast group that has a name */
    GArray *traffic;      /* of Traffic, each named and resolved */
    GArray *events;       /* of FabricEvent */
    CaptureConfig capture;
    SimTime until; /* SIM_NEVER if not given */
    bool explain;
    GPtrArray *expectations;

    /* What the above was made from, or borrows */
    Document *document;
    GPtrArray *input_paths; /* of the files that it names */
    FileQos *file_qos;      /* NULL if no opensm.conf turns QoS on */
    GArray *qos_overrides;
    GArray *manager_seats;
    Routes *tables;
    unsigned named_ports; /* by its lists, with repeats */
} Scenario;

/* `assignments` are the KEY=VALUE of each --set, or NULL. Warnings are appended as owned strings.
 */
Scenario *scenario_load(const char *path, const char *const *assignments, GPtrArray *warnings,
                        GError **error);
/* The same for a scenario that has only a `topology`. */
Scenario *scenario_of_topology(const char *topology, const char *const *assignments,
                               GPtrArray *warnings, GError **error);
void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)
