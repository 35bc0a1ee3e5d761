/* Plugs any two ports of a running fabric together, whether or not its topology has such a cable.
 */
#pragma once

#include "tools/run/live.h"

bool is_linked(const Live *live, PortRef port);
/* Neither port may be linked. A cable that the topology lacks is added to it. */
bool link_ports(Live *live, PortRef a, PortRef b, GError **error);
/* Does nothing to a port that is not linked. */
void unlink_port(Live *live, PortRef port);
/* The port that it was last linked to. False if there is none. */
bool last_peer(const Live *live, PortRef port, PortRef *peer);
