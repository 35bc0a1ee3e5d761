/* The keys of an entry that runs a workload. */
#include "tests/soak/draw/draft.h"
#include "tests/soak/draw/random_scenario.h"

static const char *const collectives[][2] = {
    {"barrier", "dissemination|recursive-doubling|tree"},
    {"broadcast", "tree|ring|ring, chunk: 3000"},
    {"reduce", "tree|ring|ring, chunk: 3000"},
    {"allreduce", "ring|recursive-doubling|halving-doubling|tree|double-tree, chunk: 3000"},
    {"allgather", "ring|recursive-doubling"},
    {"reduce-scatter", "ring|recursive-halving"},
    {"all-to-all", "pairwise|direct"},
};

static void put_library(Draft *draft)
{
    put_key(draft, "iterations", "|2");
    put_key(draft, "eager_limit", "|0|1000");
    put_key(draft, "rendezvous", "|read");
    put_key(draft, "overhead", "||300ns");
    put_key(draft, "timeout", "||6");
}

static void put_collective(Draft *draft)
{
    bool is_sharp = draft->has[WITH_AGGREGATION] && draft->switch_ports->len > 0;
    unsigned row = is_sharp ? 3 * below(draft, 2) : below(draft, G_N_ELEMENTS(collectives));
    put("collective: %s, ", collectives[row][0]);
    put_key(draft, "algorithm", is_sharp ? "sharp" : collectives[row][1]);
    put_some_of(draft, "hosts", is_sharp ? draft->neighbours : draft->hosts, 2);
    if (row > 0)
        put_key(draft, "size", "64|5000|40000|[24, 12000]");
    put_key(draft, "ranks_per_host", "|||2");
    put_key(draft, "placement", "|cyclic|random");

    put_key(draft, "window", "|1|2");
    put_key(draft, "compute", "||2us");
    put_library(draft);
}

static void put_ends(Draft *draft, const GPtrArray *hosts)
{
    const char *to = any_of(draft, hosts);
    put("to: %s, from: %s, ", to, other_than(draft, hosts, to));
}

static void put_osu_test(Draft *draft)
{
    put_key(draft, "collective", "osu-latency|osu-bw, window: 4");
    put_ends(draft, draft->hosts);
    put_key(draft, "size", "0|8|20000");
    put_library(draft);
}

static void put_clients(Draft *draft)
{
    const char *server = any_of(draft, draft->neighbours);
    g_autoptr(GPtrArray) others = g_ptr_array_copy(draft->neighbours, NULL, NULL);
    g_ptr_array_remove(others, (char *)server);
    put("to: %s, ", server);
    put_some_of(draft, "hosts", others, 1);
}

static void put_tcp(Draft *draft)
{
    put_key(draft, "mode", "|connected");
    put_key(draft, "window", "|8KiB");
    put_key(draft, "min_rto", "|100us|2ms");
}

static void put_ipoib(Draft *draft)
{
    put_clients(draft);
    if (one_in(draft, 3)) {
        put("ipoib: ping, count: 3, interval: 5us, ");
        put_key(draft, "mode", "|connected");
        put_key(draft, "size", "|0|1400");
        return;
    }
    put("ipoib: stream, ");
    put_key(draft, "size", "1|30000|80000");
    put_key(draft, "streams", "|2");
    put_tcp(draft);
}

static void put_nfs(Draft *draft)
{
    put_clients(draft);
    put_key(draft, "nfs",
            "read, size: 40000|write, size: 40000|read-files, count: 3|write-files, count: 3");
    put_key(draft, "block", "|1KiB|16KiB");
    put_key(draft, "depth", "|1");
    if (one_in(draft, 2)) {
        put("proto: tcp, ");
        put_tcp(draft);
    }
}

/* Each row may wait for an earlier one. */
static void put_replay(Draft *draft)
{
    put("replay: " RANDOM_TRACE_FILE ", ");
    put_key(draft, "in_order", "|true");
    put_key(draft, "per_row", "|true");
    if (draft->trace)
        return;
    GString *trace = draft->trace = g_string_new("id,source,destination,size,start (us),after\n");
    for (unsigned row = 0, rows = 1 + below(draft, 10); row < rows; row++) {
        unsigned hosts = draft->hosts->len, from = below(draft, hosts);
        g_string_append_printf(trace, "m%u,%u,%u,", row, from,
                               (from + 1 + below(draft, hosts - 1)) % hosts);
        g_string_append_printf(trace, "%s,", one_of(draft, "0|100|9000|50000"));
        g_string_append_printf(trace, "%s,", one_of(draft, "||2|30"));
        if (row > 0 && one_in(draft, 2))
            g_string_append_printf(trace, "m%u", below(draft, row));
        g_string_append_c(trace, '\n');
    }
}

void draw_workload(Draft *draft)
{
    static void (*const kinds[])(Draft *) = {put_collective, put_collective, put_collective,
                                             put_osu_test,   put_ipoib,      put_ipoib,
                                             put_nfs,        put_nfs,        put_replay};
    kinds[draft->has[WITH_AGGREGATION] ? 0 : below(draft, G_N_ELEMENTS(kinds))](draft);
    put_key(draft, "start", "||2us");
}

void draw_coupling(Draft *draft)
{
    put_key(draft, "coupling", "lock|cache|mixed");
    put_ends(draft, draft->hosts);
    put_key(draft, "adapters", "|HCA2-O|HCA3-O LR");
    put_key(draft, "chpids", "|2|5");
    put_key(draft, "count", "1|12|30");
    put("%s, ", one_of(draft, "depth: 1|depth: 20|arrivals: 900000|"
                              "arrivals: 3000000, when_busy: reject"));
    put_key(draft, "timing", "|20us");
}
