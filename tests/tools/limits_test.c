#include <unistd.h>

#include "models/node/multicast.h"
#include "models/routing/table_file.h"
#include "models/topology/size_limits.h"
#include "models/topology/subnets.h"
#include "models/workload/replay_trace.h"
#include "models/workload/traffic.h"
#include "sim/text_file.h"
#include "tests/support/test.h"
#include "tools/route/baseline.h"
#include "tools/scenario/document.h"
#include "tools/sweep/grid.h"

/* `f` is the file. */
#define TOPO "topo f"
#define SCENARIO "run f"
#define TABLES "route star --lfts f"
#define BASELINE "route star --baseline f"
#define CSV "run pair.yaml --set traffic.0.replay=f"

static void assert_refused(const char *command, const char *limit)
{
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *pair = scratch_file("pair.yaml", "topology: pair");
    g_autofree char *folder = g_path_get_dirname(pair);
    g_auto(Process) run = RUN("sh", "-c", "cd \"$1\" && exec \"$0\" $2", program, folder, command);
    ck_assert_msg(run.status == 2 && strstr(run.err, limit), "%s: status %d, and '%s' in '%.500s'",
                  command, run.status, limit, run.err);
}

TEST(a_file_of_ten_gigabytes_is_refused_by_every_reader)
{
    g_autofree char *path = scratch_file("f", "");
    ck_assert_int_eq(truncate(path, INT64_C(10) << 30), 0);
    assert_refused(TOPO, "f: larger than the limit of 256 MiB");
    assert_refused(SCENARIO, "f: larger than the limit of 8 MiB");
    assert_refused(TABLES, "f:1: this line is longer than the limit of 65536 bytes");
    assert_refused(BASELINE, "f: larger than the limit of 500 MiB");
    assert_refused(CSV, "f: larger than the limit of 256 MiB");
    assert_refused("run pair.yaml --set sm.config=f", "f: larger than the limit of 8 MiB");
    assert_refused("run pair.yaml --set sm.partition_file=f", "f: larger than the limit of 8 MiB");
}

TEST(a_stream_without_an_end_is_refused)
{
    assert_refused("run /dev/zero", "larger than the limit of 8 MiB");
}

/* The head, then the piece so many times with its number for each `%`, then the tail. */
static const struct {
    const char *command, *head, *piece;
    int times;
    const char *tail, *limit;
} texts[] = {
    {TOPO, "", "\n", 5000001, "", "f: more than the limit of 5000000 lines"},
    {TOPO, "\nCa 1 \"", "0123456789abcdef", 1 << 20, "", "f:2: this line is longer than the limit"},
    {TOPO, "graph {", "n% ", 131073, "}", "f:1: more than the limit of 131072 nodes"},
    {TOPO, "graph { subgraph s {", "n% ", 1001, "}\nsubgraph s {} -- subgraph s {} }",
     "f:2: more than the limit of 1000000 cables"},
    {TOPO, "graph {", "{", 32, "a }", "f:1: nested more than 32 deep"},
    {TOPO, "graph {", "{}", 131073, "}", "f:1: more than the limit of 131072 subgraphs"},
    {TOPO, "graph {", "a [k%=1]", 257, "}", "f:1: more than the limit of 256 different attributes"},
    {TOPO, "graph { \"a\"", "+\"01234567\"", 8192, "}", "longer than the limit of 64 KiB"},
    {SCENARIO, "", "%%TAG !t%! x\n", 1001, "---\n", "f:1001: more than the limit of 1000 %TAG"},
    {SCENARIO, "topology: fat-tree:k=16\noverrides:\n", "- {ports: '*', mtu: 256}\n", 342, "",
     "f:344: the lists so far name more than the limit of 2097152 ports"},
    {SCENARIO, "topology: fat-tree:k=22\ntraffic: {pattern: all-to-all}", "", 0, "",
     "7083582 pairs of queue pairs, and the limit is 4194304"},
    {TABLES, "", "Unicast lids guid 0x1%\n0xbfff 001\n", 2000, "", "the limit is 64 MiB"},
    {BASELINE, "[", "[],", 200000, "", "or of 200000 lists and objects"},
    {BASELINE, "[", "1,1,1,1,1,", 1000000, "", "f: more than the limit of 5000000 values"},
    {CSV, "source,destination,size\n", "#\r", 5000001, "", "more than the limit of 5000000 lines"},
};

static void append_numbered(GString *text, const char *piece, int number)
{
    for (const char *mark; (mark = strchr(piece, '%'));) {
        g_string_append_len(text, piece, mark - piece);
        bool is_doubled = mark[1] == '%';
        g_string_append_printf(text, is_doubled ? "%%" : "%d", number);
        piece = mark + 1 + is_doubled;
    }
    g_string_append(text, piece);
}

TEST(text_past_a_limit_is_refused_with_that_limit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) text = g_string_new(texts[i].head);
        for (int number = 0; number < texts[i].times; number++)
            append_numbered(text, texts[i].piece, number);
        g_free(scratch_file("f", g_string_append(text, texts[i].tail)->str));
        assert_refused(texts[i].command, texts[i].limit);
    }
}

TEST(the_page_of_limits_gives_those_of_the_code)
{
    static const int in_order[] = {
        TOPO_MAX_NODES,      TOPO_MAX_PORTS,     TOPO_MAX_ALL_PORTS, MAX_UNICAST_LID,
        MOST_SUBNETS,        MAX_CONNECTIONS,    MOST_NAMED_PORTS,   MULTICAST_TABLE_LIDS,
        MOST_RUNS,           TEXT_MAX_LINES,     DOCUMENT_MAX_MIB,   DOCUMENT_MAX_VALUES,
        DOCUMENT_MAX_DEPTH,  CONFIG_MAX_MIB,     TOPO_MAX_FILE_MIB,  TEXT_MAX_LINE_MIB,
        DOT_MAX_CABLES,      DOT_MAX_TOKENS,     DOT_MAX_WORD_KIB,   DOT_MAX_DEPTH,
        DOT_MAX_SUBGRAPHS,   DOT_MAX_ATTRIBUTES, MOST_TRACE_MIB,     TEXT_MAX_LINE_MIB,
        MOST_TRACE_WAITS,    TABLE_LONGEST_LINE, TABLE_SPARE_MIB,    BASELINE_MAX_MIB,
        BASELINE_MAX_VALUES, BASELINE_MAX_LISTS};
    g_autofree char *page = text_file_read("docs/limits.md", 1, NULL);
    g_autoptr(GRegex) last_cell = g_regex_new("([0-9,]+) \\|$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(last_cell, page, 0, &match);
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++, g_match_info_next(match, NULL)) {
        ck_assert(g_match_info_matches(match));
        g_autofree char *cell = g_match_info_fetch(match, 1);
        g_autoptr(GString) digits = g_string_new(cell);
        g_string_replace(digits, ",", "", 0);
        ck_assert_int_eq(g_ascii_strtoll(digits->str, NULL, 10), in_order[i]);
    }
    ck_assert(!g_match_info_matches(match));
}
