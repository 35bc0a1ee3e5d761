/* The bytes of NFS version 3 (RFC 1813) in ONC RPC (RFC 5531), framed for TCP or for RDMA (RFC
 * 8166). A file's data come last in a message, and are not written. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { NFS_LOOKUP = 3, NFS_READ = 6, NFS_WRITE = 7, NFS_CREATE = 8 } NfsProcedure;

enum { NFS_TCP_PORT = 2049, NFS_RDMA_PORT = 20049 };

/* A call, from which its reply follows. */
typedef struct {
    NfsProcedure procedure;
    uint32_t xid, client;
    uint64_t file, file_size, offset;
    uint32_t count; /* bytes of data */

    /* Over RDMA */
    bool is_rdma;
    uint32_t credits;
    uint32_t key, buffer; /* the client's memory for the data: its R_Key, and its offset */
} NfsCall;

/* Whether the server moves the data by RDMA, because they would not fit a send. */
bool nfs_uses_chunk(const NfsCall *call);
/* Of the TCP record or the send, with any data that it holds. */
uint32_t nfs_message_bytes(const NfsCall *call, bool is_reply);
/* Returns where it ended. */
uint8_t *put_nfs_message(uint8_t *at, const NfsCall *call, bool is_reply);
