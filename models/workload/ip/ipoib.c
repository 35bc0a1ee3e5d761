#include "models/workload/ip/ipoib.h"

#include "models/workload/ip/mirror.h"
#include "models/workload/ip/ping.h"
#include "models/workload/ip/tcp.h"
#include "sim/error.h"

enum { IPERF_PORT = 5201, PING_BYTES = 56, PING_COUNT = 10, STREAM_BYTES = 16 << 20 };
enum { MOST_PINGED_BYTES = 1 << 30 }; /* pings do not wait for replies, so all may be queued */

typedef enum { TEST_PING, TEST_STREAM } Test;

typedef struct {
    IpConfig ip;
    Test test;
    int64_t size, streams;
    SimTime interval;
} Config;

/* The state of a client's task. It starts with its channel. */
typedef union {
    IpChannel channel;
    Ping ping;
    struct {
        TcpConnection connection;
        Histogram rtt;
    } stream;
} Session;

static const char *const test_names[] = {"ping", "stream", NULL};

static const Param params[] = {
    {"ipoib", PARAM_CHOICE, offsetof(Config, test), .choices = test_names,
     .help = "ICMP echoes, or TCP streams, from each client to `to`."},
    {"size", PARAM_SIZE, offsetof(Config, size), NULL, "0", "1024GiB",
     .help = "Data in each echo, by default 56 bytes; or in each stream, by default 16 MiB."},
    {"streams", PARAM_COUNT, offsetof(Config, streams), "1", "1", "128",
     .help = "Streams from each client. Each has a processor of its own at both ends."},
    {"interval", PARAM_TIME, offsetof(Config, interval), "100us", "1ns", "1s",
     .help = "From one ping to the next."},
    IP_PARAMS,
};

static bool check_ping(Traffic *traffic, const char **key, GError **error)
{
    static const char *const of_streams[] = {"streams", "window", "min_rto", NULL};
    const Config *config = traffic->config;
    if (!kind_refuse_keys(traffic, "a ping", of_streams, key, error))
        return false;
    if (!kind_gives(traffic, "size", key))
        traffic->size = PING_BYTES;
    if (traffic->size > MOST_PING_BYTES)
        return fail(error, "a ping carries at most %d bytes", MOST_PING_BYTES);
    if (traffic->duration)
        traffic->count = (traffic->duration + config->interval - 1) / config->interval;
    else if (!traffic_has(traffic, "count"))
        traffic->count = PING_COUNT;
    *key = traffic->duration ? "duration" : "count";
    int64_t most = MIN(MOST_PINGS, MOST_PINGED_BYTES / MAX(traffic->size, 1));
    return traffic->count <= most ||
           fail(error, "this makes %" G_GINT64_FORMAT " pings, and the limit at this size is %d",
                traffic->count, (int)most);
}

static bool check_stream(Traffic *traffic, const char **key, GError **error)
{
    static const char *const of_pings[] = {"count", "interval", NULL};
    if (!kind_refuse_keys(traffic, "a stream", of_pings, key, error))
        return false;
    if (!kind_gives(traffic, "size", key))
        traffic->size = STREAM_BYTES;
    else if (traffic->duration)
        return fail(error, "give 'size' or 'duration', not both");
    return traffic->size > 0 || fail(error, "a stream needs at least one byte");
}

static bool check(Traffic *traffic, const Surroundings *surroundings G_GNUC_UNUSED,
                  const char **key, GError **error)
{
    const Config *config = traffic->config;
    traffic->size = config->size;
    return check_clients(traffic, key, error) && ip_check(traffic, config->streams, key, error) &&
           (config->test == TEST_PING ? check_ping : check_stream)(traffic, key, error);
}

static void plan_pings(Program *program)
{
    const Traffic *traffic = program->traffic;
    const Config *config = traffic->config;
    Task *server = program_add_task(program, traffic->target, g_strdup("the server"));
    for (unsigned i = 0; i < traffic->members->len; i++) {
        Task *client = program_add_task(program, g_array_index(traffic->members, PortRef, i),
                                        g_strdup("ping"));
        Ping *ping = client->state = g_new0(Session, 1);
        *ping = (Ping){
            .count = traffic->count, .data_bytes = traffic->size, .interval = config->interval};
        ping_plan(ping, client, server);
    }
}

static void finish_stream(TcpSocket *socket)
{
    if (ip_is_client(&socket->end))
        task_finish(socket->end.task);
}

static void plan_streams(Program *program)
{
    static const TcpService service = {IPERF_PORT, .on_closed = finish_stream};
    const Traffic *traffic = program->traffic;
    unsigned clients = traffic->members->len;
    unsigned count = clients * ((const Config *)traffic->config)->streams;
    for (unsigned i = 0; i < count; i++) {
        Task *server = program_add_task(program, traffic->target, g_strdup("the server"));
        Task *client =
            program_add_task(program, g_array_index(traffic->members, PortRef, i % clients),
                             g_strdup_printf("stream %u", i / clients));
        Session *session = client->state = g_new0(Session, 1);
        tcp_plan(&session->stream.connection, &service, client, server,
                 i < clients ? NULL : program_task(program, client->index - 2 * clients)->state);
        session->stream.connection.sockets[IP_CLIENT].rtt = &session->stream.rtt;
    }
}

static bool is_ping(const Program *program)
{
    return ((const Config *)program->traffic->config)->test == TEST_PING;
}

static void plan(Program *program)
{
    (is_ping(program) ? plan_pings : plan_streams)(program);
}

static void release(Program *program)
{
    for (uint32_t i = 0; i < program->tasks->len; i++) {
        g_autofree Session *session = program_task(program, i)->state;
        if (session)
            histogram_clear(is_ping(program) ? &session->ping.rtt : &session->stream.rtt);
        if (session && !is_ping(program))
            tcp_clear(&session->stream.connection);
    }
}

static void end_stream(Task *task G_GNUC_UNUSED, uint64_t socket)
{
    tcp_cut_short(GSIZE_TO_POINTER(socket));
}

static void begin_stream(Task *task, TcpSocket *socket)
{
    const Traffic *traffic = task->program->traffic;
    tcp_write(socket, traffic->duration ? UINT64_MAX : (uint64_t)traffic->size, 0);
    if (traffic->duration)
        task_wait_until(task, task_now(task) + traffic->duration,
                        (Then){end_stream, GPOINTER_TO_SIZE(socket)});
    else
        tcp_close(socket);
}

static void begin(Task *task)
{
    Session *session = task->state;
    if (!session) {
        task_finish(task);
        return;
    }
    if (!is_ping(task->program))
        begin_stream(task, &session->stream.connection.sockets[IP_CLIENT]);
    if (session->channel.broadcast)
        ip_resolve(&session->channel);
}

static char *describe_wait(const Task *task)
{
    const Session *session = task->state;
    if (!session)
        return NULL;
    char *wait = ip_describe_wait(&session->channel);
    if (!wait && !is_ping(task->program))
        wait = tcp_describe_wait(&session->stream.connection);
    return wait ? wait : g_strdup(is_ping(task->program) ? "its echoes" : "its ACKs");
}

static void mirror_sessions(Mirror *mirror, const Program *program)
{
    for (uint32_t i = 0; i < program->tasks->len; i++) {
        Session *session = program_task(program, i)->state;
        if (session && is_ping(program))
            ping_mirror(mirror, &session->ping);
        else if (session)
            tcp_mirror(mirror, &session->stream.connection);
    }
}

typedef struct {
    uint64_t sent, lost, timeouts, bytes;
    SimTime arp, last_received;
    unsigned mtu;
    Histogram rtt;
} Totals;

static void add_session(Totals *totals, const Program *program, const Session *session)
{
    if (session->channel.resolved) {
        totals->arp = MAX(totals->arp, session->channel.resolved - program->start);
        totals->mtu = MAX(totals->mtu, ip_mtu(&session->channel));
    }
    if (is_ping(program)) {
        totals->sent += session->ping.sent;
        totals->lost += session->ping.sent - session->ping.received;
        histogram_merge(&totals->rtt, &session->ping.rtt);
        return;
    }
    const TcpSocket *sockets = session->stream.connection.sockets;
    totals->sent += sockets[IP_CLIENT].segments_sent;
    totals->lost += sockets[IP_CLIENT].segments_resent;
    totals->timeouts += sockets[IP_CLIENT].timeouts;
    totals->bytes += sockets[IP_SERVER].bytes_received;
    totals->last_received = MAX(totals->last_received, sockets[IP_SERVER].last_received);
    histogram_merge(&totals->rtt, &session->stream.rtt);
}

static json_t *report(const Program *program)
{
    const Config *config = program->traffic->config;
    Totals totals = {0};
    for (uint32_t i = 0; i < program->tasks->len; i++)
        if (program_task(program, i)->state)
            add_session(&totals, program, program_task(program, i)->state);
    json_t *json = json_pack(
        "{ss ss si so sI sI so so}", "test", test_names[config->test], "mode",
        ip_mode_names[config->ip.mode], "mtu", totals.mtu, "arp_ns", nanoseconds_json(totals.arp),
        "sent", (json_int_t)totals.sent, "lost", (json_int_t)totals.lost, "loss",
        rate_json((double)totals.lost / MAX(totals.sent, 1)), "rtt_ns", latency_json(&totals.rtt));
    histogram_clear(&totals.rtt);
    if (is_ping(program))
        return json;
    double gbps =
        totals.bytes ? 8.0 * totals.bytes / sim_to_ns(totals.last_received - program->start) : 0;
    json_object_update_new(json, json_pack("{sI so sI}", "data_bytes", (json_int_t)totals.bytes,
                                           "goodput_gbps", rate_json(gbps), "timeouts",
                                           (json_int_t)totals.timeouts));
    return json;
}

const WorkloadKind ipoib_kind = {
    .key = "ipoib",
    .help = "Ping or TCP streams over IP over InfiniBand.",
    .params = &(const ParamGroup){params, G_N_ELEMENTS(params)},
    .config_size = sizeof(Config),
    .shared_keys = (const char *const[]){"from", "hosts", "to", "count", "duration", NULL},
    .check = check,
    .plan = plan,
    .release = release,
    .begin = begin,
    .on_message = ip_on_message,
    .write_headers = ip_write_headers,
    .describe_wait = describe_wait,
    .mirror = mirror_sessions,
    .report = report,
    .columns = (const Column[]){{"IPoIB", "test", SHOWN_AS_TEXT},
                                {"Mode", "mode", SHOWN_AS_TEXT},
                                {"MTU", "mtu", SHOWN_AS_COUNT},
                                {"Goodput", "goodput_gbps", SHOWN_AS_RATE},
                                {"RTT p50", "rtt_ns.p50", SHOWN_AS_TIME},
                                {"RTT max", "rtt_ns.max", SHOWN_AS_TIME},
                                {"Sent", "sent", SHOWN_AS_COUNT},
                                {"Lost", "lost", SHOWN_AS_COUNT},
                                {0}},
};
