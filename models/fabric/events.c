#include "models/fabric/events.h"

#include "models/link/damage.h"
#include "models/link/physical.h"

/* Longer than any packet and its flight. */
#define CUT_NOTICE (5 * SIM_MS)

static const Param params[] = {
    {"at", PARAM_TIME, offsetof(EventConfig, at), NULL, "0s", "1000h",
     .help = "When, counted from the moment the subnet is up. Required."},
    {"unplug", PARAM_LIST, offsetof(EventConfig, targets[ACTION_UNPLUG]),
     .help = "Pull the cables at these ports. A node's name stands for all of its ports."},
    {"plug", PARAM_LIST, offsetof(EventConfig, targets[ACTION_PLUG]), .help = "Put them back."},
    {"disable", PARAM_LIST, offsetof(EventConfig, targets[ACTION_DISABLE]),
     .help = "Turn these ports off, and leave their cables in."},
    {"enable", PARAM_LIST, offsetof(EventConfig, targets[ACTION_ENABLE]),
     .help = "Turn them on again."},
};

const ParamGroup event_params = {params, G_N_ELEMENTS(params)};

typedef struct {
    SimTime time;
    FabricEvent event; /* its time made absolute */
    bool is_notice;
} Step;

struct Timeline {
    Network *network;
    GArray *steps;
    unsigned next;
};

static int compare_steps(const void *a, const void *b)
{
    const Step *left = a, *right = b;
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    return (left->event.at > right->event.at) - (left->event.at < right->event.at);
}

Timeline *timeline_new(const GArray *events, Network *network, SimTime time_zero)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){network, g_array_new(FALSE, FALSE, sizeof(Step)), 0};
    for (unsigned i = 0; i < events->len; i++) {
        FabricEvent event = g_array_index(events, FabricEvent, i);
        event.at += time_zero;
        if (event.action == ACTION_UNPLUG || event.action == ACTION_DISABLE)
            g_array_append_vals(timeline->steps,
                                &(Step){MAX(event.at - CUT_NOTICE, time_zero), event, true}, 1);
        g_array_append_vals(timeline->steps, &(Step){event.at, event, false}, 1);
    }
    g_array_sort(timeline->steps, compare_steps);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->steps);
    g_free(timeline);
}

SimTime timeline_next(const Timeline *timeline)
{
    return timeline->next < timeline->steps->len
               ? g_array_index(timeline->steps, Step, timeline->next).time
               : SIM_NEVER;
}

/* What a disabled port has already sent still arrives. */
static void give_notice(const Network *network, FabricEvent event)
{
    Port *port = network_port(network, event.port);
    SimTime now = engine_now(network->engine);
    port_foresee_cut(port, now, event.at + (event.action == ACTION_DISABLE ? port->delay : 0));
    port_foresee_cut(network_peer(network, port), now, event.at);
}

static void act(const Network *network, FabricEvent event)
{
    Port *port = network_port(network, event.port);
    Shard *shard = network->nodes[event.port.node].shard;
    if (event.action == ACTION_UNPLUG || event.action == ACTION_PLUG)
        network_set_plugged(network, event.port, event.action == ACTION_PLUG);
    else
        network_after_training(network, port,
                               port_set_enabled(shard, port, event.action == ACTION_ENABLE));
}

void timeline_step(Timeline *timeline)
{
    while (timeline_next(timeline) <= engine_now(timeline->network->engine)) {
        const Step *step = &g_array_index(timeline->steps, Step, timeline->next++);
        (step->is_notice ? give_notice : act)(timeline->network, step->event);
    }
}
