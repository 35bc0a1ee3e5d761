#include "models/workload/ip/mirror.h"

static void mirror_channel(Mirror *mirror, IpChannel *channel)
{
    if (!mirror_turn_to(mirror, channel->ends[IP_CLIENT]->task->shard))
        return;
    MIRROR(mirror, channel->arp_requests);
    MIRROR(mirror, channel->resolved);
}

void ping_mirror(Mirror *mirror, Ping *ping)
{
    mirror_channel(mirror, &ping->channel);
    if (!mirror_turn_to(mirror, ping->ends[IP_CLIENT].end.task->shard))
        return;
    MIRROR(mirror, ping->sent);
    MIRROR(mirror, ping->received);
    mirror_histogram(mirror, &ping->rtt);
}

static void mirror_socket(Mirror *mirror, TcpSocket *socket)
{
    if (!mirror_turn_to(mirror, socket->end.task->shard))
        return;
    MIRROR(mirror, socket->timeouts_in_a_row);
    MIRROR(mirror, socket->segments_sent);
    MIRROR(mirror, socket->segments_resent);
    MIRROR(mirror, socket->timeouts);
    MIRROR(mirror, socket->bytes_received);
    MIRROR(mirror, socket->last_received);
    if (socket->rtt)
        mirror_histogram(mirror, socket->rtt);
}

void tcp_mirror(Mirror *mirror, TcpConnection *connection)
{
    mirror_channel(mirror, &connection->channel);
    mirror_socket(mirror, &connection->sockets[IP_CLIENT]);
    mirror_socket(mirror, &connection->sockets[IP_SERVER]);
}
