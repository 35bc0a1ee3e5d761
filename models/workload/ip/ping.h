/* ICMP echo over a channel. An echo that passes the MTU goes in fragments. */
#pragma once

#include "models/workload/ip/stack.h"

enum { MOST_PINGS = 1000000, MOST_PING_BYTES = 65507 };

typedef struct Ping Ping;

typedef struct {
    IpEnd end;
    Ping *ping;
    uint32_t awaited; /* the sequence number and fragment that would continue an echo */
} PingEnd;

struct Ping {
    IpChannel channel;
    PingEnd ends[2];
    uint32_t count, data_bytes;
    SimTime interval;
    uint32_t sent, received;
    Histogram rtt;
};

/* `count`, `data_bytes` and `interval` are set. The client's task finishes at the last reply, or a
 * second after the last request. */
void ping_plan(Ping *ping, Task *client, Task *server);
