/* The control socket, at which programs of the same user attach to ports of a live fabric. */
#pragma once

#include "models/mgmt/agent.h"
#include "tools/run/live.h"
#include "tools/serve/guest.h"

typedef struct {
    Live *live;
    char *socket_name;
    int socket;
    PortRef default_port;
    Exchange exchange;
    GArray *vanished; /* pid_t: clients that left without a word */
} Server;

/* `node` is where a client attaches unless it names another; NULL for the fabric's first. */
Server *server_new(Live *live, const char *socket_name, const char *node, GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

/* Answers some of the control messages that wait. */
void server_read(Server *server);
void server_drop_dead_clients(Server *server);
/* NULL if no client has that number. */
Guest *server_client(const Server *server, uint64_t number);
void server_drop(Server *server, Guest *guest);

/* As names_find_node, and by ibsim's ids too, such as "S-0000000000200000". */
bool server_find_node(const Server *server, const char *name, uint32_t *node, GError **error);
Agent *server_agent(const Server *server, uint32_t node);

/* The `serve` part of the results. */
json_t *server_json(const Server *server);
