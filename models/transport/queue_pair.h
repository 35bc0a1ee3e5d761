/* A queue pair: the requester turns posted messages into packets, and the responder executes the
 * requests of its peer.
 *
 * A requester keeps one packet at a time in its port's lane, and makes the next as that one
 * leaves, so the queue pairs on a VL take turns packet by packet. A responder does the same with
 * the answers to reads. Queue pairs only fill lanes; their adapter does the sending. */
#pragma once

#include "models/link/port.h"
#include "models/transport/host.h"
#include "models/transport/path.h"
#include "models/transport/verbs.h"

typedef struct QueuePair QueuePair;

/* Shared by many queue pairs. The callbacks may post. */
typedef struct {
    TransportType transport;
    uint32_t ack_every;  /* packets; the last of a message asks for an ACK too */
    SimTime ack_timeout; /* 0: none */
    uint32_t first_psn;
    uint32_t receive_size; /* the longest send that a receive has room for */
    bool grh;
    bool counts_receives;  /* else one is always posted */
    bool verifies;         /* payloads are stamped, and checked where they land */
    bool bypasses_storage; /* at a storage target its messages stay in memory */
    uint8_t retries, rnr_retries, rnr_timer;
    uint8_t max_reads, responder_reads; /* outstanding reads and atomics */
    uint32_t qkey, remote_qkey;         /* on UD: its own, and the one that it sends */
    double pace; /* picoseconds for each byte of payload; 0: as fast as the link takes */
    void (*on_completion)(QueuePair *qp, WcStatus status, uint32_t tag);
    void (*on_message)(QueuePair *qp, const Delivery *delivery);
    /* For a message with `has_headers`. Returns how many bytes it wrote. */
    unsigned (*write_headers)(const QueuePair *qp, const Message *message,
                              uint8_t headers[MAD_BYTES]);
} QpSettings;

typedef struct WorkRequest WorkRequest;
struct WorkRequest {
    WorkRequest *next;
    SimTime posted;
    uint64_t first, end; /* the numbers of its packets or, for a read, of those that answer it */
    Message message;
    bool is_out;   /* it counts among the outstanding reads */
    bool has_turn; /* at its host's message rate */
};

/* Packets are numbered from 0 in 64 bits. A PSN is the low 24 bits of that number plus the first.
 */
typedef struct {
    WorkRequest *current; /* holds packet `next` */
    Packet *queued;       /* in the lane */
    uint64_t next;        /* the packet to make next */
    uint64_t sent;        /* packets that have left at least once */
    uint64_t acked;       /* packets acknowledged */
    uint64_t awaited;     /* the timer runs until this many are acknowledged */
    uint32_t since_ack_request;
    bool is_paced; /* `not_before` counts */
    bool ack_timer_set, pace_timer_set;
    bool has_asked_again; /* for the missing answer to a read, since the last progress */
    uint8_t retries_left, rnr_retries_left, reads_out;
    uint8_t status; /* a WcStatus: that of the first request to fail */
    uint32_t flushed;
    WorkRequest *oldest, *newest;
    uint64_t posted; /* packets of all messages */
    uint64_t retransmits;
    SimTime deadline, not_before;
    Timer ack_timer, pace_timer;
} Requester;

typedef struct Replies Replies;
typedef struct Reorder Reorder;
typedef struct Throttle Throttle;

typedef struct {
    Packet *queued_ack; /* still in the lane, where a later ACK can replace it */
    Reorder *reorder;   /* NULL unless it takes packets in any order */
    /* What has been delivered to this end, the answers to its own reads included */
    uint64_t bytes, messages;
    SimTime last_delivery;
    uint32_t expected_psn, msn;
    uint32_t placed, room; /* bytes of the message under way, and the most that it may have */
    bool nak_sent;
    bool is_replying; /* an answer to a read is in the lane */
    bool is_skipping; /* on UC: the rest of a broken message */
    uint8_t status;   /* a WcStatus: that of the first receive to fail */
    uint32_t receives_posted;
    uint64_t receives, acks;
    Replies *replies; /* NULL unless it serves reads and atomics */
    MemoryRegion *region;
    uint32_t rnr_naks, corrupt; /* packets whose stamp was wrong */
    uint32_t last_stamped;      /* the number of the latest message with a stamp */
    uint32_t unannounced;       /* messages in memory whose notice has yet to reach the program */
} Responder;

/* The other way to the peer, for automatic path migration. */
typedef struct {
    Port *port;
    Path path;
} Alternate;

/* Most packets touch two of its cache lines: the first, and the first of one half. */
struct QueuePair {
    _Alignas(CACHE_LINE) const QpSettings *settings;
    Shard *shard;
    Port *port;
    Host *host; /* NULL on an ideal one */
    uint32_t number, peer_number;
    Path path;
    uint16_t pkey;         /* its port's own key for the partition */
    uint16_t packet_flags; /* of all that it sends */
    uint8_t state;         /* a QpState */
    Requester requester;
    Responder responder;
    Alternate *alternate; /* NULL unless it has been armed */
    Throttle *throttle;   /* NULL until congestion control concerns it */
};

_Static_assert(offsetof(QueuePair, requester) % CACHE_LINE == 0 &&
                   offsetof(QueuePair, responder) % CACHE_LINE == 0,
               "a packet stays cheap");

/* For its user. Setting up is for control steps. */

/* From Init to RTS, once it has its port and number. */
void qp_aim(QueuePair *qp, Path path, uint32_t peer_number);
/* Aims each at the other. The paths are those from each. */
void qp_connect(QueuePair *a, QueuePair *b, const Path paths[2]);
/* Lets the peer's requests reach `region`, which must outlive it. */
void qp_expose(QueuePair *qp, MemoryRegion *region, bool serves_reads);
/* Lets switches send what `sender` sends by any way, since `receiver` places it in any order. */
void qp_allow_reordering(QueuePair *sender, QueuePair *receiver);
/* Loads a second path, to which it moves when its retries run out or its peer has moved. */
void qp_arm(QueuePair *qp, Alternate alternate);
/* Before RTS what is posted waits, and before RTR what arrives is dropped. Entering the Error state
 * fails the oldest request as if its retries had run out. */
void qp_set_state(QueuePair *qp, QpState state);
void qp_clear(QueuePair *qp);

/* A UD message must fit the path's MTU. In the Error state it is flushed at once. */
void qp_post(QueuePair *qp, const Message *message);
/* Takes back the messages that have not begun, and returns how many. */
unsigned qp_withdraw(QueuePair *qp);

static inline void qp_post_receives(QueuePair *qp, uint32_t count)
{
    qp->responder.receives_posted += count;
}

static inline bool qp_has_migrated(const QueuePair *qp)
{
    return qp->alternate && !(qp->packet_flags & PACKET_ARMED);
}

static inline unsigned qp_vl(const QueuePair *qp)
{
    return port_vl_for(qp->port, 0, qp->path.sl);
}

/* For observers: the posting times of the reads that it has yet to answer. */
void qp_list_reply_times(const QueuePair *qp, GArray *times);

static inline bool qp_has_work(const QueuePair *qp)
{
    return qp->responder.is_replying ||
           (qp->requester.acked < qp->requester.posted && qp->state != QP_ERROR);
}

/* For its adapter */

/* Moves to the alternate path if the packet shows that the peer has, and returns whether it did. */
bool qp_follows_migration(QueuePair *qp, const Port *port, const Packet *packet);
/* The packet stays the caller's. */
void qp_receive(QueuePair *qp, const Packet *packet);
/* One of its packets is about to leave. Returns whether it wants qp_packet_sent afterwards. */
bool qp_packet_leaves(QueuePair *qp, const Packet *packet);
void qp_packet_sent(QueuePair *qp);
