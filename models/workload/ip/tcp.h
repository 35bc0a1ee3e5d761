/* TCP over a channel: the handshake, a receive window, delayed ACKs, slow start, NewReno's recovery
 * and a retransmission timer. Its user writes records, each of which starts a new segment.
 *
 * A segment keeps its bounds when it is sent again, so both ends count whole segments, from the SYN
 * at 0. The headers show the true byte numbers. */
#pragma once

#include "models/workload/ip/stack.h"

enum { TCP_LABELS = 64 }; /* a receiver sees a record's number modulo this */

typedef struct TcpSocket TcpSocket;

/* The functions may be NULL. */
typedef struct {
    uint16_t port;
    void (*on_data)(TcpSocket *socket, unsigned bytes, unsigned label); /* in order */
    void (*on_closed)(TcpSocket *socket);                               /* its FIN has its ACK */
    /* Writes the first bytes of a record: a multiple of 4, and at most 200. */
    uint8_t *(*put_record)(const TcpSocket *socket, uint32_t record, uint8_t *at);
} TcpService;

typedef struct {
    SimTime sent;
    uint32_t sequence, record;
    uint16_t bytes;
    uint8_t flags;
    bool starts_record;
} TcpSegment;

typedef struct {
    uint16_t bytes;
    uint8_t label;
    bool is_control, is_held;
} TcpArrival;

struct TcpSocket {
    IpEnd end;
    const TcpService *service;
    void *user;
    unsigned mss, capacity; /* of the two rings; 0 until it opens */

    GQueue records; /* not yet cut into segments */
    TcpSegment *segments, outgoing;
    uint64_t unacked, next, cut; /* the oldest, the one to send next, and the first not made */
    uint64_t outgoing_number;
    uint64_t recover; /* what had been cut at the last loss */
    uint32_t cut_sequence, sent_sequence;
    double congestion_window, threshold; /* in segments */
    unsigned duplicate_acks, timeouts_in_a_row;
    bool is_sending, is_recovering, must_resend, is_closing, has_cut_fin;
    SimTime smoothed_rtt, rtt_variation;
    SimTime resend_due, ack_due, alarm;

    TcpArrival *arrivals;
    uint64_t expected;
    uint32_t expected_sequence;
    unsigned held, unacked_segments;

    uint64_t segments_sent, segments_resent, timeouts, bytes_received;
    SimTime last_received;
    Histogram *rtt; /* may be NULL */
};

typedef struct {
    IpChannel channel;
    TcpSocket sockets[2]; /* the client's and the server's */
} TcpConnection;

/* The client connects once ARP has found the server. */
void tcp_plan(TcpConnection *connection, const TcpService *service, Task *client, Task *server,
              TcpConnection *previous);
void tcp_clear(TcpConnection *connection);

void tcp_write(TcpSocket *socket, uint64_t bytes, uint32_t record);
/* Sends a FIN after what has been written. The peer then closes too. */
void tcp_close(TcpSocket *socket);
/* The same, but forgets what has not been sent yet. */
void tcp_cut_short(TcpSocket *socket);
/* NULL unless one of its ends has given up. */
char *tcp_describe_wait(const TcpConnection *connection);
