#include "tools/run/reflection.h"

#include "models/node/network_mirror.h"
#include "models/workload/workload_mirror.h"

void reflect_step(Mirror *mirror, void *context)
{
    const Simulation *simulation = context;
    management_mirror(mirror, simulation->fabric->management);
    network_mirror(mirror, simulation->fabric->network);
    workload_mirror(mirror, simulation->workload, simulation->fabric->network);
}

void reflect_end(Mirror *mirror, void *context)
{
    const Simulation *simulation = context;
    reflect_step(mirror, context);
    workload_mirror_results(mirror, simulation->workload, simulation->fabric->network);
}

Mailbox reflection_bytes(Reflection *reflect, Simulation *simulation, unsigned shard)
{
    Mailbox written = {0};
    reflect(&(Mirror){.written = &written, .own = shard}, simulation);
    return written;
}

void catch_up(Simulation *simulation, Reflection *reflect)
{
    const Engine *engine = simulation->fabric->network->engine;
    engine_mirror(engine, reflect, simulation);
    MirrorCount *count = simulation->mirror_count;
    if (!count)
        return;
    count->steps++;
    for (unsigned i = 0; i < engine_shard_count(engine); i++) {
        Mailbox written = reflection_bytes(reflect, simulation, i);
        count->bytes += written.used;
        g_free(written.bytes);
    }
}

static void reflect_flows(Mirror *mirror, void *context)
{
    const Simulation *simulation = context;
    workload_mirror(mirror, simulation->workload, simulation->fabric->network);
}

void catch_up_for_congestion(void *simulation, bool with_ports)
{
    catch_up(simulation, with_ports ? reflect_step : reflect_flows);
}
