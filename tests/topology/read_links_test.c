#include "tests/topology/fabrics.h"

#define UP(rate) "[  ] ==( " rate " Active/  LinkUp)==> "
#define DOWN "[  ] ==(                Down/ Polling)==>             [  ] \"\" ( )\n"
#define EDR UP("4X 25.78125 Gbps")
#define FDR10 UP("4X  10.0 Gbps (FDR10)")

#define SWITCH                                                                                     \
    "Switch: 0x000000000000000a MF0;sw: \"U1\":\n"                                                 \
    "      1    1" EDR "7    1[  ] \"n1 HCA-1\" ( )\n"                                             \
    "      1    2" FDR10 "8    2[  ] \"n1 HCA-1\" (Could be 14.0625 Gbps)\n"                       \
    "      1    3" DOWN
#define ADAPTER                                                                                    \
    "CA: n1 HCA-1:\n"                                                                              \
    "   0x000000000000000b   7    1" EDR "1    1[  ] \"MF0;sw: \"U1\"\" ( )\n"                     \
    "   0x000000000000000c   8    2" FDR10 "1    2[12] \"MF0;sw: \"U1\"\" ( )\n"

static const struct {
    const char *text, *everything;
} forms[] = {
    {ADAPTER SWITCH, "MF0;sw: \"U1\":1 n1 HCA-1:1 4xEDR\n"
                     "MF0;sw: \"U1\":2 n1 HCA-1:2 4xFDR10\n"
                     "a a 2 3 0 0 'MF0;sw: \"U1\"' [0] a 1\n"
                     "b b 1 2 0 0 'n1 HCA-1' [1] b 7 [2] c 8"},
    {"0x0b \"      n1\" 0 1" UP("1X 2.5 Gbps") "0x0a 0 2[  ] \"sw\" ( )\n"
                                               "0x0a \"      sw\" 0 1" DOWN
                                               "0x0a \"      sw\" 0 2" UP(
                                                   "1X 2.5 Gbps") "0x0b 0 1[  ] \"n1\" ( )\n",
     "a a 2 2 0 0 'sw' [0] a 0\n"
     "b b 1 1 0 0 'n1' [1] b 0\n"
     "n1:1 sw:2 1xSDR"},
    {"Switch 0x0a sw:\n 1 5" UP("12X10.0 Gbps") "7 1[  ] \"n1\" ( )\n",
     "200000000000a05 200000000000a05 1 1 0 0 'n1' [1] 200000000000a05 7\n"
     "a a 2 5 0 0 'sw' [0] a 1\n"
     "n1:1 sw:5 12xQDR"},
};

TEST_ROWS(each_form_gives_its_nodes_addresses_and_rates, G_N_ELEMENTS(forms))
{
    g_autoptr(Topology) topology = load_saved(forms[_i].text, NULL);
    g_autofree char *got = everything_in(topology);
    assert_same_lines(got, forms[_i].everything);
}

#define NAMELESS(guid) "CA: x:\n" guid " 0 1" EDR "0 1[  ] \"sw\" ( )\n"

static const struct {
    const char *text, *refusal;
} refusals[] = {
    {ADAPTER, "f:2: no line gives this cable from port 1 of"},
    {"Switch: 0x0a a:\n 1 1" EDR "2 9[  ] \"b\" ( )\n", "f:2: no line gives this cable"},
    {ADAPTER SWITCH SWITCH, "f:9: this port is also on line 5"},
    {NAMELESS("0x0b") NAMELESS("0x0c"), "f:4: neither LIDs nor names tell this cable"},
    {" 1 1" EDR "2 1[  ] \"b\" ( )\n", "f:1: a port's line stands below its node's heading"},
    {"Switch: 0x0a a:\n 1 1" EDR "2 1[  ] \"b", "f:2: the text ends in this line"},
    {"Switch: 0x0a a:\n 1 1" UP("4X 7.0 Gbps") "2 1[  ] \"b\"\n", "has lanes of 7 Gbps"},
};

TEST_ROWS(text_that_is_cut_or_ambiguous_is_refused_at_its_line, G_N_ELEMENTS(refusals))
{
    g_autofree char *message = refusal_of(refusals[_i].text);
    assert_contains(message, refusals[_i].refusal);
}

static const char transcript_path[] = SHARED "opensm/tool-output.txt";

TEST_WITH(real_output_has_the_cables_that_ibnetdiscover_found, transcript_path)
{
    g_autofree char *transcript = file_text(transcript_path);
    char *start = strstr(transcript, "$ iblinkinfo\n");
    *strstr(start, "\n$ ") = '\0';
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) listed = load_saved(start, warnings);
    g_autoptr(Topology) found = load_spec(SHARED "opensm/fat-tree-k4.topo", NULL);
    g_autofree char *got = cabling_of(listed, true);
    g_autofree char *expected = cabling_of(found, true);
    assert_same_lines(got, expected);
}
