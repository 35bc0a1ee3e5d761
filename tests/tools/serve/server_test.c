#include "tools/serve/server.h"

#include <errno.h>
#include <unistd.h>

#include "tests/support/test.h"

/* A server, stepped by hand, and the two sockets of a client. */
typedef struct {
    Live *live;
    Server *server;
    int control, data;
} Bench;

static void bench_clear(Bench *bench)
{
    close(bench->control);
    close(bench->data);
    server_free(bench->server);
    live_free(bench->live);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static void connect_to(int socket, SocketAddress address)
{
    ck_assert_int_eq(connect(socket, (struct sockaddr *)&address.name, address.length), 0);
}

static Bench bench_new(void)
{
    g_autofree char *name = g_strdup_printf("ibfab-test-%d", getpid());
    Bench bench = {.live = live_open(&(LiveOptions){.fabric = "star:hosts=2"}, NULL)};
    ck_assert(live_bring_up(bench.live, NULL));
    bench.server = server_new(bench.live, name, NULL, NULL);
    SocketAddress control = socket_address("%s:ctl1", name), data = socket_address("%s:in1", name);
    bench.control = socket_open(&control);
    bench.data = socket_open(&data);
    connect_to(bench.control, socket_address("%s:ctl", name));
    return bench;
}

static ControlType ask(const Bench *bench, ControlType type, uint32_t client)
{
    ControlMessage message = {CONTROL_MAGIC, client, type, .connect.id = 1};
    ck_assert_int_eq(write(bench->control, &message, sizeof message), sizeof message);
    server_read(bench->server);
    ck_assert_int_eq(read(bench->control, &message, sizeof message), sizeof message);
    return message.type;
}

static Guest *attach(const Bench *bench)
{
    ck_assert_int_eq(ask(bench, CONTROL_CONNECT, 0), CONTROL_CONNECT);
    connect_to(bench->data, socket_address("%s:out0", bench->server->socket_name));
    return server_client(bench->server, 0);
}

static void send_request(const Bench *bench, uint64_t length, size_t size)
{
    MadMessage message = {.dlid = PERMISSIVE_LID, .length = GUINT64_TO_BE(length)};
    smp_init(message.mad, METHOD_GET, ATTRIBUTE_NODE_INFO, 0);
    ck_assert_int_eq(write(bench->data, &message, size), size);
    guest_read(server_client(bench->server, 0));
    guest_flush(server_client(bench->server, 0));
}

TEST(another_users_client_is_refused)
{
    g_auto(Bench) bench = bench_new();
    bench.server->exchange.user++;
    ck_assert_int_eq(ask(&bench, CONTROL_CONNECT, 0), CONTROL_REFUSED);
    bench.server->exchange.user--;
    attach(&bench);
    bench.server->exchange.user++;
    send_request(&bench, MAD_BYTES, sizeof(MadMessage));
    ck_assert_uint_eq(bench.server->exchange.counts.mads, 0);
}

TEST(a_second_server_under_one_name_is_refused)
{
    g_auto(Bench) bench = bench_new();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(server_new(bench.live, bench.server->socket_name, NULL, &error));
    assert_contains(error->message, "--socket");
}

TEST(malformed_datagrams_are_counted_and_the_next_request_is_answered)
{
    g_auto(Bench) bench = bench_new();
    attach(&bench);
    ck_assert_int_eq(write(bench.control, "hello", 5), 5);
    ck_assert_int_eq(ask(&bench, 99, 0), CONTROL_REFUSED);
    ck_assert_int_eq(ask(&bench, CONTROL_DISCONNECT, 5), CONTROL_REFUSED);
    send_request(&bench, MAD_BYTES, 100);
    send_request(&bench, MAD_BYTES + 1, sizeof(MadMessage));
    send_request(&bench, 3, sizeof(MadMessage));
    send_request(&bench, MAD_BYTES, sizeof(MadMessage));
    ck_assert_uint_eq(bench.server->exchange.counts.malformed, 4);
    MadMessage answer;
    ck_assert_int_eq(read(bench.data, &answer, sizeof answer), sizeof answer);
    ck_assert_uint_eq(field_get(answer.mad + SMP_DATA, NODE_INFO_GUID), 0x100000);
    ck_assert(read(bench.data, &answer, sizeof answer) < 0 && errno == EAGAIN);
}

TEST(a_client_that_never_reads_loses_answers_and_blocks_nothing)
{
    g_auto(Bench) bench = bench_new();
    const Guest *guest = attach(&bench);
    while (bench.server->exchange.counts.unread == 0)
        send_request(&bench, MAD_BYTES, sizeof(MadMessage));
    ck_assert_uint_eq(guest->outbox.length, 16384);
    ck_assert_int_eq(ask(&bench, CONTROL_NODE_INFO, 0), CONTROL_NODE_INFO);
    server_drop_dead_clients(bench.server);
    ck_assert_ptr_eq(server_client(bench.server, 0), guest);
    close(bench.data);
    bench.data = -1;
    server_drop_dead_clients(bench.server);
    ck_assert_ptr_null(server_client(bench.server, 0));
}
