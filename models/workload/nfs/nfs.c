#include "models/workload/nfs/nfs.h"

#include "models/workload/nfs/mirror.h"
#include "models/workload/nfs/mount.h"
#include "sim/error.h"

enum { LARGE_FILE_BYTES = 64 << 20, SMALL_FILE_BYTES = 4096, STORM_FILES = 1000, DEPTH = 16 };
enum { MOST_TURNS = 1 << 25 }; /* of a slot, so that a call's number fits an XID */

static const char *const job_names[] = {"read", "write", "read-files", "write-files", NULL};
static const char *const transport_names[] = {"rdma", "tcp", NULL};

static const Param params[] = {
    {"nfs", PARAM_CHOICE, offsetof(NfsConfig, job), .choices = job_names,
     .help = "Each client reads or writes one file of `size` on `to`, or `count` small ones."},
    {"proto", PARAM_CHOICE, offsetof(NfsConfig, transport), "rdma", .choices = transport_names,
     .help = "RPC over RDMA, or over TCP on IPoIB."},
    {"size", PARAM_SIZE, offsetof(NfsConfig, size), NULL, "0", "1024GiB",
     .help = "Bytes in each file: by default 64 MiB, or 4 KiB in a storm."},
    {"block", PARAM_SIZE, offsetof(NfsConfig, block), "1MiB", "1KiB", "1MiB",
     .help = "Most data in one READ or WRITE: the mount's rsize and wsize."},
    {"threads", PARAM_COUNT, offsetof(NfsConfig, threads), "8", "1", "256",
     .help = "The server's processors."},
    {"call_cost", PARAM_TIME, offsetof(NfsConfig, call_cost), "5us", "0ns", "1s",
     .help = "Processor time for each call, at the client and again at the server (assumed)."},
    IP_PARAMS,
};

static bool check_work(Traffic *traffic, const char **key, GError **error)
{
    const NfsConfig *config = traffic->config;
    bool is_storm = nfs_is_storm(config);
    if (!traffic_has(traffic, *key = "depth"))
        traffic->depth = DEPTH;
    if (traffic->depth > NFS_SLOTS)
        return fail(error, "an NFS client has at most %d calls outstanding", NFS_SLOTS);
    traffic->size = config->size;
    if (!kind_gives(traffic, "size", key))
        traffic->size = is_storm ? SMALL_FILE_BYTES : LARGE_FILE_BYTES;
    if (traffic->size / config->block > MOST_TURNS - 2)
        return fail(error, "a file has at most %d blocks; raise 'block'", MOST_TURNS - 2);
    if (!is_storm && traffic->size == 0)
        return fail(error, "the file needs at least one byte");
    if (!traffic_has(traffic, *key = "count"))
        traffic->count = is_storm && !traffic->duration ? STORM_FILES : 1;
    else if (!is_storm)
        return fail(error, "'nfs: %s' works on one file; 'count' is for 'nfs: %s-files'",
                    job_names[config->job], job_names[config->job]);
    int64_t most_files = MOST_TURNS / (2 + traffic->size / config->block) * traffic->depth;
    return traffic->count <= most_files ||
           fail(error, "at this size and depth, the limit is %" G_GINT64_FORMAT " files",
                most_files);
}

static bool check(Traffic *traffic, const Surroundings *surroundings G_GNUC_UNUSED,
                  const char **key, GError **error)
{
    static const char *const of_tcp[] = {"mode", "mtu", "window", "min_rto", "copy_rate", NULL};
    const NfsConfig *config = traffic->config;
    if (!check_clients(traffic, key, error))
        return false;
    if (config->transport == NFS_OVER_TCP)
        return ip_check(traffic, 1, key, error) && check_work(traffic, key, error);
    traffic->cm |= !traffic_has(traffic, "cm");
    traffic->link_count = traffic->members->len;
    return kind_refuse_keys(traffic, "without 'proto: tcp', NFS", of_tcp, key, error) &&
           check_work(traffic, key, error);
}

static void plan(Program *program)
{
    const Traffic *traffic = program->traffic;
    for (int64_t i = 0; i < ((const NfsConfig *)traffic->config)->threads; i++)
        program_add_task(program, traffic->target, g_strdup("the NFS server"));
    for (unsigned i = 0; i < traffic->members->len; i++) {
        Task *client = program_add_task(program, g_array_index(traffic->members, PortRef, i),
                                        g_strdup("the NFS client"));
        client->state = nfs_mount_new(client, i);
    }
}

static void release(Program *program)
{
    for (uint32_t i = 0; i < program->tasks->len; i++)
        nfs_mount_free(program_task(program, i)->state);
}

static void begin(Task *task)
{
    if (task->state)
        nfs_mount_begin(task->state);
    else
        task_finish(task);
}

static char *describe_wait(const Task *task)
{
    const NfsMount *mount = task->state;
    if (!mount)
        return NULL;
    char *wait = ip_describe_wait(&mount->tcp.channel);
    if (!wait)
        wait = tcp_describe_wait(&mount->tcp);
    return wait ? wait : g_strdup_printf("a reply from %s", task->program->traffic->to);
}

static json_t *report(const Program *program)
{
    const NfsConfig *config = program->traffic->config;
    uint64_t calls = 0, files = 0, bytes = 0, resent = 0;
    SimTime time = 0;
    Histogram latency = {0};
    for (uint32_t i = config->threads; i < program->tasks->len; i++) {
        const NfsMount *mount = program_task(program, i)->state;
        calls += mount->calls;
        files += mount->files;
        bytes += mount->bytes;
        resent += mount->tcp.sockets[IP_CLIENT].segments_resent +
                  mount->tcp.sockets[IP_SERVER].segments_resent;
        time = MAX(time, mount->last_reply - program->start);
        histogram_merge(&latency, &mount->latency);
    }
    double per_second = time ? (double)SIM_SECOND / time : 0;
    json_t *json =
        json_pack("{ss ss si sI sI so so so}", "test", job_names[config->job], "proto",
                  transport_names[config->transport], "clients", program->traffic->members->len,
                  "ops", (json_int_t)calls, "data_bytes", (json_int_t)bytes, "goodput_gbps",
                  rate_json(8e-9 * bytes * per_second), "ops_per_s", rate_json(calls * per_second),
                  "op_latency_ns", latency_json(&latency));
    histogram_clear(&latency);
    if (nfs_is_storm(config))
        json_object_update_new(json, json_pack("{sI so}", "files", (json_int_t)files, "files_per_s",
                                               rate_json(files * per_second)));
    if (config->transport == NFS_OVER_TCP)
        json_object_set_new(json, "segments_resent", json_integer((json_int_t)resent));
    return json;
}

const WorkloadKind nfs_kind = {
    .key = "nfs",
    .help = "NFS version 3, over RDMA or over TCP on IPoIB.",
    .params = &(const ParamGroup){params, G_N_ELEMENTS(params)},
    .config_size = sizeof(NfsConfig),
    .shared_keys = (const char *const[]){"from", "hosts", "to", "count", "duration", "depth", NULL},
    .check = check,
    .plan = plan,
    .release = release,
    .begin = begin,
    .on_message = nfs_on_message,
    .write_headers = nfs_write_headers,
    .describe_wait = describe_wait,
    .mirror = nfs_mirror,
    .report = report,
    .columns = (const Column[]){{"NFS", "test", SHOWN_AS_TEXT},
                                {"Over", "proto", SHOWN_AS_TEXT},
                                {"Clients", "clients", SHOWN_AS_COUNT},
                                {"Goodput", "goodput_gbps", SHOWN_AS_RATE},
                                {"Ops/s", "ops_per_s", SHOWN_AS_COUNT},
                                {"Files/s", "files_per_s", SHOWN_AS_COUNT},
                                {"Op p50", "op_latency_ns.p50", SHOWN_AS_TIME},
                                {"Op p99", "op_latency_ns.p99", SHOWN_AS_TIME},
                                {0}},
};
