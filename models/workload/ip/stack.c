#include "models/workload/ip/stack.h"

#include "models/mgmt/station.h"
#include "sim/error.h"

enum { CONNECTED_MTU = 65520, MOST_CLIENTS = 1024, MOST_LINKS = UINT16_MAX };
enum { FIRST_ADDRESS = 0x0A000001, FIRST_CLIENT_PORT = 49152, CLIENT_PORTS = 16384 };
enum { ARP_TRIES = 3 };
enum { KEY_IS_SET = 1 << 8 }; /* the scheduler replaces a key of 0 */
enum { OVERHEAD_BYTES = IPOIB_HEADER_BYTES + IPV4_HEADER_BYTES };

#define ARP_TIMEOUT SIM_SECOND
#define CONNECTED_SERVICE UINT64_C(0x1000000000000000)

const char *const ip_mode_names[] = {"datagram", "connected", NULL};

bool check_clients(const Traffic *traffic, const char **key, GError **error)
{
    if (!traffic->to)
        return fail(error, "'%s' needs 'to', the server", traffic->kind->key);
    *key = traffic->from ? "from" : traffic->hosts ? "hosts" : "to";
    if (traffic->from && traffic->hosts)
        return fail(error, "name the clients in 'hosts' or in 'from', not in both");
    if (traffic->members->len == 0)
        return fail(error, "'%s' has no client but itself", traffic->to);
    for (unsigned i = 0; i < traffic->members->len; i++)
        if (g_array_index(traffic->members, PortRef, i).node == traffic->target.node)
            return fail(error, "a client is on the same host as the server, '%s'", traffic->to);
    return true;
}

bool ip_check(Traffic *traffic, unsigned channels_per_client, const char **key, GError **error)
{
    static const char *const of_rc[] = {"cm", "ack_every", "timeout", "retries", "migrate", NULL};
    const IpConfig *config = traffic->config;
    unsigned clients = traffic->members->len;
    unsigned most = MIN(MOST_CLIENTS, MOST_LINKS / (channels_per_client + 2));
    if (clients > most)
        return fail(error, "this has %u clients over IPoIB, and the limit is %u", clients, most);
    if (config->mode == IP_DATAGRAM &&
        !kind_refuse_keys(traffic, "datagram mode", of_rc, key, error))
        return false;
    *key = "mtu";
    if (config->mode == IP_DATAGRAM && config->mtu > MAX_MTU - IPOIB_HEADER_BYTES)
        return fail(error, "a datagram is one packet, so an MTU over 4092 needs 'mode: connected'");
    if (!traffic_has(traffic, "cm"))
        traffic->cm = config->mode == IP_CONNECTED;
    traffic->broadcasts = true;
    traffic->link_count = (uint64_t)clients * (channels_per_client + 2);
    return true;
}

static Link *noted(Link *link, IpChannel *channel)
{
    link->note = GPOINTER_TO_SIZE(channel);
    return link;
}

void ip_plan_channel(IpChannel *channel, const IpProtocol *protocol, IpEnd *client, IpEnd *server,
                     IpChannel *previous)
{
    Program *program = client->task->program;
    bool is_connected = ip_config(client->task)->mode == IP_CONNECTED;
    *channel = (IpChannel){protocol, {client, server}, .link_index = program->links->len};
    client->channel = server->channel = channel;
    channel->link = noted(
        program_add_link(program, is_connected ? LINK_RC : LINK_UD, client->task, server->task),
        channel);
    channel->link->service_id = CONNECTED_SERVICE;
    if (previous) {
        previous->next = channel;
        return;
    }
    channel->broadcast = noted(program_add_broadcast(program, client->task), channel);
    channel->unicast =
        is_connected
            ? noted(program_add_link(program, LINK_UD, client->task, server->task), channel)
            : channel->link;
}

uint32_t ip_address(PortRef port)
{
    return FIRST_ADDRESS + ((port.port - 1U) << 16) + port.node;
}

static const QueuePair *queue_pair_at(const Link *link, unsigned side)
{
    const Connection *connection = link->flow->connections;
    return side == IP_CLIENT ? &connection->near.qp : &connection->far.qp;
}

unsigned ip_mtu(const IpChannel *channel)
{
    const Task *task = channel->ends[IP_CLIENT]->task;
    const Program *program = task->program;
    const IpConfig *config = ip_config(task);
    unsigned mtu = CONNECTED_MTU;
    if (config->mode == IP_DATAGRAM) {
        const Group *group = &g_array_index(program->fabric->policy->groups, Group,
                                            program->traffic->audience->group);
        mtu = MIN(mtu_of_code(group->mtu_code), queue_pair_at(channel->link, IP_CLIENT)->path.mtu) -
              IPOIB_HEADER_BYTES;
    }
    return config->mtu ? MIN(mtu, config->mtu) : mtu;
}

uint16_t ip_client_port(const IpChannel *channel)
{
    return FIRST_CLIENT_PORT + queue_pair_at(channel->link, IP_CLIENT)->number % CLIENT_PORTS;
}

SimTime ip_cost(const Task *task, unsigned payload_bytes)
{
    const IpConfig *config = ip_config(task);
    return config->packet_cost + (SimTime)(8.0 * SIM_SECOND * payload_bytes / config->copy_rate);
}

SimTime ip_wakeup(const Task *task)
{
    return task->busy_until < task_now(task) ? ip_config(task)->wakeup : 0;
}

void ip_send(IpEnd *end, Message message)
{
    message.op = OP_SEND;
    message.has_headers = true;
    message.size += OVERHEAD_BYTES;
    message.key |= (uint32_t)end->next_id++ << 16 | KEY_IS_SET;
    task_send(end->task, end->channel->link, message, THEN_NOTHING);
}

static void send_arp(Task *task, uint64_t link)
{
    task_send(task, GSIZE_TO_POINTER(link),
              (Message){IPOIB_HEADER_BYTES + ARP_BYTES, OP_SEND, .has_headers = true,
                        .tag = TAG_ARP << TAG_TYPE_SHIFT},
              THEN_NOTHING);
}

static void ask_for_address(Task *task, uint64_t note)
{
    IpChannel *channel = GSIZE_TO_POINTER(note);
    if (channel->resolved || channel->arp_requests == ARP_TRIES)
        return;
    channel->arp_requests++;
    task_compute(task, ip_cost(task, 0), (Then){send_arp, GPOINTER_TO_SIZE(channel->broadcast)});
    task_wait_until(task, task_now(task) + ARP_TIMEOUT, (Then){ask_for_address, note});
}

void ip_resolve(IpChannel *first)
{
    ask_for_address(first->ends[IP_CLIENT]->task, GPOINTER_TO_SIZE(first));
}

static void take_address(Task *task, uint64_t note)
{
    IpChannel *first = GSIZE_TO_POINTER(note);
    if (first->resolved)
        return;
    first->resolved = task_now(task);
    for (IpChannel *channel = first; channel; channel = channel->next)
        channel->protocol->start(channel->ends[IP_CLIENT]);
}

/* Every member of the group pays for a request, and the server answers it. */
static void receive_arp(Task *task, const Link *link, IpChannel *channel)
{
    Task *server = channel->ends[IP_SERVER]->task;
    Then then = THEN_NOTHING;
    SimTime cost = ip_cost(task, 0);
    if (link != channel->broadcast) {
        then = (Then){take_address, link->note};
    } else if (port_ref_equal(task->port, server->port)) {
        then = (Then){send_arp, GPOINTER_TO_SIZE(channel->unicast)};
        task = server;
        cost *= 2;
    }
    task_compute(task, ip_wakeup(task) + cost, then);
}

/* The note holds the link's index, the payload's size and the tag. */
static void pass_up(Task *task, uint64_t note)
{
    const Link *link = task->program->links->pdata[note >> 48];
    const IpChannel *channel = GSIZE_TO_POINTER(link->note);
    channel->protocol->receive(channel->ends[link->sides[IP_CLIENT].task != task], (uint32_t)note,
                               (uint16_t)(note >> 32));
}

void ip_on_message(Task *task, Link *link, const Delivery *delivery)
{
    IpChannel *channel = GSIZE_TO_POINTER(link->note);
    if (delivery->tag >> TAG_TYPE_SHIFT == TAG_ARP) {
        receive_arp(task, link, channel);
        return;
    }
    uint64_t bytes = delivery->size - OVERHEAD_BYTES;
    task_compute(
        task, ip_wakeup(task) + ip_cost(task, bytes),
        (Then){pass_up, (uint64_t)channel->link_index << 48 | bytes << 32 | delivery->tag});
}

/* Both ends are in one subnet, so the writer's own prefix serves for either. */
static ArpParty arp_party(const Task *writer, const IpChannel *channel, unsigned side)
{
    const Fabric *fabric = writer->program->fabric;
    const Agent *agent = &management_station(fabric->management, writer->port.node)->agent;
    PortRef port = channel->unicast->ports[side];
    return (ArpParty){ip_address(port), queue_pair_at(channel->unicast, side)->number,
                      field_get(agent->ports[writer->port.port].info, PORT_INFO_GID_PREFIX),
                      topology_port(fabric->topology, port)->guid,
                      ip_config(writer)->mode == IP_CONNECTED};
}

unsigned ip_write_headers(const Task *task, const Link *link, const Message *message,
                          uint8_t headers[MAD_BYTES])
{
    const IpChannel *channel = GSIZE_TO_POINTER(link->note);
    unsigned side = link->sides[IP_CLIENT].task != task;
    if (message->tag >> TAG_TYPE_SHIFT == TAG_ARP)
        return put_arp(headers, side == IP_SERVER, arp_party(task, channel, side),
                       arp_party(task, channel, !side)) -
               headers;
    Ipv4Header ip = {ip_address(link->ports[side]), ip_address(link->ports[!side]),
                     message->key >> 16, message->size - OVERHEAD_BYTES,
                     .protocol = channel->protocol->number};
    return channel->protocol->put(channel->ends[side], message, &ip, headers) - headers;
}

char *ip_describe_wait(const IpChannel *first)
{
    if (first->resolved || first->arp_requests == 0)
        return NULL;
    return g_strdup_printf("an ARP reply from %s",
                           first->ends[IP_CLIENT]->task->program->traffic->to);
}
