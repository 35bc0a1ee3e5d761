/* A port: its state, virtual lanes, counters and the sending half of its cable.
 *
 * Ports are passive. Their node queues packets on them, asks which may go next, and sends it (see
 * transmit.h). What a packet's hop touches is in `Port` and one `Lane`, three cache lines in all;
 * the rest is in `PortCold`. */
#pragma once

#include "models/link/arbiter.h"
#include "models/link/cc_config.h"
#include "models/link/config.h"
#include "models/link/credits.h"
#include "models/link/events.h"
#include "sim/random.h"

enum {
    VL15_BUFFER_PACKETS = 8,
    FLOW_CONTROL_PERIOD = 65536, /* symbol times: each VL reports its credits at least this often */
};

/* As PortInfo codes it. */
typedef enum { PORT_DOWN = 1, PORT_INIT, PORT_ARMED, PORT_ACTIVE } PortState;

const char *port_state_name(PortState state);

typedef enum {
    SYMBOL_ERRORS,
    LINK_ERROR_RECOVERIES,
    LINK_DOWNED,
    RCV_ERRORS,
    RCV_REMOTE_PHYSICAL_ERRORS,
    RCV_SWITCH_RELAY_ERRORS,
    XMIT_DISCARDS,
    VL15_DROPPED,
    LOCAL_LINK_INTEGRITY_ERRORS,
    XMIT_CONSTRAINT_ERRORS,
    RCV_CONSTRAINT_ERRORS,
    PKEY_VIOLATIONS,
    BUFFER_OVERRUNS, /* only without flow control */
    QKEY_VIOLATIONS,
    ERROR_COUNTERS
} ErrorCounter;

typedef struct {
    Packet *head, *tail;
} PacketQueue;

/* One data VL: the packets that wait to leave on it, and the credits of both directions. */
typedef struct {
    _Alignas(CACHE_LINE) PacketQueue queue;
    Credits credits;
    uint16_t head_blocks;
    /* Kept by the node */
    bool ran_out : 1, congested : 1; /* see marking.h */
    bool input_busy;                 /* in a FIFO input: the head of the line has not left yet */
    uint32_t queued_blocks; /* that wait to leave on it; only an elaborate switch counts them */
    union {
        Packet *input_backlog; /* in a FIFO input: the last of a ring of packets behind the head */
        Packet *last_response; /* in an adapter: the last of the ACKs at the front of `queue` */
    };
} Lane;

typedef struct Port Port;

/* Sees what a port sends, with the time at which its first byte leaves. It only looks. */
typedef struct Tap Tap;
struct Tap {
    void (*packet)(Tap *tap, const Shard *shard, const Port *port, SimTime time,
                   const Packet *packet);
    void (*flow_control)(Tap *tap, const Shard *shard, const Port *port, SimTime time,
                         FlowControl contents); /* may be NULL */
};

/* Fields of a switch's PortInfo; see guard.h. */
typedef struct {
    bool enforce_inbound, enforce_outbound; /* partitions */
    uint8_t hoq_life, vl_stall_count;
} PortGuards;

typedef struct HeadWatch HeadWatch;

/* See physical.h. */
typedef struct {
    uint8_t state;            /* a TrainingState */
    uint8_t heard, announced; /* LineSignals */
    bool plugged, unpowered;
    bool connected;   /* plugged into a cable that carries a signal */
    uint32_t turn;    /* counts changes of state, to tell a stale timeout */
    LinkRate offered; /* by the peer */
    SimTime last_arrival;
} Training;

/* What noise is expected to have done where no packet showed it. */
typedef struct {
    double symbol_errors;
    double corrected, uncorrectable; /* FEC codewords */
} NoiseTally;

typedef enum {
    CC_MARKED,
    CC_FECNS_RECEIVED,
    CC_CNPS_SENT,
    CC_BECNS_RECEIVED,
    CC_PACKETS_DELAYED, /* that were followed by a pause */
    CC_DELAY,           /* the sum of those pauses */
    CC_HIGHEST_CCTI,
    CC_COUNTERS
} CcCounter;

/* Congestion control: see marking.h for a switch, and transport/throttle.h for an adapter. */
typedef struct {
    const CcConfig *config; /* NULL if the port takes no part */
    Random random;
    uint32_t threshold_blocks;
    bool in_victim_mask;
    SimTime timer_phase;
    uint64_t counts[CC_COUNTERS];
} PortCc;

typedef struct {
    PacketQueue vl15_queue;
    uint8_t vl15_held; /* packets in the receive buffer */
    uint16_t shard, peer_shard;
    GSList *taps;

    LinkConfig config; /* what this end supports */
    const LinkConfig *peer_config;
    SimTime peer_switch_latency; /* negative for an adapter */
    Training training;
    PhysState phys_state;
    LinkSpeed speed; /* what the two ends agreed on */
    LinkWidth width;
    uint8_t vl_capacity; /* 1, 2, 4, 8 or 15 */

    /* Set by the subnet manager */
    uint8_t operational_vls;
    uint8_t lmc;
    uint16_t lid, sm_lid;
    uint64_t *sl2vl_by_input;
    ArbitrationTables arbitration; /* call port_arbitration_changed after a change */

    /* See guard.h. */
    PortGuards guards;
    uint16_t *pkeys; /* NULL: the default key alone */
    HeadWatch *head_watch;

    PortCc cc;

    /* See damage.h. */
    Noise *noise; /* NULL on a clean link */
    uint64_t noise_stream;
    NoiseTally tally;        /* up to ... */
    SimTime tallied_to;      /* ... this time ... */
    double tallied_rcv_bits; /* ... when the port had received this much */
    SimTime cut_at;
    uint16_t unhealed_vls; /* the peer has lost packets of these, and needs our FCTBS */
    uint16_t periodic_vls; /* wait for their periodic flow-control packet */

    uint64_t errors[ERROR_COUNTERS]; /* read them with port_error_count */
    uint64_t dropped;                /* packets lost at this port, whatever the cause */
} PortCold;

struct Port {
    /* The first cache line is all that receiving and flow control need. */
    _Alignas(CACHE_LINE) SimTime free_at; /* when all that was started has left */
    FineTime slot_time;
    FineTime slot_cost; /* slot_time, and its share of skips and periodic flow control */
    uint32_t carry;     /* the fraction of a picosecond that free_at owes */
    uint32_t delay;     /* picoseconds of flight and PHY */
    uint32_t peer_node : 20;
    uint32_t only_mails_to : 12; /* 1 + the peer's shard, if nothing else has it diverted; else 0 */
    uint16_t waiting_vls;        /* have a packet */
    uint16_t ready_vls;          /* have a packet and the credits for it */
    uint16_t owing_vls;          /* have a flow-control packet to send */
    uint8_t number, peer_number;
    uint8_t state; /* a PortState, which the subnet manager raises from Init */
    uint8_t slot_bytes;
    bool sending : 1, stalled : 1, peer_cuts_through : 1, maps_by_input : 1;
    bool guards_input : 1, guards_output : 1;
    bool offline : 1;  /* not LinkUp */
    bool diverted : 1; /* what it sends is watched, spoiled or lossy, or goes to another shard */
    uint8_t rate_rank; /* higher is faster */
    uint64_t rcv_words, rcv_packets;

    uint64_t xmit_words, xmit_packets;
    SimTime xmit_wait; /* while stalled, less the time at which the stall began */
    uint64_t sl2vl;    /* SL n in bits 4n to 4n + 3 */
    PortCold *cold;
    uint32_t node;
    uint32_t peer_latency; /* picoseconds until the peer can act on what has reached it */
    uint16_t mtu;          /* NeighborMTU in bytes, set by the subnet manager */
    Arbiter arbiter;

    Lane lanes[];
};

_Static_assert(sizeof(Port) == 2 * CACHE_LINE && sizeof(Lane) == CACHE_LINE, "a hop stays cheap");

/* PortInfo can state 1, 2, 4, 8 or 15 data VLs. This is the least of those that covers `vls`. */
unsigned vl_capacity_for(unsigned vls);

/* A port as it powers on: Down and Polling, with one operational VL, every SL mapped to VL0, and
 * VL0 alone in the low arbitration table. */
void port_init(Port *port, PortCold *cold, const LinkConfig *config);
void port_clear(Port *port);
/* Works out the link's timing, once it has trained. */
void port_set_rate(Port *port, LinkRate rate);
/* Starts the counters from 0. Packets that still lie in a buffer keep their space. */
void port_reset_credits(Port *port);
/* A mask of the VLs that both ends have. */
unsigned port_data_vls(const Port *port);
/* NULL for none. */
const FecCode *port_fec(const Port *port);
/* Taps are called in the order in which they were added. Adding one again changes nothing. */
void port_add_tap(Port *port, Tap *tap);

/* VL15 has no lane and no credits, so most questions about what waits leave it out. */
static inline unsigned port_waiting_data_vls(const Port *port)
{
    return port->waiting_vls & ~(1U << MANAGEMENT_VL);
}

static inline void port_divert(Port *port)
{
    port->diverted = true;
    port->only_mails_to = 0;
}

static inline void port_arbitration_changed(Port *port)
{
    arbiter_reset(&port->arbiter, &port->cold->arbitration);
}

/* `inputs` is the number of ports in the node, with port 0. */
void port_map_input(Port *port, unsigned input, unsigned inputs, uint64_t sl2vl);
void port_map_all_inputs(Port *port, uint64_t sl2vl);

static inline uint64_t port_sl2vl(const Port *port, unsigned input)
{
    return G_UNLIKELY(port->maps_by_input) ? port->cold->sl2vl_by_input[input] : port->sl2vl;
}

/* The VL on which a packet from `input` leaves. The mapping of an adapter is that of input 0. */
static inline unsigned port_vl_for(const Port *port, unsigned input, unsigned sl)
{
    return port_sl2vl(port, input) >> 4 * sl & 0xF;
}

/* Both count a lost packet and free it; port_drop moves an error counter too. */
void port_lose(Shard *shard, Port *port, Packet *packet);
void port_drop(Shard *shard, Port *port, Packet *packet, ErrorCounter counter);

/* The time spent with data waiting and nothing sent. */
static inline SimTime port_wait_time(const Port *port, SimTime now)
{
    return port->xmit_wait + (port->stalled ? now : 0);
}

void port_clear_traffic_counters(Port *port);
