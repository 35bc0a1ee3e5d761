#include "models/workload/nfs/mirror.h"

#include "models/workload/ip/mirror.h"
#include "models/workload/nfs/mount.h"

void nfs_mirror(Mirror *mirror, const Program *program)
{
    const NfsConfig *config = program->traffic->config;
    for (uint32_t i = config->threads; i < program->tasks->len; i++) {
        NfsMount *mount = program_task(program, i)->state;
        if (config->transport == NFS_OVER_TCP)
            tcp_mirror(mirror, &mount->tcp);
        if (!mirror_turn_to(mirror, mount->client->shard))
            continue;
        MIRROR(mirror, mount->calls);
        MIRROR(mirror, mount->files);
        MIRROR(mirror, mount->bytes);
        MIRROR(mirror, mount->last_reply);
        mirror_histogram(mirror, &mount->latency);
    }
}
