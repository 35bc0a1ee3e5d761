#include "models/workload/nfs/mount.h"

enum { FIRST_XID = 0x10000000, FIRST_KEY = 0x100000 };

static const NfsConfig *config_of(const NfsMount *mount)
{
    return mount->client->program->traffic->config;
}

static uint64_t blocks_in_file(const NfsMount *mount)
{
    int64_t block = config_of(mount)->block;
    return (mount->client->program->traffic->size + block - 1) / block;
}

/* The slots take the pieces of the job in turn. In a storm a piece is a file, which one call finds
 * or makes and the rest read or write. Otherwise it is a block. */
static uint64_t calls_in_piece(const NfsMount *mount)
{
    return nfs_is_storm(config_of(mount)) ? 1 + blocks_in_file(mount) : 1;
}

static uint64_t step_of(const NfsMount *mount, uint32_t number)
{
    return number / NFS_SLOTS % calls_in_piece(mount);
}

static uint64_t piece_of(const NfsMount *mount, uint32_t number)
{
    return number / NFS_SLOTS / calls_in_piece(mount) * mount->client->program->traffic->depth +
           number % NFS_SLOTS;
}

static NfsCall call_of(const NfsMount *mount, uint32_t number)
{
    const Traffic *traffic = mount->client->program->traffic;
    const NfsConfig *config = traffic->config;
    bool is_storm = nfs_is_storm(config);
    bool reads = config->job == NFS_JOB_READ || config->job == NFS_JOB_READ_FILES;
    uint64_t piece = piece_of(mount, number), step = step_of(mount, number);
    NfsCall call = {.procedure = reads ? NFS_LOOKUP : NFS_CREATE,
                    .xid = FIRST_XID + number,
                    .client = mount->index,
                    .file = is_storm ? piece : 0,
                    .file_size = traffic->size,
                    .is_rdma = config->transport == NFS_OVER_RDMA,
                    .credits = traffic->depth,
                    .key = FIRST_KEY + number,
                    .buffer = number % NFS_SLOTS * config->block};
    if (is_storm && step == 0)
        return call;
    call.procedure = reads ? NFS_READ : NFS_WRITE;
    call.offset = (is_storm ? step - 1 : piece % blocks_in_file(mount)) * config->block;
    call.count = MIN((uint64_t)config->block, call.file_size - call.offset);
    return call;
}

static Then then_with(void (*run)(Task *task, uint64_t note), NfsSlot *slot)
{
    return (Then){run, GPOINTER_TO_SIZE(slot)};
}

static void send_message(const NfsSlot *slot, unsigned side)
{
    NfsMount *mount = slot->mount;
    NfsCall call = call_of(mount, slot->number);
    uint32_t bytes = nfs_message_bytes(&call, side == IP_SERVER);
    if (call.is_rdma)
        task_send(mount->link->sides[side].task, mount->link,
                  (Message){bytes, OP_SEND, .has_headers = true, .tag = slot->number},
                  THEN_NOTHING);
    else
        tcp_write(&mount->tcp.sockets[side], bytes, slot->number);
}

/* The server */

static void move_chunk(const NfsSlot *slot, const NfsCall *call, Operation op, Then then)
{
    Link *link = slot->mount->link;
    task_send(
        link->sides[IP_SERVER].task, link,
        (Message){call->count, op, .tag = slot->number, .offset = call->buffer, .key = call->key},
        then);
}

/* RC keeps the order, so the reply need not wait for the write's completion. */
static void reply(Task *task G_GNUC_UNUSED, uint64_t note)
{
    NfsSlot *slot = GSIZE_TO_POINTER(note);
    NfsCall call = call_of(slot->mount, slot->number);
    if (call.procedure == NFS_READ && nfs_uses_chunk(&call))
        move_chunk(slot, &call, OP_WRITE, THEN_NOTHING);
    send_message(slot, IP_SERVER);
    slot->number += NFS_SLOTS;
}

static void store(Task *task, uint64_t note)
{
    NfsSlot *slot = GSIZE_TO_POINTER(note);
    task_store(task, call_of(slot->mount, slot->number).count, then_with(reply, slot));
}

static void fetch_data(Task *task, uint64_t note)
{
    NfsSlot *slot = GSIZE_TO_POINTER(note);
    NfsCall call = call_of(slot->mount, slot->number);
    if (call.procedure == NFS_WRITE && nfs_uses_chunk(&call))
        move_chunk(slot, &call, OP_READ, then_with(store, slot));
    else
        store(task, note);
}

/* A call goes to the thread that is free first. */
static void serve(NfsSlot *slot)
{
    const Program *program = slot->mount->client->program;
    const NfsConfig *config = config_of(slot->mount);
    Task *thread = program_task(program, 0);
    for (uint32_t i = 1; i < config->threads; i++)
        if (program_task(program, i)->busy_until < thread->busy_until)
            thread = program_task(program, i);
    task_compute(thread, config->call_cost, then_with(fetch_data, slot));
}

/* The client */

static void send_call(Task *task G_GNUC_UNUSED, uint64_t slot)
{
    send_message(GSIZE_TO_POINTER(slot), IP_CLIENT);
}

/* A file that has been begun is finished. */
static bool has_work(const NfsSlot *slot)
{
    const NfsMount *mount = slot->mount;
    const Program *program = mount->client->program;
    const Traffic *traffic = program->traffic;
    if (traffic->duration)
        return step_of(mount, slot->number) > 0 ||
               task_now(mount->client) < program->start + traffic->duration;
    return piece_of(mount, slot->number) <
           (nfs_is_storm(traffic->config) ? (uint64_t)traffic->count : blocks_in_file(mount));
}

static void call_next(NfsSlot *slot)
{
    NfsMount *mount = slot->mount;
    if (has_work(slot)) {
        slot->called = task_now(mount->client);
        task_compute(mount->client, config_of(mount)->call_cost, then_with(send_call, slot));
    } else if (--mount->busy_slots == 0) {
        task_finish(mount->client);
        if (!mount->link)
            tcp_close(&mount->tcp.sockets[IP_CLIENT]);
    }
}

static void take_reply(NfsSlot *slot)
{
    NfsMount *mount = slot->mount;
    mount->last_reply = task_now(mount->client);
    histogram_add(&mount->latency, mount->last_reply - slot->called);
    mount->calls++;
    mount->bytes += call_of(mount, slot->number).count;
    slot->number += NFS_SLOTS;
    mount->files += step_of(mount, slot->number) == 0;
    call_next(slot);
}

void nfs_mount_begin(NfsMount *mount)
{
    unsigned depth = mount->busy_slots = mount->client->program->traffic->depth;
    if (!mount->link)
        ip_resolve(&mount->tcp.channel);
    for (unsigned i = 0; i < depth; i++)
        call_next(&mount->ends[IP_CLIENT].slots[i]);
}

/* The two transports */

static void take_send(Task *task, uint64_t note)
{
    NfsSlot *slot = GSIZE_TO_POINTER(note);
    (task == slot->mount->client ? take_reply : serve)(slot);
}

void nfs_on_message(Task *task, Link *link, const Delivery *delivery)
{
    if (((const NfsConfig *)task->program->traffic->config)->transport == NFS_OVER_TCP) {
        ip_on_message(task, link, delivery);
        return;
    }
    NfsMount *mount = GSIZE_TO_POINTER(link->note);
    NfsSlot *slot = &mount->ends[task != mount->client].slots[delivery->tag % NFS_SLOTS];
    task_compute(task, ip_wakeup(task) + ip_cost(task, 0), then_with(take_send, slot));
}

unsigned nfs_write_headers(const Task *task, const Link *link, const Message *message,
                           uint8_t headers[MAD_BYTES])
{
    if (((const NfsConfig *)task->program->traffic->config)->transport == NFS_OVER_TCP)
        return ip_write_headers(task, link, message, headers);
    const NfsMount *mount = GSIZE_TO_POINTER(link->note);
    NfsCall call = call_of(mount, message->tag);
    return put_nfs_message(headers, &call, task != mount->client) - headers;
}

static void take_data(TcpSocket *socket, unsigned bytes, unsigned label)
{
    NfsMount *mount = socket->user;
    bool is_client = ip_is_client(&socket->end);
    NfsEnd *end = &mount->ends[!is_client];
    if (end->bytes_left == 0) {
        end->arriving = &end->slots[label];
        NfsCall call = call_of(mount, end->arriving->number);
        end->bytes_left = nfs_message_bytes(&call, is_client);
    }
    end->bytes_left -= bytes;
    if (end->bytes_left == 0)
        (is_client ? take_reply : serve)(end->arriving);
}

static uint8_t *put_record(const TcpSocket *socket, uint32_t record, uint8_t *at)
{
    NfsCall call = call_of(socket->user, record);
    return put_nfs_message(at, &call, !ip_is_client(&socket->end));
}

NfsMount *nfs_mount_new(Task *client, uint32_t index)
{
    static const TcpService service = {NFS_TCP_PORT, take_data, .put_record = put_record};
    NfsMount *mount = g_new(NfsMount, 1);
    *mount = (NfsMount){.index = index, .client = client};
    for (unsigned i = 0; i < 2 * NFS_SLOTS; i++)
        mount->ends[i / NFS_SLOTS].slots[i % NFS_SLOTS] = (NfsSlot){mount, i % NFS_SLOTS, 0};
    Task *thread = program_task(client->program, index % config_of(mount)->threads);
    if (config_of(mount)->transport == NFS_OVER_TCP) {
        tcp_plan(&mount->tcp, &service, client, thread, NULL);
        mount->tcp.sockets[IP_CLIENT].user = mount->tcp.sockets[IP_SERVER].user = mount;
        return mount;
    }
    Link *link = mount->link = program_add_link(client->program, LINK_RC, client, thread);
    link->note = GPOINTER_TO_SIZE(mount);
    link->service_id = RDMA_CM_SERVICE(NFS_RDMA_PORT);
    link->ips[IP_CLIENT] = ip_address(client->port);
    link->ips[IP_SERVER] = ip_address(thread->port);
    return mount;
}

void nfs_mount_free(NfsMount *mount)
{
    if (!mount)
        return;
    tcp_clear(&mount->tcp);
    histogram_clear(&mount->latency);
    g_free(mount);
}
