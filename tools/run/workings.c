#include "tools/run/workings.h"

static Engine *engine_of(const Workings *workings)
{
    return workings->simulation->fabric->network->engine;
}

static void count_mail(Workings *workings, const Mailbox *box)
{
    workings->mailed_bytes += box->used;
    for (size_t at = 0; at < box->used; workings->mailed_events++)
        at += sizeof(Envelope) + ((const Envelope *)(box->bytes + at))->parcel_size;
}

static void count_window(Census *census)
{
    Workings *workings = (Workings *)census;
    if (!workings->simulation->fabric->is_running)
        return;
    unsigned shards = engine_shard_count(engine_of(workings));
    size_t fullest = 0;
    for (unsigned i = 0; i < shards; i++) {
        workings->events += census->due[i];
        fullest = MAX(fullest, census->due[i]);
        for (unsigned to = 0; to < shards; to++)
            count_mail(workings, &engine_shard(engine_of(workings), i)->outboxes[to]);
    }
    workings->windows++;
    workings->fullest_events += fullest;
}

void workings_start(Workings *workings, Simulation *simulation)
{
    *workings = (Workings){.census.on_window = count_window, .simulation = simulation};
    simulation->mirror_count = &workings->mirrors;
    engine_count(engine_of(workings), &workings->census);
}

static unsigned count_cut_cables(const Fabric *fabric)
{
    const Node *nodes = fabric->network->nodes;
    unsigned cut = 0;
    for (uint32_t i = 0; i < fabric->topology->cable_count; i++) {
        const PortRef *ends = fabric->topology->cables[i].ends;
        cut += nodes[ends[0].node].shard != nodes[ends[1].node].shard;
    }
    return cut;
}

static double mean(uint64_t sum, uint64_t count)
{
    return (double)sum / (double)MAX(count, 1);
}

void workings_print(const Workings *workings, FILE *stream)
{
    const Fabric *fabric = workings->simulation->fabric;
    const struct {
        const char *title;
        double value;
        int decimals;
    } rows[] = {
        {"Parts", engine_shard_count(engine_of(workings)), 0},
        {"Cables", fabric->topology->cable_count, 0},
        {"Cables cut", count_cut_cables(fabric), 0},
        {"Windows", (double)workings->windows, 0},
        {"Window length, ns", sim_to_ns(engine_window_length(engine_of(workings))), 3},
        {"Events per window", mean(workings->events, workings->windows), 1},
        {"In the fullest part", mean(workings->fullest_events, workings->windows), 1},
        {"Crossing the cut, %", 100 * mean(workings->mailed_events, workings->events), 1},
        {"Bytes crossing per window", mean(workings->mailed_bytes, workings->windows), 0},
        {"Mirror steps", (double)workings->mirrors.steps, 0},
        {"Bytes per mirror step", mean(workings->mirrors.bytes, workings->mirrors.steps), 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        fprintf(stream, "%-26s %12.*f\n", rows[i].title, rows[i].decimals, rows[i].value);
}
