/* A program that sends and receives raw MADs at a port, as one does through /dev/infiniband/umad.
 *
 * Its MADs cross the links whatever the manager's transport: SMPs on VL15, other classes as data
 * for QP1. It has no timers, so a request that is lost simply gets no answer. Every node answers
 * SMPs (agent.h) and performance management (performance.h), the master answers for the SA, and a
 * Get or Set of any other class that nobody serves gets status 0x0C. */
#pragma once

#include "models/mgmt/management.h"

/* The far end. A route that is directed all the way needs none: its LID is the permissive one. */
typedef struct {
    uint16_t lid;
    uint8_t sl;
} MadPeer;

typedef struct MadClient MadClient;

/* Called in an event of the client's node, which then pauses the engine, or from within
 * mad_client_send if the MAD stays in that node. It may keep a copy, and must not send. */
typedef void MadReceiver(void *context, const uint8_t mad[MAD_BYTES], MadPeer from);

enum { CLIENT_SHIFT = 48 };

/* The part of a transaction that is the client's to choose. */
static inline uint64_t mad_own_transaction(const uint8_t mad[MAD_BYTES])
{
    return field_get(mad, SMP_TRANSACTION) & ((UINT64_C(1) << CLIENT_SHIFT) - 1);
}

/* All of these are control steps. */

/* `port` is any port of an adapter, or port 0 of a switch. Free it before `management`. */
MadClient *mad_client_new(Management *management, PortRef port, MadReceiver *receive,
                          void *context);
void mad_client_free(MadClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MadClient, mad_client_free)

/* The top 16 bits of a request's transaction are borrowed to find the client, and are 0 in the
 * answer. An answer is sent as it is, to the peer that asked; only a manager may answer SMPs and
 * the SA's. */
void mad_client_send(MadClient *client, const uint8_t mad[MAD_BYTES], MadPeer to);

/* Sets or clears the port's IsSM, and tells its master by trap 144. While it is set, the client
 * gets the port's traps, SMInfo and SA requests. False if the port has another manager. */
bool mad_client_set_manager(MadClient *client, bool is_manager);

/* For the node's station. Each returns whether a client has taken the MAD. */
bool clients_take_answer(const Station *station, const uint8_t mad[MAD_BYTES], MadPeer from);
bool clients_take_request(const Station *station, unsigned port, const uint8_t mad[MAD_BYTES],
                          MadPeer from);
