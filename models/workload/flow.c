#include "models/workload/flow.h"

#include <stdlib.h>

#include "models/workload/job.h"
#include "models/workload/pattern.h"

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

/* A compare-and-swap tries to add one, and its tag is the value that it expects. */
static void post(Endpoint *endpoint)
{
    Flow *flow = endpoint->flow;
    Message message = flow->message;
    message.tag = ++endpoint->numbered;
    if (message.op == OP_COMPARE_SWAP) {
        message.tag = message.compare = flow->guess++;
        message.swap_or_add = flow->guess;
    }
    qp_post(&endpoint->qp, &message);
}

static void post_messages(Flow *flow)
{
    const Traffic *traffic = flow->traffic;
    uint64_t depth = traffic->pattern == PATTERN_PING_PONG ? 1 : traffic->depth;
    while (!flow->closed && flow->posted - flow->completed < depth && is_due(flow)) {
        flow->posted++;
        flow->closed = !traffic->duration && flow->posted == (uint64_t)traffic->count;
        post(&next_connection(flow)->near);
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

/* A reroute may have changed the MTU since the flow was connected. By then a datagram has its size,
 * and the far end has the MTU with which it answers reads or follows a migration. */
static bool relies_on_mtu(const Traffic *traffic)
{
    return traffic->transport == TRANSPORT_UD || traffic->op == OP_READ || traffic->migrate;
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
    if (relies_on_mtu(flow->traffic))
        path.mtu = connection->near.qp.path.mtu;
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

static void on_completion(QueuePair *qp, WcStatus status, uint32_t tag G_GNUC_UNUSED)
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

static void repost(Timer *timer)
{
    qp_post_receives(&TIMER_OWNER(timer, Endpoint, repost_timer)->qp, 1);
}

static void post_first_receives(Timer *timer)
{
    Endpoint *endpoint = TIMER_OWNER(timer, Endpoint, repost_timer);
    qp_post_receives(&endpoint->qp, endpoint->flow->traffic->receives);
    timer->expire = repost;
}

static void on_message(QueuePair *qp, const Delivery *delivery)
{
    Endpoint *endpoint = (Endpoint *)qp;
    Flow *flow = endpoint->flow;
    const Traffic *traffic = flow->traffic;
    endpoint_note_delivery(endpoint, delivery);
    if (qp->settings->counts_receives)
        timer_set(qp->shard, qp->port->node, &endpoint->repost_timer,
                  qp->shard->now + traffic->repost);
    if (traffic->op == OP_COMPARE_SWAP) {
        flow->swaps += delivery->original == delivery->tag;
        flow->guess = delivery->original == delivery->tag ? flow->guess : delivery->original;
    }
    if (traffic->pattern != PATTERN_PING_PONG)
        return;
    /* A round trip is complete when its answer is in. */
    if (is_far_end_of_ping_pong(endpoint))
        post(endpoint);
    else
        complete_message(flow, qp->shard->now);
}

void flow_bind(QpSettings *settings)
{
    settings->on_completion = on_completion;
    settings->on_message = on_message;
}

static void schedule_receives(Endpoint *endpoint)
{
    const Flow *flow = endpoint->flow;
    endpoint->repost_timer.expire = post_first_receives;
    timer_set(endpoint->qp.shard, endpoint->qp.port->node, &endpoint->repost_timer,
              flow->start + flow->traffic->receives_after);
}

static void schedule_all_receives(Flow *flow)
{
    for (uint32_t i = 0; i < flow->listener_count; i++)
        schedule_receives(&flow->listeners[i].endpoint);
    for (uint32_t i = 0; i < flow->connection_count && !flow->listeners; i++)
        schedule_receives(&flow->connections[i].far);
    if (flow->is_two_way)
        schedule_receives(&flow->connections[0].near);
}

void flow_schedule(Flow *flow, const Fabric *fabric)
{
    if (home_of(flow)->settings->counts_receives)
        schedule_all_receives(flow);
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
    flow->post_timer.expire = post_timer_expired;
    flow->end_timer.expire = end_timer_expired;
    flow->post_timer_set = true;
    set_timer(flow, &flow->post_timer, flow->start);
    if (flow->traffic->duration)
        set_timer(flow, &flow->end_timer, flow->start + flow->traffic->duration);
}

void flow_clear(Flow *flow)
{
    for (uint32_t i = 0; i < flow->connection_count; i++) {
        handshake_free(flow->connections[i].handshake);
        qp_clear(&flow->connections[i].near.qp);
        qp_clear(&flow->connections[i].far.qp);
    }
    for (uint32_t i = 0; i < flow->listener_count; i++)
        qp_clear(&flow->listeners[i].endpoint.qp);
    g_free(flow->inquiry);
    g_aligned_free(flow->listeners);
}
