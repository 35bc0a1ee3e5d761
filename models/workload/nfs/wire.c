#include "models/workload/nfs/wire.h"

#include <glib.h>

#include "models/transport/verbs.h"
#include "models/wire/packet.h"
#include "models/workload/ip/wire.h"

enum { RPC_CALL, RPC_REPLY };
enum { RPC_VERSION = 2, NFS_PROGRAM = 100003, NFS_VERSION = 3 };
enum { AUTH_NONE, AUTH_SYS, AUTH_SYS_BYTES = 20, USER_ID = 1000 };
enum { ACCEPTED = 0, SUCCESS = 0, NFS_OK = 0 };
enum { REGULAR_FILE = 1, FILE_MODE = 0644, FILE_SYNC = 2, CREATE_UNCHECKED = 0 };
enum { HANDLE_BYTES = 16, NAME_BYTES = 12, FILE_SYSTEM_ID = 1 };
enum { RDMA_VERSION = 1, RDMA_MSG = 0, RDMA_HEADER_BYTES = 28, INLINE_BYTES = 1024 };

#define LAST_FRAGMENT (UINT32_C(1) << 31)

static uint8_t *put_words(uint8_t *at, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        at = put_number(at, words[i], 4);
    return at;
}

#define PUT(at, ...)                                                                               \
    put_words(at, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4)
#define HYPER(value) (uint32_t)((uint64_t)(value) >> 32), (uint32_t)(value)

static uint64_t file_id(const NfsCall *call)
{
    return (uint64_t)(call->client + 1) << 40 | call->file;
}

static uint8_t *put_handle(uint8_t *at, uint64_t id)
{
    return PUT(at, HANDLE_BYTES, HYPER(FILE_SYSTEM_ID), HYPER(id));
}

/* Each client has a directory of its own. */
static uint8_t *put_place(uint8_t *at, const NfsCall *call)
{
    char name[NAME_BYTES + 1];
    g_snprintf(name, sizeof name, "f%011" G_GUINT64_FORMAT, call->file);
    at = PUT(put_handle(at, call->client + 1), NAME_BYTES);
    memcpy(at, name, NAME_BYTES);
    return at + NAME_BYTES;
}

/* A post_op_attr: type, mode, links, owner, group, size, space, device, file system, file, times.
 */
static uint8_t *put_attributes(uint8_t *at, const NfsCall *call, uint64_t size)
{
    return PUT(at, true, REGULAR_FILE, FILE_MODE, 1, USER_ID, USER_ID, HYPER(size), HYPER(size), 0,
               0, HYPER(FILE_SYSTEM_ID), HYPER(file_id(call)), 0, 0, 0, 0, 0, 0);
}

static uint8_t *put_call(uint8_t *at, const NfsCall *call)
{
    at = PUT(at, call->xid, RPC_CALL, RPC_VERSION, NFS_PROGRAM, NFS_VERSION, call->procedure);
    at = PUT(at, AUTH_SYS, AUTH_SYS_BYTES, 0, 0, USER_ID, USER_ID, 0, AUTH_NONE, 0);
    switch (call->procedure) {
    case NFS_LOOKUP:
        return put_place(at, call);
    case NFS_CREATE: /* of the attributes, it sets only the mode */
        return PUT(put_place(at, call), CREATE_UNCHECKED, true, FILE_MODE, 0, 0, 0, 0, 0);
    case NFS_READ:
        return PUT(put_handle(at, file_id(call)), HYPER(call->offset), call->count);
    default:
        return PUT(put_handle(at, file_id(call)), HYPER(call->offset), call->count, FILE_SYNC,
                   call->count);
    }
}

/* Each `false` leaves out attributes that are optional. */
static uint8_t *put_reply(uint8_t *at, const NfsCall *call)
{
    uint64_t end = call->offset + call->count;
    at = PUT(at, call->xid, RPC_REPLY, ACCEPTED, AUTH_NONE, 0, SUCCESS, NFS_OK);
    switch (call->procedure) {
    case NFS_LOOKUP:
        return PUT(put_attributes(put_handle(at, file_id(call)), call, call->file_size), false);
    case NFS_CREATE:
        return PUT(put_attributes(put_handle(PUT(at, true), file_id(call)), call, 0), false, false);
    case NFS_READ:
        return PUT(put_attributes(at, call, call->file_size), call->count, end == call->file_size,
                   call->count);
    default:
        return PUT(put_attributes(PUT(at, false), call, end), call->count, FILE_SYNC, HYPER(1));
    }
}

static uint32_t rpc_bytes(const NfsCall *call, bool is_reply)
{
    uint8_t bytes[MAD_BYTES];
    return (is_reply ? put_reply : put_call)(bytes, call) - bytes;
}

static uint32_t padded_data_bytes(const NfsCall *call, bool is_reply)
{
    return call->procedure == (is_reply ? NFS_READ : NFS_WRITE) ? (call->count + 3) & ~3U : 0;
}

bool nfs_uses_chunk(const NfsCall *call)
{
    bool is_reply = call->procedure == NFS_READ;
    return call->is_rdma &&
           RDMA_HEADER_BYTES + rpc_bytes(call, is_reply) + padded_data_bytes(call, is_reply) >
               INLINE_BYTES;
}

/* A WRITE's call has a read chunk. A READ's call offers a write chunk, and its reply returns it.
 * The three lists end with a 0 each. */
static uint8_t *put_rdma_header(uint8_t *at, const NfsCall *call, bool is_reply)
{
    bool uses_chunk = nfs_uses_chunk(call);
    uint64_t address = REGION_ADDRESS + call->buffer;
    at = PUT(at, call->xid, RDMA_VERSION, call->credits, RDMA_MSG);
    if (uses_chunk && call->procedure == NFS_WRITE && !is_reply)
        at = PUT(at, true, rpc_bytes(call, false), call->key, call->count, HYPER(address));
    at = PUT(at, 0);
    if (uses_chunk && call->procedure == NFS_READ)
        at = PUT(at, true, 1, call->key, call->count, HYPER(address));
    return PUT(at, 0, 0);
}

uint8_t *put_nfs_message(uint8_t *at, const NfsCall *call, bool is_reply)
{
    at = call->is_rdma
             ? put_rdma_header(at, call, is_reply)
             : PUT(at,
                   LAST_FRAGMENT | (rpc_bytes(call, is_reply) + padded_data_bytes(call, is_reply)));
    return (is_reply ? put_reply : put_call)(at, call);
}

uint32_t nfs_message_bytes(const NfsCall *call, bool is_reply)
{
    uint8_t bytes[MAD_BYTES];
    return put_nfs_message(bytes, call, is_reply) - bytes +
           (nfs_uses_chunk(call) ? 0 : padded_data_bytes(call, is_reply));
}
