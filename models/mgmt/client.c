#include "models/mgmt/client.h"

#include "models/mgmt/outside.h"

struct MadClient {
    Management *management;
    Station *station;
    uint8_t port;
    uint16_t number; /* never 0, which is that of the node's own requests */
    bool is_manager;
    MadReceiver *receive;
    void *context;
};

static MadClient *find_client(const Station *station, uint16_t number)
{
    for (const GSList *each = station->clients; each; each = each->next)
        if (((MadClient *)each->data)->number == number)
            return each->data;
    return NULL;
}

/* Numbers go round, so that a late answer does not reach the next client. */
MadClient *mad_client_new(Management *management, PortRef port, MadReceiver *receive, void *context)
{
    Station *station = management_station(management, port.node);
    do
        station->clients_made++;
    while (station->clients_made == 0 || find_client(station, station->clients_made));
    MadClient *client = g_new(MadClient, 1);
    *client = (MadClient){.management = management,
                          .station = station,
                          .port = agent_addressed_port(&station->agent, port.port),
                          .number = station->clients_made,
                          .receive = receive,
                          .context = context};
    station->clients = g_slist_prepend(station->clients, client);
    return client;
}

void mad_client_free(MadClient *client)
{
    if (!client)
        return;
    client->station->clients = g_slist_remove(client->station->clients, client);
    mad_client_set_manager(client, false);
    g_free(client);
}

/* Managers and hosts believe the answers that they get. */
static bool may_send(const MadClient *client, const uint8_t *mad)
{
    if (!mad_is_answer(mad))
        return true;
    if (mad_is_smp(mad))
        return client->is_manager && (field_get(mad, SMP_ATTRIBUTE) == ATTRIBUTE_SM_INFO ||
                                      field_get(mad, SMP_ATTRIBUTE) == ATTRIBUTE_NOTICE);
    return client->is_manager || field_get(mad, SMP_CLASS) != CLASS_SA;
}

void mad_client_send(MadClient *client, const uint8_t mad[MAD_BYTES], MadPeer to)
{
    if (!may_send(client, mad)) {
        client->station->mads_dropped++;
        return;
    }
    if (client->is_manager && !mad_is_answer(mad))
        management_outside(client->management)->mads++;
    uint8_t sent[MAD_BYTES];
    memcpy(sent, mad, MAD_BYTES);
    if (!mad_is_answer(mad))
        field_set(sent, SMP_TRANSACTION,
                  (uint64_t)client->number << CLIENT_SHIFT | mad_own_transaction(mad));
    station_send(client->station, client->port, sent, to.lid, to.sl % SL_COUNT);
}

bool mad_client_set_manager(MadClient *client, bool is_manager)
{
    Agent *agent = &client->station->agent;
    const Port *port = node_port(agent->node, client->port);
    bool *is_claimed = &agent->ports[client->port].has_outside_manager;
    if (is_manager == client->is_manager)
        return true;
    if (is_manager && (*is_claimed || agent->manager_port == port))
        return false;
    client->is_manager = *is_claimed = is_manager;
    if (is_manager)
        outside_note_claim(management_outside(client->management), client->station->all,
                           (PortRef){agent->node->id, client->port});
    if (port->cold->sm_lid && !node_owns_lid(agent->node, client->port, port->cold->sm_lid)) {
        uint8_t trap[MAD_BYTES];
        agent_write_capability_trap(agent, client->port, trap);
        station_send(client->station, client->port, trap, port->cold->sm_lid, 0);
    }
    return true;
}

static void hand_over(const MadClient *client, const uint8_t *mad, MadPeer from)
{
    shard_pause(client->station->agent.node->shard);
    client->receive(client->context, mad, from);
}

bool clients_take_answer(const Station *station, const uint8_t mad[MAD_BYTES], MadPeer from)
{
    const MadClient *client = find_client(station, field_get(mad, SMP_TRANSACTION) >> CLIENT_SHIFT);
    if (!client)
        return false;
    uint8_t answer[MAD_BYTES];
    memcpy(answer, mad, MAD_BYTES);
    field_set(answer, SMP_TRANSACTION, mad_own_transaction(mad));
    hand_over(client, answer, from);
    return true;
}

static bool wants(const MadClient *client, const uint8_t *mad)
{
    return client->is_manager &&
           (mad_is_smp(mad) ? smp_is_for_manager(mad) : field_get(mad, SMP_CLASS) == CLASS_SA);
}

bool clients_take_request(const Station *station, unsigned port, const uint8_t mad[MAD_BYTES],
                          MadPeer from)
{
    for (const GSList *each = station->clients; each; each = each->next) {
        const MadClient *client = each->data;
        if (client->port == agent_addressed_port(&station->agent, port) && wants(client, mad)) {
            hand_over(client, mad, from);
            return true;
        }
    }
    return false;
}
