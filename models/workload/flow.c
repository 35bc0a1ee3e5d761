#include "models/workload/flow.h"

#include <stdlib.h>

#include "models/workload/pattern.h"

#define ACK_TIMEOUT_UNIT (4096 * SIM_NS)

static const QueuePair *home_of(const Flow *flow)
{
    return &flow->connections[0].near.qp;
}

static void set_timer(const Flow *flow, Timer *timer, SimTime time)
{
    timer_set(home_of(flow)->shard, flow->from.node, timer, time);
}

static int compare_member(const void *member, const void *connection)
{
    return (int)*(const uint32_t *)member - (int)((const Connection *)connection)->member;
}

static Connection *next_connection(Flow *flow)
{
    if (flow->connection_count == 1)
        return flow->connections;
    uint32_t member = draw_other_member(&flow->random, flow->traffic->members->len, flow->member);
    return bsearch(&member, flow->connections, flow->connection_count, sizeof(Connection),
                   compare_member);
}

static bool is_due(Flow *flow)
{
    const QueuePair *home = home_of(flow);
    SimTime due =
        flow->start + (SimTime)((double)flow->posted * flow->message.size * home->settings->pace);
    if (due <= home->shard->now)
        return true;
    if (!flow->post_timer_set)
        set_timer(flow, &flow->post_timer, due);
    flow->post_timer_set = true;
    return false;
}

static void post_messages(Flow *flow)
{
    const Traffic *traffic = flow->traffic;
    uint64_t depth = traffic->pattern == PATTERN_PING_PONG ? 1 : traffic->depth;
    while (!flow->closed && flow->posted - flow->completed < depth && is_due(flow)) {
        flow->posted++;
        flow->closed = !traffic->duration && flow->posted == (uint64_t)traffic->count;
        qp_post(&next_connection(flow)->near.qp, flow->message);
    }
}

/* The two ends have agreed on their LIDs already, so it asks for the path between those. */
static void ask_for_path(Inquiry *inquiry)
{
    const Connection *connection = &inquiry->flow->connections[inquiry->answered];
    const QueuePair *qp = &connection->near.qp;
    PortRef peer = pattern_peer(inquiry->flow, connection);
    inquiry->query.destination_guid = topology_port(inquiry->fabric->topology, peer)->guid;
    inquiry->query.slid = qp->port->cold->lmc ? qp->path.slid : 0;
    inquiry->query.dlid = qp->port->cold->lmc ? qp->path.dlid : 0;
    inquiry->query.pkey = qp->pkey;
    path_query_begin(&inquiry->query);
}

static void proceed(Flow *flow)
{
    if (flow->inquiry && flow->inquiry->answered < flow->connection_count)
        ask_for_path(flow->inquiry);
    else if (!flow->traffic->duration ||
             home_of(flow)->shard->now < flow->start + flow->traffic->duration)
        post_messages(flow);
}

static void on_path(PathQuery *query, PathVerdict verdict, Path path)
{
    Inquiry *inquiry = (Inquiry *)query;
    Flow *flow = inquiry->flow;
    Connection *connection = &flow->connections[inquiry->answered++];
    if (verdict != PATH_FOUND) {
        flow->fault = verdict == PATH_UNKNOWN ? FLOW_NO_PATH : FLOW_NO_ANSWER;
        flow->to = pattern_peer(flow, connection);
        flow->last_completion = home_of(flow)->shard->now;
        return;
    }
    if (traffic_has(flow->traffic, "sl"))
        path.sl = flow->traffic->sl;
    connection->near.qp.path = path;
    proceed(flow);
}

static void post_timer_expired(Timer *timer)
{
    Flow *flow = TIMER_OWNER(timer, Flow, post_timer);
    flow->post_timer_set = false;
    proceed(flow);
}

static void end_timer_expired(Timer *timer)
{
    Flow *flow = TIMER_OWNER(timer, Flow, end_timer);
    flow->closed = true;
    for (uint32_t i = 0; i < flow->connection_count; i++)
        flow->posted -= qp_withdraw(&flow->connections[i].near.qp);
}

static void complete_message(Flow *flow, SimTime now)
{
    flow->completed++;
    flow->last_completion = now;
    post_messages(flow);
}

static bool is_far_end_of_ping_pong(const Endpoint *endpoint)
{
    return endpoint == &endpoint->flow->connections[0].far;
}

static void on_completion(QueuePair *qp, WcStatus status)
{
    Flow *flow = ((Endpoint *)qp)->flow;
    if (is_far_end_of_ping_pong((Endpoint *)qp))
        return;
    if (status != WC_SUCCESS) {
        flow->closed = true;
        flow->last_completion = qp->shard->now;
    } else if (flow->traffic->pattern != PATTERN_PING_PONG) {
        complete_message(flow, qp->shard->now);
    }
}

static void on_message(QueuePair *qp, SimTime posted)
{
    histogram_add(((Endpoint *)qp)->latency, qp->shard->now - posted);
}

/* A round trip is complete when its answer is in. */
static void on_ping_pong_message(QueuePair *qp, SimTime posted)
{
    on_message(qp, posted);
    Flow *flow = ((Endpoint *)qp)->flow;
    if (is_far_end_of_ping_pong((Endpoint *)qp))
        qp_post(qp, flow->message);
    else
        complete_message(flow, qp->shard->now);
}

QpSettings flow_qp_settings(const Traffic *traffic)
{
    return (QpSettings){
        .transport = traffic->transport,
        .qkey = DEFAULT_QKEY,
        .grh = traffic->grh,
        .retries = traffic->retries,
        .ack_every = traffic->ack_every,
        .ack_timeout = traffic->timeout ? ACK_TIMEOUT_UNIT << traffic->timeout : 0,
        .pace = traffic->rate > 0 ? 8 * SIM_SECOND / traffic->rate : 0,
        .on_completion = on_completion,
        .on_message = traffic->pattern == PATTERN_PING_PONG ? on_ping_pong_message : on_message,
    };
}

void flow_schedule(Flow *flow, const Fabric *fabric, SimTime start)
{
    if (flow->traffic->ask_sa) {
        flow->inquiry = g_new(Inquiry, 1);
        *flow->inquiry = (Inquiry){
            .query = {.request = {.station =
                                      management_station(fabric->management, flow->from.node),
                                  .port = flow->from.port},
                      .done = on_path},
            .flow = flow,
            .fabric = fabric,
        };
    }
    flow->start = start;
    flow->post_timer.expire = post_timer_expired;
    flow->end_timer.expire = end_timer_expired;
    flow->post_timer_set = true;
    set_timer(flow, &flow->post_timer, start);
    if (flow->traffic->duration)
        set_timer(flow, &flow->end_timer, start + flow->traffic->duration);
}
