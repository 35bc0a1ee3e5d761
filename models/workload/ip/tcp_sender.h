/* The sending half of a TCP socket, for the rest of it: segments, ACKs, timers and loss. */
#pragma once

#include "models/workload/ip/tcp.h"

/* A tag holds, below its type, the low bits of the segment's number and of the ACK, and a label. */
enum { NUMBER_BITS = 12, NUMBERS = 1 << NUMBER_BITS, ACK_SHIFT = 6, NUMBER_SHIFT = 18 };
enum { STARTS_RECORD = 1 << 7 }; /* beside the flags, in a message */
enum { MOST_TIMEOUTS = 8 };

typedef struct {
    uint64_t bytes_left;
    uint32_t number;
    bool has_begun;
} TcpRecord;

/* Starts a segment, if there is one to send and room for it. */
void tcp_send_next(TcpSocket *socket);
/* It leaves at once, ahead of the packets that wait for the processor. */
void tcp_send_ack(TcpSocket *socket);
/* Sends one after a while, unless a segment has carried it by then. */
void tcp_delay_ack(TcpSocket *socket);
/* Takes the ACK in the tag of a segment that has arrived. */
void tcp_take_ack(TcpSocket *socket, uint32_t tag, bool is_bare);
