#include "tools/serve/guest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "models/wire/gmp.h"
#include "models/wire/sa.h"
#include "sim/error.h"

enum {
    MAD_HEADER_BYTES = 24,
    MOST_QUEUED = 16384,
    PATIENCE_US = 2 * G_USEC_PER_SEC,
};

/* Under load the simulated clock lags far behind the wall's, so both must have run on. */
#define SIMULATED_PATIENCE SIM_MS

typedef struct {
    MadMessage message;
    gint64 sent_us;
    SimTime sent;
    bool is_with_client; /* it has reached another, which answers in its own time */
} OpenRequest;

static GList *find_request(const Guest *guest, const uint8_t *mad)
{
    for (GList *link = guest->requests.head; link; link = link->next) {
        const uint8_t *asked = ((OpenRequest *)link->data)->message.mad;
        if (mad_own_transaction(asked) == mad_own_transaction(mad) &&
            field_get(asked, SMP_CLASS) == field_get(mad, SMP_CLASS))
            return link;
    }
    return NULL;
}

static void trace(const Guest *guest, const char *verb, const uint8_t *mad)
{
    if (!guest->exchange->is_verbose)
        return;
    g_autofree char *header = layout_format(mad, LAYOUT_SMP);
    fprintf(stderr, "client %u %s %s\n", guest->number, verb, header);
}

static void post(Guest *guest, const MadMessage *message)
{
    trace(guest, message->status ? "gets no answer to" : "gets", message->mad);
    if (guest->outbox.length < MOST_QUEUED)
        g_queue_push_tail(&guest->outbox, g_memdup2(message, sizeof *message));
    else
        guest->exchange->counts.unread++;
}

/* The library has no RMPP, so a table ends with its first segment. */
static unsigned visible_length(Exchange *exchange, const uint8_t *mad)
{
    if (field_get(mad, SMP_CLASS) != CLASS_SA ||
        field_get(mad, SMP_METHOD) != (METHOD_GET_TABLE | METHOD_IS_RESPONSE))
        return MAD_BYTES;
    uint64_t length = SA_HEADER + field_get(mad, SA_PAYLOAD_LENGTH);
    unsigned record = 8 * field_get(mad, SA_RECORD_WORDS);
    if (length > MAD_BYTES && record && exchange->counts.cut_tables++ == 0)
        fprintf(stderr,
                "warning: a client sees %u of %" PRIu64 " records, as its library has no RMPP\n",
                (MAD_BYTES - SA_DATA) / record, (length - SA_DATA) / record);
    return length >= SA_DATA ? MIN(length, MAD_BYTES) : MAD_BYTES;
}

static void note_delivery(const Exchange *exchange, const uint8_t *mad)
{
    for (unsigned i = 0; i < exchange->guests->len; i++) {
        GList *link = find_request(exchange->guests->pdata[i], mad);
        if (link)
            ((OpenRequest *)link->data)->is_with_client = true;
    }
}

/* An answer that comes too late is dropped. */
static void receive(void *context, const uint8_t mad[MAD_BYTES], MadPeer from)
{
    Guest *guest = context;
    uint32_t qp = GUINT32_TO_BE(mad_is_smp(mad) ? 0 : GENERAL_SERVICES_QP);
    MadMessage message = {.slid = GUINT16_TO_BE(from.lid), .dest_qp = qp, .source_qp = qp};
    memcpy(message.mad, mad, MAD_BYTES);
    if (mad_is_answer(mad)) {
        GList *link = find_request(guest, mad);
        if (!link)
            return;
        g_autofree OpenRequest *request = link->data;
        g_queue_delete_link(&guest->requests, link);
        field_set(message.mad, SMP_TRANSACTION, field_get(request->message.mad, SMP_TRANSACTION));
    } else {
        note_delivery(guest->exchange, mad);
    }
    uint64_t length = visible_length(guest->exchange, mad);
    message.length = GUINT64_TO_BE(length);
    post(guest, &message);
}

static bool connect_to(int socket, const SocketAddress *address)
{
    return connect(socket, (const struct sockaddr *)&address->name, address->length) == 0;
}

Guest *guest_new(Exchange *exchange, const char *base, unsigned number, SocketAddress address,
                 PortRef port, GError **error)
{
    SocketAddress own = socket_address("%s:out%u", base, number);
    int socket = socket_open(&own);
    if (socket < 0 || !connect_to(socket, &address)) {
        fail(error, "cannot open its socket: %s", g_strerror(errno));
        if (socket >= 0)
            close(socket);
        return NULL;
    }
    Guest *guest = g_new(Guest, 1);
    *guest = (Guest){
        .exchange = exchange,
        .number = number,
        .port = port,
        .address = address,
        .socket = socket,
        .client = mad_client_new(exchange->management, port, receive, guest),
    };
    return guest;
}

void guest_free(Guest *guest)
{
    mad_client_free(guest->client);
    g_queue_clear_full(&guest->requests, g_free);
    g_queue_clear_full(&guest->outbox, g_free);
    close(guest->socket);
    g_free(guest);
}

/* An administrator's table may be short, and the kernel would have stated its length. */
static void complete(MadMessage *message, size_t length)
{
    uint8_t *mad = message->mad;
    memset(mad + length, 0, MAD_BYTES - length);
    if (field_get(mad, SMP_CLASS) == CLASS_SA &&
        field_get(mad, SMP_METHOD) == (METHOD_GET_TABLE | METHOD_IS_RESPONSE))
        field_set(mad, SA_PAYLOAD_LENGTH, MAX(length, SA_DATA) - SA_HEADER);
}

static void send_into_fabric(Guest *guest, const MadMessage *message)
{
    Exchange *exchange = guest->exchange;
    exchange->counts.mads++;
    trace(guest, "sends", message->mad);
    if (!mad_is_answer(message->mad) && field_get(message->mad, SMP_METHOD) != METHOD_SEND) {
        OpenRequest request = {*message, g_get_monotonic_time(), engine_now(exchange->engine),
                               false};
        g_queue_push_tail(&guest->requests, g_memdup2(&request, sizeof request));
    }
    mad_client_send(guest->client, message->mad, (MadPeer){.lid = GUINT16_FROM_BE(message->dlid)});
}

void guest_read(Guest *guest)
{
    Datagram datagrams[MOST_READ_AT_ONCE];
    for (unsigned i = 0, count = socket_receive(guest->socket, datagrams); i < count; i++) {
        MadMessage *message = &datagrams[i].data;
        uint64_t length =
            datagrams[i].size == sizeof *message ? GUINT64_FROM_BE(message->length) : 0;
        if (datagrams[i].sender.credentials.uid != guest->exchange->user ||
            length < MAD_HEADER_BYTES || length > MAD_BYTES) {
            guest->exchange->counts.malformed++;
            continue;
        }
        complete(message, length);
        send_into_fabric(guest, message);
    }
}

static bool is_hopeless(const Guest *guest, const OpenRequest *request)
{
    const Engine *engine = guest->exchange->engine;
    if (!request->is_with_client && !mads_may_be_in_flight(guest->exchange))
        return true;
    return engine_now(engine) - request->sent > SIMULATED_PATIENCE &&
           g_get_monotonic_time() - request->sent_us > PATIENCE_US;
}

void guest_expire(Guest *guest)
{
    for (GList *link = guest->requests.head, *next; link; link = next) {
        next = link->next;
        OpenRequest *request = link->data;
        if (!is_hopeless(guest, request))
            continue;
        request->message.status = GUINT32_TO_BE(ETIMEDOUT);
        post(guest, &request->message);
        guest->exchange->counts.unanswered++;
        g_queue_delete_link(&guest->requests, link);
        g_free(request);
    }
}

void guest_flush(Guest *guest)
{
    while (guest->outbox.head) {
        if (send(guest->socket, guest->outbox.head->data, sizeof(MadMessage), MSG_NOSIGNAL) < 0 &&
            errno == EAGAIN)
            return;
        g_free(g_queue_pop_head(&guest->outbox));
    }
}

bool guest_is_dead(const Guest *guest)
{
    return !connect_to(guest->socket, &guest->address);
}
