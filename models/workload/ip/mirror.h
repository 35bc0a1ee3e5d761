/* What reports read of the ends of pings and TCP streams that another rank runs; see sim/mirror.h.
 */
#pragma once

#include "models/workload/ip/ping.h"
#include "models/workload/ip/tcp.h"

void ping_mirror(Mirror *mirror, Ping *ping);
void tcp_mirror(Mirror *mirror, TcpConnection *connection);
