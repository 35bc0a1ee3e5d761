#include "tests/fuzz/mads.h"

#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trial.h"
#include "tools/cmd_wire.h"

static const char *const seats[CLIENTS] = {"h0", "h1", "h2", "sw0"};
static const SimTime spans[] = {0, 5 * SIM_US, 2 * SIM_MS, 11 * SIM_SECOND};

typedef struct {
    Server *server;
    int sockets[CLIENTS];
} Clients;

static void send_datagram(const Clients *clients, unsigned client, bool is_control,
                          const void *bytes, size_t size)
{
    Server *server = clients->server;
    SocketAddress to = is_control ? socket_address("%s:ctl", server->socket_name)
                                  : socket_address("%s:out%u", server->socket_name, client);
    sendto(clients->sockets[client], bytes, size, 0, (struct sockaddr *)&to.name, to.length);
    if (is_control)
        server_read(server);
    else if (server_client(server, client))
        guest_read(server_client(server, client));
}

static void attach(Clients *clients, unsigned client)
{
    SocketAddress own = socket_address("%s:in%u", clients->server->socket_name, client);
    clients->sockets[client] = socket_open(&own);
    ControlMessage hello = {CONTROL_MAGIC, .type = CONTROL_CONNECT, .connect.id = client};
    g_strlcpy(hello.connect.node, seats[client], sizeof hello.connect.node);
    send_datagram(clients, client, true, &hello, sizeof hello);
    g_assert_nonnull(server_client(clients->server, client));
}

/* A short part is padded to the size that its socket takes. */
static void send_part(const Clients *clients, const GString *part)
{
    uint8_t lead = part->str[0], bytes[sizeof(MadMessage) + 1] = {0};
    size_t size = MIN(MAX(part->len, 1) - 1, sizeof bytes);
    memcpy(bytes, part->str + 1, size);
    send_datagram(clients, lead % CLIENTS, lead & TO_CONTROL, bytes,
                  MAX(size, lead & TO_CONTROL ? sizeof(ControlMessage) : sizeof(MadMessage)));
}

static void serve_parts(const GPtrArray *parts)
{
    g_autoptr(Live) live =
        open_live_fabric(part_at(parts, 0)->str[0], (LiveOptions){.manager_may_attach = true});
    volatile sig_atomic_t is_spent = false;
    limit_work(live, &is_spent);
    g_autoptr(Server) server = open_server(live);
    Clients clients = {.server = server};
    for (unsigned client = 0; client < CLIENTS; client++)
        attach(&clients, client);
    const GPtrArray *guests = server->exchange.guests;
    for (unsigned i = 1; i < parts->len; i++) {
        uint8_t lead = part_at(parts, i)->str[0];
        send_part(&clients, part_at(parts, i));
        let_time_pass(live, spans[lead / CLIENTS % G_N_ELEMENTS(spans)], &is_spent);
        for (unsigned j = 0; j < guests->len; j++) {
            guest_expire(guests->pdata[j]);
            guest_flush(guests->pdata[j]);
        }
    }
    g_autoptr(GError) error = NULL;
    json_auto_t *results = live_finish(live, false, &error);
    g_assert_nonnull(results);
    for (unsigned client = 0; client < CLIENTS; client++)
        close(clients.sockets[client]);
}

static void show_capture(const GPtrArray *parts)
{
    save_part(parts, 0, "capture");
    g_auto(GStrv) argv = g_strdupv((char *[]){"wire", "--pcap", "capture", "--json", "/dev/null",
                                              "--packet", parts->len > 1 ? "2" : "1", NULL});
    g_autoptr(GError) error = NULL;
    settle(cmd_wire(&argv, &error) != EXIT_BAD_INPUT, &error);
}

static void run(const GPtrArray *parts)
{
    enum { PCAP_HEADER_BYTES = 24 };
    if (part_at(parts, 0)->len >= PCAP_HEADER_BYTES)
        show_capture(parts);
    else
        serve_parts(parts);
}

const FuzzTarget fuzz_mads = {"mads", run, .make_seeds = add_mad_seeds,
                              .separator = PART_SEPARATOR};
