/* A port's physical layer: it trains with its peer by signals that cross the cable, and takes the
 * logical state from Down to Init and back.
 *
 * A port that is not LinkUp hears no packets. Training takes far longer than any flight, so
 * nothing from before a link went down can arrive after it is up again.
 *
 * Each function that returns bool says whether the port went Down or came up to Init. Either way
 * its node should then serve the port. */
#pragma once

#include "models/link/port.h"

/* Tells `port` what lies at the far end. `peer_latency` is that of a switch, or negative for an
 * adapter. Settles the kind of cable, for good. A control step. */
void port_attach(Port *port, const Port *peer, SimTime peer_latency);

/* Plugs or unplugs this end's cable. A control step, to be taken at both ends. */
bool port_set_plugged(Shard *shard, Port *port, bool plugged);
/* Enabling a port that is not Disabled does nothing. */
bool port_set_enabled(Shard *shard, Port *port, bool enabled);
/* A port without power is Disabled, and cannot be enabled. Power brings it back enabled. */
bool port_set_powered(Shard *shard, Port *port, bool powered);
/* Takes the link down, to train afresh. */
bool port_restart_training(Shard *shard, Port *port);
/* Lets training, or a link that is up, react to a new level of noise. */
void port_noise_changed(Shard *shard, Port *port);
/* Too many errors have come in too short a time. */
void port_begin_recovery(Shard *shard, Port *port);

/* Handles an EVENT_SIGNAL or an EVENT_TRAINING_TIMEOUT. */
bool port_training_event(Shard *shard, Port *port, Event event);
