#include "tests/fabric/outputs.h"

#include "tests/support/run.h"

typedef struct {
    char *results, *capture, *trace;
    size_t capture_size, trace_size;
} Outputs;

static void outputs_clear(Outputs *outputs)
{
    free(outputs->results);
    free(outputs->capture);
    free(outputs->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outputs, outputs_clear)

static void look_at_progress(void *context G_GNUC_UNUSED, const Simulation *simulation)
{
    double fraction = simulation_progress(simulation).fraction;
    ck_assert(fraction >= 0 && fraction <= 1);
}

static Outputs outputs_of(const char *text, unsigned shards, bool observed)
{
    Outputs outputs = {0};
    FILE *pcap = open_memstream(&outputs.capture, &outputs.capture_size);
    FILE *trace = open_memstream(&outputs.trace, &outputs.trace_size);
    g_auto(Run) run = run_prepare(text, shards);
    run_to_end(
        &run, observed ? &(Observers){.pcap = pcap, .trace = trace, .on_progress = look_at_progress}
                       : &(Observers){0});
    fclose(pcap);
    fclose(trace);
    outputs.results = json_dumps(run.results, JSON_COMPACT);
    return outputs;
}

void assert_same_on_any_shards(const char *text)
{
    static const struct {
        unsigned shards;
        bool observed;
    } ways[] = {{1, false}, {2, false}, {7, false}, {2, true}, {7, true}};
    g_auto(Outputs) first = outputs_of(text, 1, true);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_auto(Outputs) other = outputs_of(text, ways[i].shards, ways[i].observed);
        ck_assert_msg(g_str_equal(other.results, first.results), "results differ on %u shards",
                      ways[i].shards);
        if (!ways[i].observed)
            continue;
        ck_assert_uint_eq(other.capture_size, first.capture_size);
        ck_assert(memcmp(other.capture, first.capture, first.capture_size) == 0);
        ck_assert_msg(g_str_equal(other.trace, first.trace), "traces differ on %u shards",
                      ways[i].shards);
    }
}
