#include "models/workload/ip/ping.h"

/* A tag holds, below its type, the sequence number from 0 and the fragment's index. */
enum { FRAGMENT_BITS = 9, FRAGMENTS = 1 << FRAGMENT_BITS, PIECES = 1 << TAG_TYPE_SHIFT };

#define LAST_WAIT SIM_SECOND

static unsigned fragment_room(const Ping *ping)
{
    return (ip_mtu(&ping->channel) - IPV4_HEADER_BYTES) & ~7U;
}

static bool is_last_fragment(const Ping *ping, uint32_t piece)
{
    return piece % FRAGMENTS * fragment_room(ping) + ip_mtu(&ping->channel) - IPV4_HEADER_BYTES >=
           ICMP_HEADER_BYTES + ping->data_bytes;
}

static unsigned fragment_bytes(const Ping *ping, uint32_t piece)
{
    unsigned room = fragment_room(ping);
    return is_last_fragment(ping, piece)
               ? ICMP_HEADER_BYTES + ping->data_bytes - piece % FRAGMENTS * room
               : room;
}

/* The note holds the link's index and the piece. */
static void send_fragment(Task *task, uint64_t note)
{
    const Link *link = task->program->links->pdata[note >> 32];
    Ping *ping = GSIZE_TO_POINTER(link->note);
    uint32_t piece = (uint32_t)note;
    ip_send(&ping->ends[link->sides[IP_CLIENT].task != task].end,
            (Message){fragment_bytes(ping, piece), .tag = TAG_ECHO << TAG_TYPE_SHIFT | piece});
}

static void send_echo(const Ping *ping, Task *task, uint32_t sequence)
{
    uint32_t piece = sequence * FRAGMENTS;
    do
        task_compute(task, ip_cost(task, fragment_bytes(ping, piece)),
                     (Then){send_fragment, (uint64_t)ping->channel.link_index << 32 | piece});
    while (!is_last_fragment(ping, piece++));
}

static void stop_waiting(Task *task, uint64_t note G_GNUC_UNUSED)
{
    if (!task->has_finished)
        task_finish(task);
}

static void send_request(Task *task, uint64_t note)
{
    Ping *ping = GSIZE_TO_POINTER(note);
    send_echo(ping, task, ping->sent++);
    if (ping->sent < ping->count)
        task_wait_until(task, task_now(task) + ping->interval, (Then){send_request, note});
    else
        task_wait_until(task, task->busy_until + LAST_WAIT, (Then){stop_waiting, 0});
}

static void start(IpEnd *client)
{
    send_request(client->task, GPOINTER_TO_SIZE(((PingEnd *)client)->ping));
}

static void receive(IpEnd *end, uint32_t tag, unsigned payload_bytes G_GNUC_UNUSED)
{
    PingEnd *own = (PingEnd *)end;
    Ping *ping = own->ping;
    uint32_t piece = tag % PIECES, sequence = piece / FRAGMENTS;
    if (piece % FRAGMENTS != 0 && piece != own->awaited)
        return;
    own->awaited = piece + 1;
    if (!is_last_fragment(ping, piece))
        return;
    if (!ip_is_client(end)) {
        send_echo(ping, end->task, sequence);
    } else if (!end->task->has_finished) {
        histogram_add(&ping->rtt,
                      task_now(end->task) - ping->channel.resolved - sequence * ping->interval);
        if (++ping->received == ping->count)
            task_finish(end->task);
    }
}

static uint8_t *put_fragment(const IpEnd *end, const Message *message, Ipv4Header *ip, uint8_t *at)
{
    const Ping *ping = ((const PingEnd *)end)->ping;
    uint32_t piece = message->tag % PIECES;
    uint16_t sequence = piece / FRAGMENTS + 1, id = ip_client_port(end->channel);
    ip->id = sequence + (id << 8);
    ip->fragment_offset = piece % FRAGMENTS * fragment_room(ping);
    ip->has_more_fragments = !is_last_fragment(ping, piece);
    at = put_ipv4(at, ip);
    return ip->fragment_offset ? at
                               : put_echo(at, !ip_is_client(end), id, sequence, ping->data_bytes);
}

void ping_plan(Ping *ping, Task *client, Task *server)
{
    static const IpProtocol protocol = {IP_PROTOCOL_ICMP, start, receive, put_fragment};
    ping->ends[IP_CLIENT] = (PingEnd){.end.task = client, .ping = ping};
    ping->ends[IP_SERVER] = (PingEnd){.end.task = server, .ping = ping};
    ip_plan_channel(&ping->channel, &protocol, &ping->ends[IP_CLIENT].end,
                    &ping->ends[IP_SERVER].end, NULL);
}
