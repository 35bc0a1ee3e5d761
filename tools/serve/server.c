#include "tools/serve/server.h"

#include <errno.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "models/mgmt/station.h"
#include "sim/error.h"
#include "tools/command.h"

enum { MOST_CLIENTS = 256 };

bool server_find_node(const Server *server, const char *name, uint32_t *node, GError **error)
{
    const Names *names = server->live->scenario->names;
    g_autofree char *guid = strlen(name) == strlen("S-0123456789abcdef") && name[1] == '-'
                                ? g_strconcat("0x", name + 2, NULL)
                                : NULL;
    return (guid && names_find_node(names, guid, node, NULL)) ||
           names_find_node(names, name, node, error);
}

Agent *server_agent(const Server *server, uint32_t node)
{
    return &management_station(server->exchange.management, node)->agent;
}

static PortRef usual_port(const Server *server, uint32_t id)
{
    const TopoNode *node = &server->live->fabric->topology->nodes[id];
    return (PortRef){id, node->kind == NODE_SWITCH ? 0 : MAX(node_first_cabled_port(node), 1)};
}

static bool find_port(const Server *server, const char *name, PortRef *port, GError **error)
{
    uint32_t node;
    bool may_name_port = strchr(name, ':');
    if (!server_find_node(server, name, &node, may_name_port ? NULL : error))
        return may_name_port && names_find_host(server->live->scenario->names, name, port, error);
    *port = usual_port(server, node);
    return true;
}

Server *server_new(Live *live, const char *socket_name, const char *node, GError **error)
{
    SocketAddress address = socket_address("%s:ctl", socket_name);
    int socket = socket_open(&address);
    if (socket < 0) {
        fail(error, "cannot listen on '%s': %s; choose another with --socket", socket_name,
             g_strerror(errno));
        return NULL;
    }
    g_autoptr(Server) server = g_new(Server, 1);
    *server = (Server){
        .live = live,
        .socket_name = g_strdup(socket_name),
        .socket = socket,
        .exchange = {live->fabric->management, live->fabric->network->engine,
                     .guests = g_ptr_array_new(), .user = getuid()},
        .vanished = g_array_new(FALSE, FALSE, sizeof(pid_t)),
    };
    server->default_port = usual_port(server, 0);
    if (node && !find_port(server, node, &server->default_port, error))
        return NULL;
    management_answer_pings(live->fabric->management);
    return g_steal_pointer(&server);
}

void server_drop(Server *server, Guest *guest)
{
    g_ptr_array_remove(server->exchange.guests, guest);
    guest_free(guest);
}

void server_free(Server *server)
{
    if (!server)
        return;
    while (server->exchange.guests->len)
        server_drop(server, server->exchange.guests->pdata[0]);
    g_ptr_array_unref(server->exchange.guests);
    g_array_unref(server->vanished);
    close(server->socket);
    g_free(server->socket_name);
    g_free(server);
}

void server_drop_dead_clients(Server *server)
{
    for (unsigned i = server->exchange.guests->len; i-- > 0;) {
        Guest *guest = server->exchange.guests->pdata[i];
        if (guest_is_dead(guest)) {
            g_array_append_val(server->vanished, guest->owner.credentials.pid);
            server_drop(server, guest);
        }
    }
}

Guest *server_client(const Server *server, uint64_t number)
{
    for (unsigned i = 0; i < server->exchange.guests->len; i++)
        if (((Guest *)server->exchange.guests->pdata[i])->number == number)
            return server->exchange.guests->pdata[i];
    return NULL;
}

static bool attach(Server *server, ControlMessage *message, const Sender *sender, GError **error)
{
    server_drop_dead_clients(server);
    if (server->exchange.guests->len == MOST_CLIENTS)
        return fail(error, "%d are attached already", MOST_CLIENTS);
    g_autofree char *name = g_strndup(message->connect.node, sizeof message->connect.node);
    PortRef port = server->default_port;
    if (*name && !find_port(server, name, &port, error))
        return locate_error(error, "SIM_HOST", 0);
    unsigned number = 0;
    while (server_client(server, number))
        number++;
    Guest *guest =
        guest_new(&server->exchange, server->socket_name, number,
                  socket_address("%s:in%u", server->socket_name, message->connect.id), port, error);
    if (!guest)
        return false;
    guest->owner = *sender;
    g_ptr_array_add(server->exchange.guests, guest);
    server->exchange.counts.clients++;
    message->connect.id = number;
    if (!*name)
        g_strlcpy(message->connect.node, node_name(server->live->scenario->names, port.node),
                  sizeof message->connect.node);
    return true;
}

static bool set_manager(const Server *server, Guest *guest, bool is_manager, GError **error)
{
    if (!mad_client_set_manager(guest->client, is_manager))
        return fail(error,
                    "'%s' runs a subnet manager already; name another node in SIM_HOST, or serve "
                    "with --sm external",
                    node_name(server->live->scenario->names, guest->port.node));
    guest->is_manager = is_manager;
    return true;
}

/* The library takes the node's GUID plus the port's number for the port's GUID, and OpenSM must
 * find itself by that. Many real adapters number theirs otherwise, so the node's GUID gives way. */
static void read_node_info(Agent *agent, unsigned port, uint8_t *data)
{
    agent_read(agent, port, ATTRIBUTE_NODE_INFO, 0, data);
    field_set(data, NODE_INFO_GUID, field_get(data, NODE_INFO_PORT_GUID) - port);
}

static bool serve_attached(Server *server, Guest *guest, ControlMessage *message, GError **error)
{
    Agent *agent = server_agent(server, guest->port.node);
    unsigned port = guest->port.port;
    switch (message->type) {
    case CONTROL_DISCONNECT:
        guest_read(guest);
        server_drop(server, guest);
        return true;
    case CONTROL_VENDOR:
        message->vendor.vendor = agent->identity->vendor_id;
        message->vendor.device = agent->identity->device_id;
        return true;
    case CONTROL_NODE_INFO:
        read_node_info(agent, port, message->data);
        return true;
    case CONTROL_PORT_INFO:
        return agent_read(agent, port, ATTRIBUTE_PORT_INFO, message->data[0], message->data);
    case CONTROL_PKEYS:
        return agent_read(agent, port, ATTRIBUTE_PKEY_TABLE, 0, message->data);
    case CONTROL_SET_MANAGER:
        return set_manager(server, guest, message->is_manager, error);
    default:
        return false;
    }
}

static bool serve(Server *server, ControlMessage *message, const Sender *sender, GError **error)
{
    if (sender->credentials.uid != server->exchange.user)
        return !server->exchange.counts.refused_clients &&
               fail(error, "it belongs to another user");
    if (message->type == CONTROL_CONNECT)
        return attach(server, message, sender, error);
    Guest *guest = server_client(server, message->client);
    return guest && guest->owner.address.length == sender->address.length &&
           memcmp(&guest->owner.address.name, &sender->address.name, sender->address.length) == 0 &&
           serve_attached(server, guest, message, error);
}

/* Replies that lie unread fill the socket's one buffer. Refusals must leave room for the rest. */
static bool has_room_for_refusals(const Server *server)
{
    enum { MOST_UNREAD_BYTES = 16384 };
    int unread = 0;
    ioctl(server->socket, SIOCOUTQ, &unread);
    return unread < MOST_UNREAD_BYTES;
}

static void answer(Server *server, ControlMessage *message, const Sender *sender)
{
    g_autoptr(GError) error = NULL;
    if (!serve(server, message, sender, &error)) {
        server->exchange.counts.refused_clients += message->type == CONTROL_CONNECT || error;
        message->type = CONTROL_REFUSED;
    }
    if (error) {
        g_autofree char *cause = printable(error->message);
        fprintf(stderr, "warning: refused process %d: %s\n", sender->credentials.pid, cause);
    }
    if (message->type != CONTROL_REFUSED || has_room_for_refusals(server))
        sendto(server->socket, message, sizeof *message, MSG_NOSIGNAL,
               (const struct sockaddr *)&sender->address.name, sender->address.length);
}

void server_read(Server *server)
{
    Datagram datagrams[MOST_READ_AT_ONCE];
    for (unsigned i = 0, count = socket_receive(server->socket, datagrams); i < count; i++) {
        if (datagrams[i].size == sizeof(ControlMessage) &&
            datagrams[i].control.magic == CONTROL_MAGIC)
            answer(server, &datagrams[i].control, &datagrams[i].sender);
        else
            server->exchange.counts.malformed++;
    }
}

json_t *server_json(const Server *server)
{
    const ServeCounts *counts = &server->exchange.counts;
    json_int_t dropped = 0, refused = 0;
    for (uint32_t id = 0; id < server->live->fabric->topology->node_count; id++) {
        const Station *station = management_station(server->exchange.management, id);
        dropped += (json_int_t)station->mads_dropped;
        refused += (json_int_t)station->mads_refused;
    }
    return json_pack("{sI sI sI sI sI sI sI sI sI}", "clients", (json_int_t)counts->clients,
                     "refused_clients", (json_int_t)counts->refused_clients, "mads",
                     (json_int_t)counts->mads, "unanswered", (json_int_t)counts->unanswered,
                     "bad_status", refused, "dropped", dropped, "malformed",
                     (json_int_t)counts->malformed, "unread", (json_int_t)counts->unread,
                     "cut_tables", (json_int_t)counts->cut_tables);
}
