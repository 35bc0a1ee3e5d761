/* A host's IP over InfiniBand, for the workloads that run on it. A channel joins a task of a client
 * to one of the server, over UD or, in connected mode, over RC. Each client first finds the server
 * by ARP on the broadcast group. Every datagram costs both tasks processor time.
 *
 * A receiver sees a datagram's size and tag, and not its bytes, so the tag repeats what it needs of
 * the headers. */
#pragma once

#include "models/workload/ip/wire.h"
#include "models/workload/kind.h"

typedef enum { IP_DATAGRAM, IP_CONNECTED } IpMode;

/* The first member of a kind's config. */
typedef struct {
    IpMode mode;
    int64_t mtu, window;
    SimTime packet_cost, wakeup, min_rto;
    double copy_rate;
} IpConfig;

extern const char *const ip_mode_names[];

/* clang-format off */
#define IP_PARAMS                                                                                  \
    {"mode", PARAM_CHOICE, offsetof(IpConfig, mode), "datagram", .choices = ip_mode_names,         \
     .help = "IPoIB sends datagrams over UD, or connects over RC."},                               \
    {"mtu", PARAM_SIZE, offsetof(IpConfig, mtu), NULL, "576", "65520",                             \
     .help = "Lowers the IP MTU: the broadcast group's less 4, or 65,520 in connected mode."},     \
    {"window", PARAM_SIZE, offsetof(IpConfig, window), "1MiB", "4KiB", "128MiB",                   \
     .help = "TCP's receive window."},                                                             \
    {"min_rto", PARAM_TIME, offsetof(IpConfig, min_rto), "200ms", "10us", "60s",                   \
     .help = "The least that TCP waits for an ACK before it sends again."},                        \
    {"packet_cost", PARAM_TIME, offsetof(IpConfig, packet_cost), "260ns", "0ns", "10ms",           \
     .help = "Processor time for each packet that a host sends or receives (fitted)."},            \
    {"copy_rate", PARAM_RATE, offsetof(IpConfig, copy_rate), "40Gb/s", "10Mb/s", "100000Gb/s",     \
     .help = "How fast a processor copies and checks the bytes of IP packets (assumed)."},         \
    {"wakeup", PARAM_TIME, offsetof(IpConfig, wakeup), "4us", "0ns", "10ms",                       \
     .help = "The interrupt's cost, when a packet finds the processor idle (assumed)."}
/* clang-format on */

/* The top two bits of a tag. */
typedef enum { TAG_ARP, TAG_ECHO, TAG_TCP_DATA, TAG_TCP_CONTROL } TagType;
enum { TAG_TYPE_SHIFT = 30 };

typedef struct IpChannel IpChannel;
typedef struct IpEnd IpEnd;

/* What runs over a channel. */
typedef struct {
    uint8_t number;
    void (*start)(IpEnd *client); /* once ARP has found the server */
    void (*receive)(IpEnd *end, uint32_t tag, unsigned payload_bytes);
    /* Completes `ip`, and writes it and what follows. */
    uint8_t *(*put)(const IpEnd *end, const Message *message, Ipv4Header *ip, uint8_t *at);
} IpProtocol;

/* The first member of a protocol's state at one end. Only its own node touches it. */
struct IpEnd {
    Task *task;
    IpChannel *channel;
    uint16_t next_id;
};

enum { IP_CLIENT, IP_SERVER };

struct IpChannel {
    const IpProtocol *protocol;
    IpEnd *ends[2];
    Link *link;
    uint16_t link_index;
    IpChannel *next; /* of the same client */

    /* Of a client's first channel */
    Link *broadcast, *unicast;
    unsigned arp_requests;
    SimTime resolved; /* 0 until then */
};

static inline const IpConfig *ip_config(const Task *task)
{
    return task->program->traffic->config;
}

static inline bool ip_is_client(const IpEnd *end)
{
    return end == end->channel->ends[IP_CLIENT];
}

/* For a kind's `check` */

/* That there is a server in `to`, and clients on other hosts. */
bool check_clients(const Traffic *traffic, const char **key, GError **error);
bool ip_check(Traffic *traffic, unsigned channels_per_client, const char **key, GError **error);

/* For planning. The ends have their tasks. `previous` is the client's last channel, or NULL. */
void ip_plan_channel(IpChannel *channel, const IpProtocol *protocol, IpEnd *client, IpEnd *server,
                     IpChannel *previous);
uint32_t ip_address(PortRef port);

/* For a running task */

/* Starts the client's channels, given its first. */
void ip_resolve(IpChannel *first);
unsigned ip_mtu(const IpChannel *channel);
/* A number that no other channel of the client's host has, for a port or an identifier. */
uint16_t ip_client_port(const IpChannel *channel);
SimTime ip_cost(const Task *task, unsigned payload_bytes);
/* What an arrival costs on top, if the processor sleeps. */
SimTime ip_wakeup(const Task *task);
/* The caller has paid its cost. `message.size` is that of the IP payload. `offset`, `compare`,
 * `swap_or_add` and the low byte of `key` come back to the protocol's `put`. */
void ip_send(IpEnd *end, Message message);

/* For the kind's table */

void ip_on_message(Task *task, Link *link, const Delivery *delivery);
unsigned ip_write_headers(const Task *task, const Link *link, const Message *message,
                          uint8_t headers[MAD_BYTES]);
/* NULL once the client has found the server. */
char *ip_describe_wait(const IpChannel *first);
