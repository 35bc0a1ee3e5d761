/* A scenario, loaded and checked, with its names resolved against its topology. */
#pragma once

#include "models/fabric/config.h"
#include "models/fabric/events.h"
#include "models/mgmt/config.h"
#include "models/node/config.h"
#include "models/workload/traffic.h"
#include "tools/capture_filter.h"
#include "tools/expect.h"

typedef struct {
    Topology *topology;
    Names *names;
    int64_t seed;
    LinkPlan links;
    SwitchConfig switches;
    HostConfig hosts;
    SmPolicy sm;
    char *sm_origin; /* "file:line" of the routing engine's name, for a failed bring-up */
    GArray *traffic; /* of Traffic, each named and resolved */
    GArray *events;  /* of FabricEvent */
    CaptureConfig capture;
    SimTime until; /* SIM_NEVER if not given */
    bool explain;
    GPtrArray *expectations;

    /* What the above was made from, or borrows */
    Document *document;
    char *topology_path; /* where a file that `topology` names would be */
    GArray *qos_overrides;
    GArray *manager_seats;
    char *tables_path;
    Routes *tables;
} Scenario;

/* `assignments` are the KEY=VALUE of each --set, or NULL. Warnings are appended as owned strings.
 */
Scenario *scenario_load(const char *path, const char *const *assignments, GPtrArray *warnings,
                        GError **error);
void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)
