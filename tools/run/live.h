/* A simulation whose clock its user moves, and whose fabric may be changed as it runs.
 *
 * Between calls the engine stands still, so anything may be read or sent: it is a control step.
 * Times are on the engine's clock. The scenario's traffic and events run as time advances, and its
 * `until` is ignored. Warnings go to standard error. */
#pragma once

#include <jansson.h>

#include "tools/output/output.h"
#include "tools/run/steps.h"

/* Short of where SimTime overflows. */
#define LIVE_LAST_TIME (SIM_SECOND * 3600 * 24 * 100)

typedef struct {
    const char *fabric;             /* a SCENARIO or a TOPOLOGY */
    const char *const *assignments; /* of each --set, or NULL */
    /* No embedded manager runs. Time zero, from which the scenario's traffic and events count, is
     * then the first step at which management_is_ready. */
    bool external_manager;
    /* For live_add_workload. It makes room for more groups, and turns off `explain` and
     * `capture.flows`, which know only the scenario's own traffic. */
    bool takes_more_traffic;
    bool manager_may_attach; /* a scenario that has no manager is treated the same */
} LiveOptions;

typedef struct {
    Scenario *scenario;
    Simulation *simulation;
    Fabric *fabric;
    SimTime until; /* what the scenario said */

    bool hides_warnings; /* of what the traffic runs into; for the user to set */

    /* Private */
    Steps steps;
    bool waits_for_manager;
    Capture *capture;
    Output *capture_file;
    CaptureConfig capture_config;
} Live;

/* By its name or, for a file that can be read twice, by its `topology` key. */
bool is_scenario_file(const char *path);

/* Loads and builds the fabric, and runs nothing yet. */
Live *live_open(const LiveOptions *options, GError **error);
void live_free(Live *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Live, live_free)

/* Trains the links, and lets the embedded managers, if any, configure them. */
bool live_bring_up(Live *live, GError **error);

static inline SimTime live_now(const Live *live)
{
    return engine_now(live->fabric->network->engine);
}

/* Asked at every control step. A handler that makes it true calls shard_pause, to be heard at once.
 */
typedef bool LiveCondition(void *context);

/* Runs until the clock reads `until`, or until `stop`, which may be NULL, holds. With SIM_NEVER it
 * runs until live_is_idle. An error is traffic that no path could serve, and time can go on. */
bool live_advance(Live *live, SimTime until, LiveCondition *stop, void *context, GError **error);
/* Nothing is left to happen but periodic management. */
bool live_is_idle(const Live *live);
/* Nothing at all happens before this time, which may be SIM_NEVER. */
SimTime live_next_time(const Live *live);

/* Does it now, whatever `event.at` says. The port must be cabled. */
void live_apply(Live *live, FabricEvent event);
/* Sets the bit error rate, after FEC, of the cable at a port. */
void live_set_ber(Live *live, PortRef port, double ber);
/* Has more traffic start when it is due. The workload must outlive all advancing. */
void live_add_workload(Live *live, Workload *workload);

/* Refuses a file that the scenario reads. */
Output *live_open_output(const Live *live, const char *path, GError **error);
/* Records from now on at `ports`, of PortRef, or with NULL what the scenario's `capture` says.
 * One capture runs at a time, and may start before bring-up. */
bool live_start_capture(Live *live, const char *path, GArray *ports, GError **error);
/* Puts the file in place. Without a capture it does nothing. */
bool live_stop_capture(Live *live, GError **error);
/* The same, together with another output, which may be NULL. */
bool live_commit(Live *live, Output *other, GError **error);

/* Gives the results of `ibfab run`, with `expect`. Time must not advance
 * afterwards. */
json_t *live_finish(Live *live, bool with_ports, GError **error);
