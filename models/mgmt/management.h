/* Subnet management on a network: an agent in every node, and any number of managers.
 *
 * Management puts no timer of its own in the event queue, where one could be neither cancelled nor
 * told from traffic. It says when it next needs a control step, and pauses the engine when
 * something that happens in a node calls for one sooner. */
#pragma once

#include "models/mgmt/history.h"
#include "models/mgmt/manager.h"
#include "models/mgmt/path_query.h"
#include "sim/mirror.h"

typedef struct Management Management;
typedef struct Outside Outside;

/* Binds the network's handlers. Only the agents see `hardware`, for GUIDs, descriptions and first
 * LIDs. It and the policy must outlive management. */
Management *management_new(Network *network, const Topology *hardware, const SmPolicy *policy);
void management_free(Management *management);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Management, management_free)

/* Once the links are in Init: starts the managers that run from power-on, and runs the engine until
 * they rest. Fails if one refuses the fabric and none brings it up. */
bool management_power_on(Management *management, GError **error);

/* For a run on several ranks: from the first on, the second keeps them alike. It must come before
 * the network is mirrored. */
void management_spread(Management *management);
void management_mirror(Mirror *mirror, Management *management);

/* Control steps. The first is for a node that has a manager. Without power a manager stops, until
 * the power is back, and a switch loses its LID and routes. */
void management_set_running(Management *management, uint32_t node, bool running);
void management_set_powered(Management *management, uint32_t node, bool powered);
/* Does all that is due. To be called whenever the engine has stopped. */
void management_step(Management *management);

/* Hears, in a control step, of each heavy sweep that has ended. */
typedef void SweepListener(void *context, const Manager *manager, PortRef seat,
                           const SweepReport *report);
void management_listen(Management *management, SweepListener *listener, void *context);

/* When work under way needs a step, and when periodic work does, which should keep no run alive.
 * SIM_NEVER for none. */
SimTime management_deadline(const Management *management);
SimTime management_routine_time(const Management *management);

typedef struct {
    bool is_up; /* a sweep has put routes in place, now or earlier */
    /* Of the first such sweep */
    SimTime up_after;
    uint64_t up_mads; /* of all managers */
    const char *engine;
    const GPtrArray *refusals;

    SmCounts counts;             /* of all managers */
    const char *error;           /* why the latest sweep did not end well, or NULL */
    const PortRef *outside_seat; /* of a client that is in charge as the manager, or NULL */
} SmOutcome;

SmOutcome management_outcome(const Management *management);
bool management_is_up(const Management *management);
/* Whether it is up, and the first members of multicast groups have had their turn to join. */
bool management_is_ready(const Management *management);
SmState management_state(const Management *management, uint32_t node);
History *management_history(Management *management);
Outside *management_outside(Management *management);

/* What the masters know or, while there is none, what the last one knew, or what a client has
 * programmed in their place. False if there is no route both there and back. With an LMC, `choice`
 * picks a path, modulo their number. */
bool management_path(const Management *management, uint64_t source_port_guid,
                     uint64_t destination_port_guid, unsigned choice, Path *path);
bool management_reached(const Management *management, uint64_t port_guid);

/* For a PathQuery or a Subscription. */
Station *management_station(const Management *management, uint32_t node);
/* Starts every node's responder to ibping (wire/gmp.h), as `ibping -S` would. */
void management_answer_pings(Management *management);
