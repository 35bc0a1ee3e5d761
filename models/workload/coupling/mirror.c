#include "models/workload/coupling/mirror.h"

#include "models/workload/coupling/channel.h"

static void mirror_durations(Mirror *mirror, Durations *durations)
{
    mirror_histogram(mirror, &durations->spread);
    MIRROR(mirror, durations->sum);
}

void coupling_mirror(Mirror *mirror, const Program *program)
{
    CouplingSystem *system = coupling_system(program);
    if (!mirror_turn_to(mirror, program_task(program, 0)->shard))
        return;
    MIRROR(mirror, system->offered);
    MIRROR(mirror, system->found_busy);
    MIRROR(mirror, system->rejected);
    mirror_durations(mirror, &system->service);
    mirror_durations(mirror, &system->lock_service);
    mirror_durations(mirror, &system->cache_service);
    mirror_durations(mirror, &system->timing_round_trips);
    MIRROR(mirror, system->worst_clock_error);
    MIRROR(mirror, system->counted_to);
    MIRROR(mirror, system->all_busy_time);
    MIRROR(mirror, system->busy_time);
    MIRROR(mirror, system->waiting_time);
}
