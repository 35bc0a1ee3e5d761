#include "models/workload/ip/tcp.h"

#include "models/workload/ip/tcp_sender.h"

enum { MOST_SEGMENTS = NUMBERS / 2 - 1, SHORT_SEGMENTS = 2 * TCP_LABELS };
enum { INITIAL_WINDOW = 10, SEGMENTS_PER_ACK = 2 };

/* Receiving */

static void open_socket(IpEnd *end)
{
    TcpSocket *socket = (TcpSocket *)end;
    unsigned window = ip_config(end->task)->window;
    socket->mss = MIN(ip_mtu(end->channel) - IPV4_HEADER_BYTES - TCP_HEADER_BYTES, window / 2);
    socket->capacity = MIN(window / socket->mss + SHORT_SEGMENTS, MOST_SEGMENTS);
    socket->segments = g_new0(TcpSegment, socket->capacity);
    socket->arrivals = g_new0(TcpArrival, socket->capacity);
    socket->threshold = socket->capacity;
    tcp_send_next(socket);
}

static void deliver(TcpSocket *socket, TcpArrival arrival)
{
    socket->is_closing |= arrival.is_control && socket->expected > 0;
    socket->expected++;
    socket->expected_sequence += arrival.is_control + arrival.bytes;
    socket->unacked_segments++;
    if (arrival.is_control)
        return;
    socket->bytes_received += arrival.bytes;
    socket->last_received = task_now(socket->end.task);
    if (socket->service->on_data)
        socket->service->on_data(socket, arrival.bytes, arrival.label);
}

/* Returns whether it needs an ACK at once. The server's SYN will carry that of the client's. */
static bool take_segment(TcpSocket *socket, uint64_t ahead, TcpArrival arrival)
{
    if (ahead >= socket->capacity) /* it came before */
        return true;
    bool is_awaited = ahead == 0 && socket->held == 0;
    bool is_call = socket->expected == 0 && !ip_is_client(&socket->end);
    TcpArrival *slot = &socket->arrivals[(socket->expected + ahead) % socket->capacity];
    socket->held += !slot->is_held;
    *slot = arrival;
    while ((slot = &socket->arrivals[socket->expected % socket->capacity])->is_held) {
        slot->is_held = false;
        socket->held--;
        deliver(socket, *slot);
    }
    return !is_call &&
           (!is_awaited || arrival.is_control || socket->unacked_segments >= SEGMENTS_PER_ACK);
}

static void receive(IpEnd *end, uint32_t tag, unsigned payload_bytes)
{
    TcpSocket *socket = (TcpSocket *)end;
    if (!socket->capacity)
        open_socket(end);
    bool has_flag = tag >> TAG_TYPE_SHIFT == TAG_TCP_CONTROL;
    unsigned bytes = has_flag ? 0 : payload_bytes - TCP_HEADER_BYTES;
    bool is_bare_ack = !has_flag && bytes == 0;
    tcp_take_ack(socket, tag, is_bare_ack);
    if (!is_bare_ack && take_segment(socket, ((tag >> NUMBER_SHIFT) - socket->expected) % NUMBERS,
                                     (TcpArrival){bytes, tag % TCP_LABELS, has_flag, true}))
        tcp_send_ack(socket);
    if (socket->unacked_segments)
        tcp_delay_ack(socket);
    tcp_send_next(socket);
}

static uint8_t *put_segment(const IpEnd *end, const Message *message, Ipv4Header *ip, uint8_t *at)
{
    const TcpSocket *socket = (const TcpSocket *)end;
    uint16_t ports[] = {ip_client_port(end->channel), socket->service->port};
    bool is_client = ip_is_client(end);
    TcpHeader tcp = {ports[!is_client],
                     ports[is_client],
                     message->offset,
                     message->compare,
                     ip_config(end->task)->window,
                     socket->mss,
                     message->key & (STARTS_RECORD - 1)};
    at = put_ipv4(at, ip);
    uint8_t *data = at + TCP_HEADER_BYTES, *data_end = data;
    if (message->key & STARTS_RECORD && socket->service->put_record)
        data_end = socket->service->put_record(socket, message->swap_or_add, data);
    return put_tcp(at, ip, &tcp, data_end - data);
}

/* For its user */

void tcp_plan(TcpConnection *connection, const TcpService *service, Task *client, Task *server,
              TcpConnection *previous)
{
    static const IpProtocol protocol = {IP_PROTOCOL_TCP, open_socket, receive, put_segment};
    TcpSocket *sockets = connection->sockets;
    for (unsigned side = IP_CLIENT; side <= IP_SERVER; side++)
        sockets[side] = (TcpSocket){.end.task = side == IP_CLIENT ? client : server,
                                    .service = service,
                                    .congestion_window = INITIAL_WINDOW,
                                    .resend_due = SIM_NEVER,
                                    .ack_due = SIM_NEVER,
                                    .alarm = SIM_NEVER};
    ip_plan_channel(&connection->channel, &protocol, &sockets[IP_CLIENT].end,
                    &sockets[IP_SERVER].end, previous ? &previous->channel : NULL);
}

void tcp_clear(TcpConnection *connection)
{
    for (unsigned side = IP_CLIENT; side <= IP_SERVER; side++) {
        g_queue_clear_full(&connection->sockets[side].records, g_free);
        g_free(connection->sockets[side].segments);
        g_free(connection->sockets[side].arrivals);
    }
}

void tcp_write(TcpSocket *socket, uint64_t bytes, uint32_t record)
{
    g_queue_push_tail(&socket->records,
                      g_memdup2(&(TcpRecord){bytes, record, false}, sizeof(TcpRecord)));
    tcp_send_next(socket);
}

void tcp_close(TcpSocket *socket)
{
    socket->is_closing = true;
    tcp_send_next(socket);
}

void tcp_cut_short(TcpSocket *socket)
{
    g_queue_clear_full(&socket->records, g_free);
    tcp_close(socket);
}

char *tcp_describe_wait(const TcpConnection *connection)
{
    for (unsigned side = IP_CLIENT; side <= IP_SERVER; side++)
        if (connection->sockets[side].timeouts_in_a_row > MOST_TIMEOUTS)
            return g_strdup_printf("a TCP segment that was sent %d times in vain",
                                   MOST_TIMEOUTS + 1);
    return NULL;
}
