/* A flow: one host's stream of messages, to one peer or, at random, to many. */
#pragma once

#include "models/fabric/fabric.h"
#include "models/workload/traffic.h"
#include "sim/histogram.h"
#include "sim/random.h"

typedef struct Flow Flow;

/* One end of a connection. Only its own node touches it. */
typedef struct {
    QueuePair qp;
    Flow *flow;
    Histogram *latency; /* of the messages that it receives */
} Endpoint;

typedef struct {
    Endpoint near, far;
    uint32_t member; /* the far host's index in the entry's members, for a flow with many */
} Connection;

/* A receiver of a multicast. */
typedef struct {
    Endpoint endpoint;
    PortRef port;
    const Subscription *subscription; /* NULL until the flow has connected */
} GroupListener;

typedef enum {
    FLOW_SOUND,
    FLOW_NO_PATH,
    FLOW_SL_DROPPED,
    FLOW_NO_ANSWER,
    FLOW_NO_MEMBER,
    FLOW_NOT_JOINED
} FlowFault;

typedef struct {
    PathQuery query;
    Flow *flow;
    const Fabric *fabric;
    uint32_t answered; /* connections */
} Inquiry;

struct Flow {
    const Traffic *traffic;
    PortRef from, to;        /* `to` is the first of its peers, or the one that it cannot reach */
    Connection *connections; /* in order of `member` */
    uint32_t connection_count;
    GroupListener *listeners; /* of a multicast, whose one connection has only a near end */
    uint32_t listener_count;
    uint32_t member; /* its own index in the entry's members */
    Message message;
    Random random;

    Timer post_timer, end_timer;
    SimTime start, last_completion;
    uint64_t posted, completed;
    bool post_timer_set, closed;
    FlowFault fault;
    Inquiry *inquiry; /* owned; NULL unless it asks the subnet administrator for its paths */
};

/* The settings of an entry's queue pairs, which call back into its flows. */
QpSettings flow_qp_settings(const Traffic *traffic);
/* Has a connected flow begin at `start`. A control step. */
void flow_schedule(Flow *flow, const Fabric *fabric, SimTime start);

/* A member other than `own`, each as likely. */
static inline uint32_t draw_other_member(Random *random, uint32_t members, uint32_t own)
{
    uint32_t drawn = random_below(random, members - 1);
    return drawn + (drawn >= own);
}
