/* One NFS client and the server's side of its connection, over RDMA or over TCP.
 *
 * A client has `depth` slots, each with one call at a time. A call's number is its slot plus its
 * turn in that slot times NFS_SLOTS, and all else follows from the number, so that the server needs
 * to learn nothing more. */
#pragma once

#include "models/workload/ip/tcp.h"
#include "models/workload/nfs/wire.h"

enum { NFS_SLOTS = TCP_LABELS };

typedef enum { NFS_JOB_READ, NFS_JOB_WRITE, NFS_JOB_READ_FILES, NFS_JOB_WRITE_FILES } NfsJob;
typedef enum { NFS_OVER_RDMA, NFS_OVER_TCP } NfsTransport;

typedef struct {
    IpConfig ip;
    NfsJob job;
    NfsTransport transport;
    int64_t size, block, threads;
    SimTime call_cost;
} NfsConfig;

static inline bool nfs_is_storm(const NfsConfig *config)
{
    return config->job >= NFS_JOB_READ_FILES;
}

typedef struct NfsMount NfsMount;

/* One end's view of a slot. */
typedef struct {
    NfsMount *mount;
    uint32_t number; /* of the call under way, or of the next */
    SimTime called;
} NfsSlot;

/* Only its own node touches it. */
typedef struct {
    NfsSlot slots[NFS_SLOTS];
    NfsSlot *arriving; /* over TCP: whose record it is, and how much is to come */
    uint32_t bytes_left;
} NfsEnd;

struct NfsMount {
    uint32_t index;
    Task *client;
    Link *link;        /* over RDMA */
    TcpConnection tcp; /* or else */
    NfsEnd ends[2];

    unsigned busy_slots;
    uint64_t calls, files, bytes; /* that are done */
    SimTime last_reply;
    Histogram latency;
};

/* The program's first tasks are the server's threads. */
NfsMount *nfs_mount_new(Task *client, uint32_t index);
void nfs_mount_free(NfsMount *mount);
void nfs_mount_begin(NfsMount *mount);

/* For the kind's table */

void nfs_on_message(Task *task, Link *link, const Delivery *delivery);
unsigned nfs_write_headers(const Task *task, const Link *link, const Message *message,
                           uint8_t headers[MAD_BYTES]);
