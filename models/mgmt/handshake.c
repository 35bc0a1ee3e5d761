#include "models/mgmt/handshake.h"

#include "models/mgmt/station.h"

enum { CM_VERSION = 2, CM_REQ = 0x10, CM_REP = 0x13, CM_RTU = 0x14 };
enum { CM_DATA = 24, PRIMARY_PATH = CM_DATA + 52, ALTERNATE_PATH = CM_DATA + 96 };
enum { SERVICE_RC, SERVICE_UC };
enum { FIRST_SOURCE_PORT = 0x8000 };

/* Each end names the connection by the number of its own queue pair. */
typedef struct {
    Timer timer;
    Handshake *handshake;
    HandshakeEnd end;
    uint64_t key; /* in its station: the other end's LID and number */
    SimTime due;  /* of its next message */
    unsigned tries;
    bool has_given_up;
} Party;

struct Handshake {
    Party active, passive;
    uint64_t service_id;
};

static uint64_t key_of(uint16_t lid, uint32_t connection)
{
    return (uint64_t)lid << 32 | connection;
}

static unsigned timeout_code(const QpSettings *settings)
{
    return settings->ack_timeout ? g_bit_storage(settings->ack_timeout / timeout_of_code(0)) - 1
                                 : 0;
}

static void write_path(uint8_t *bytes, const Handshake *handshake, Path path, bool is_alternate)
{
    const HandshakeEnd *own = &handshake->active.end;
    uint64_t prefix = agent_gid_prefix(&own->station->agent, own->qp->port->number);
    field_set(bytes, CM_PATH_LOCAL_LID, path.slid);
    field_set(bytes, CM_PATH_REMOTE_LID, path.dlid);
    field_set(bytes, CM_PATH_LOCAL_PREFIX, prefix);
    field_set(bytes, CM_PATH_REMOTE_PREFIX, prefix);
    field_set(bytes, CM_PATH_LOCAL_GUID, own->port_guids[is_alternate]);
    field_set(bytes, CM_PATH_REMOTE_GUID, handshake->passive.end.port_guids[is_alternate]);
    field_set(bytes, CM_PATH_SL, path.sl);
    field_set(bytes, CM_PATH_SUBNET_LOCAL, true);
    field_set(bytes, CM_PATH_ACK_TIMEOUT, timeout_code(own->qp->settings));
}

static void write_request(uint8_t *mad, const Handshake *handshake)
{
    const HandshakeEnd *own = &handshake->active.end, *other = &handshake->passive.end;
    const QueuePair *qp = own->qp;
    const QpSettings *settings = qp->settings;
    uint8_t *data = mad + CM_DATA;
    field_set(data, CM_REQ_SERVICE_ID, handshake->service_id);
    field_set(data, CM_REQ_CA_GUID, own->node_guid);
    field_set(data, CM_REQ_QPN, qp->number);
    field_set(data, CM_REQ_RESPONDER_RESOURCES, settings->responder_reads);
    field_set(data, CM_REQ_INITIATOR_DEPTH, settings->max_reads);
    field_set(data, CM_REQ_REMOTE_TIMEOUT, timeout_code(settings));
    field_set(data, CM_REQ_SERVICE_TYPE,
              settings->transport == TRANSPORT_UC ? SERVICE_UC : SERVICE_RC);
    field_set(data, CM_REQ_STARTING_PSN, settings->first_psn);
    field_set(data, CM_REQ_LOCAL_TIMEOUT, timeout_code(settings));
    field_set(data, CM_REQ_RETRY_COUNT, settings->retries);
    field_set(data, CM_REQ_PKEY, qp->pkey);
    field_set(data, CM_REQ_MTU, code_of_mtu(qp->path.mtu));
    field_set(data, CM_REQ_RNR_RETRY_COUNT, settings->rnr_retries);
    field_set(data, CM_REQ_MAX_CM_RETRIES, settings->retries);
    write_path(mad + PRIMARY_PATH, handshake, qp->path, false);
    if (qp->alternate)
        write_path(mad + ALTERNATE_PATH, handshake, qp->alternate->path, true);
    if (handshake->service_id >> 16 != RDMA_CM_SERVICE(0) >> 16)
        return;
    field_set(data, CM_REQ_IP_VERSION, 4);
    field_set(data, CM_REQ_SOURCE_PORT, FIRST_SOURCE_PORT | qp->number);
    field_set(data, CM_REQ_SOURCE_IP, own->ip);
    field_set(data, CM_REQ_DEST_IP, other->ip);
}

static void write_reply(uint8_t *data, const HandshakeEnd *own)
{
    const QpSettings *settings = own->qp->settings;
    field_set(data, CM_REP_QPN, own->qp->number);
    field_set(data, CM_REP_STARTING_PSN, settings->first_psn);
    field_set(data, CM_REP_RESPONDER_RESOURCES, settings->responder_reads);
    field_set(data, CM_REP_INITIATOR_DEPTH, settings->max_reads);
    field_set(data, CM_REP_RNR_RETRY_COUNT, settings->rnr_retries);
    field_set(data, CM_REP_CA_GUID, own->node_guid);
}

static void send_message(const Party *party, unsigned attribute)
{
    const QueuePair *qp = party->end.qp;
    uint8_t mad[MAD_BYTES];
    mad_init(mad, CLASS_CM, METHOD_SEND, attribute);
    field_set(mad, SMP_CLASS_VERSION, CM_VERSION);
    field_set(mad, SMP_TRANSACTION, party->handshake->passive.key);
    field_set(mad + CM_DATA, CM_LOCAL_ID, qp->number);
    if (attribute == CM_REQ)
        write_request(mad, party->handshake);
    else
        field_set(mad + CM_DATA, CM_REMOTE_ID, qp->peer_number);
    if (attribute == CM_REP)
        write_reply(mad + CM_DATA, &party->end);
    station_send_in_partition(party->end.station, qp->port->number, mad,
                              (MadPeer){qp->path.dlid, qp->path.sl}, qp->pkey);
}

static void wake_at(Party *party, SimTime time)
{
    party->due = time;
    timer_set(party->end.qp->shard, party->end.qp->port->node, &party->timer, time);
}

static void timer_expired(Timer *timer)
{
    Party *party = TIMER_OWNER(timer, Party, timer);
    QueuePair *qp = party->end.qp;
    bool is_active = party == &party->handshake->active;
    if (qp->shard->now != party->due || qp->state == QP_ERROR)
        return;
    party->due = SIM_NEVER;
    if (qp->state == QP_RTS) {
        if (is_active)
            send_message(party, CM_RTU);
    } else if (party->tries++ <= qp->settings->retries) {
        send_message(party, is_active ? CM_REQ : CM_REP);
        if (qp->settings->ack_timeout)
            wake_at(party, qp->shard->now + qp->settings->ack_timeout);
    } else if (is_active) {
        party->has_given_up = true;
        qp_set_state(qp, QP_ERROR);
    }
}

/* A message that comes again is answered again. */
bool handshake_receive(const Station *station, const uint8_t mad[MAD_BYTES], uint16_t slid)
{
    uint64_t key = key_of(slid, field_get(mad + CM_DATA, CM_LOCAL_ID));
    Party *party = station->handshakes ? g_hash_table_lookup(station->handshakes, &key) : NULL;
    if (!party || party->end.qp->state == QP_ERROR)
        return false;
    QueuePair *qp = party->end.qp;
    unsigned attribute = field_get(mad, SMP_ATTRIBUTE);
    bool is_active = party == &party->handshake->active;
    if (attribute == CM_REQ && !is_active && qp->state != QP_RTS)
        qp_set_state(qp, QP_RTR);
    else if (attribute == (is_active ? CM_REP : CM_RTU))
        qp_set_state(qp, QP_RTS);
    else
        return false;
    party->tries = 0;
    wake_at(party, qp->shard->now);
    return true;
}

static void join(Handshake *handshake, Party *party, HandshakeEnd end, const QueuePair *other)
{
    *party = (Party){{timer_expired},
                     handshake,
                     end,
                     key_of(other->port->cold->lid, other->number),
                     .due = SIM_NEVER};
    if (!end.station->handshakes)
        end.station->handshakes = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_hash_table_replace(end.station->handshakes, &party->key, party);
    qp_set_state(end.qp, QP_INIT);
}

Handshake *handshake_begin(const HandshakeEnd ends[2], uint64_t service_id, SimTime start)
{
    Handshake *handshake = g_new(Handshake, 1);
    handshake->service_id = service_id;
    join(handshake, &handshake->active, ends[0], ends[1].qp);
    join(handshake, &handshake->passive, ends[1], ends[0].qp);
    wake_at(&handshake->active, start);
    return handshake;
}

static void leave(const Party *party)
{
    Station *station = party->end.station;
    g_hash_table_remove(station->handshakes, &party->key);
    if (g_hash_table_size(station->handshakes) == 0)
        g_clear_pointer(&station->handshakes, g_hash_table_unref);
}

void handshake_free(Handshake *handshake)
{
    if (!handshake)
        return;
    leave(&handshake->active);
    leave(&handshake->passive);
    g_free(handshake);
}

bool handshake_has_failed(const Handshake *handshake)
{
    return handshake && handshake->active.has_given_up;
}

void handshake_mirror(Mirror *mirror, Handshake *handshake)
{
    MIRROR(mirror, handshake->active.has_given_up);
}
