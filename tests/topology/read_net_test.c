#include "tests/topology/fabrics.h"

TEST(a_grouped_dump_gives_its_identifiers_and_routers)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology = load_saved(
        "Chassis 1 (guid 0x10)\nHostname: big\n\n# Line Nodes\n"
        "vendid=0x8f1\ndevid=0x5a09\nsysimgguid=0x10\t\t# Chassis 1\n"
        "switchguid=0x11(11)\t# ISR9288 Line 1 Chip 1\n"
        "Switch\t24 \"S-0000000000000011\"\t\t# \"a \"lid 9\" b\" base port 0 lid 6 lmc 0\n"
        "[13][ext 6]\t\"R-0000000000000020\"[2](2f) \t\t# \"gw\" lid 65535 12xDDR s=2 w=8 v=4\n"
        "\nNon-Chassis Nodes\n\nrtguid=0x20\n"
        "Rt\t2 \"R-0000000000000020\"\t\t# \"gw\"\n"
        "[2](2f) \t\"S-0000000000000011\"[13][ext 6]\t\t# lid 65535 lmc 0 \"x\" lid 6 12xDDR\n",
        warnings);
    g_autofree char *got = everything_in(topology);
    assert_same_lines(got, "11 10 2 24 8f1 5a09 'a \"lid 9\" b' [0] 11 6\n"
                           "20 20 3 2 0 0 'gw' [2] 2f 0\n"
                           "a \"lid 9\" b:13 gw:2 12xDDR");
    ck_assert_uint_eq(warnings->len, 0);
}

static const struct {
    const char *settings, *one_end, *other_end, *rate;
    unsigned warnings;
} options[] = {
    {"", "", "# 2x as long", "", 0},
    {"", "w=1", "", " 1x", 0},
    {"", "w=3 s=7", "W = 3 S = 7", " 4xQDR", 0},
    {"", "w=12 s=3", "", " 12xDDR", 0},
    {"", "w=17 s=7 e=7", "", " 2xHDR", 0},
    {"", "e=2", "e=15", " EDR", 1},
    {"", "w=4", "w=4", " 4x", 1},
    {"width=2\nextspeed=1\n", "", "", " 4xFDR", 0},
};

TEST_ROWS(ibsim_options_are_masks_whose_best_holds, G_N_ELEMENTS(options))
{
    g_autofree char *text =
        g_strdup_printf("%sswitch 8 \"sw\"\n[3] \"a\" %s\n\nHCA 2 \"a\"\n [1] \"sw\" [3] %s\n",
                        options[_i].settings, options[_i].one_end, options[_i].other_end);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology = load_saved(text, warnings);
    g_autofree char *got = cabling_of(topology, true);
    g_autofree char *expected = g_strconcat("a:1 sw:3", options[_i].rate, NULL);
    ck_assert_str_eq(got, expected);
    ck_assert_uint_eq(warnings->len, options[_i].warnings);
}

TEST(a_made_up_guid_never_repeats_a_stated_one)
{
    g_autoptr(Topology) topology = load_saved(
        "Hca 1 \"a\"\n[1] \"b\"[1]\n\ncaguid=0x100000\nHca 1 \"b\"\n[1] \"a\"[1]\n", NULL);
    g_autofree char *got = everything_in(topology);
    assert_same_lines(got, "100000 100000 1 1 0 0 'b' [1] 100003 0\n"
                           "100001 100001 1 1 0 0 'a' [1] 100002 0\na:1 b:1");
}

#define SWITCH "Switch 8 \"sw\"\n"
#define HOST "Hca 1 \"host\"\n[1] \"sw\"[1]\n"

static const struct {
    const char *text, *message;
} faults[] = {
    {SWITCH "[1] \"hots\"[1]\n" HOST, "f:2: node \"hots\" is not defined; did you mean 'host'?"},
    {SWITCH "[1] \"host\"[1]\n[1] \"host\"[1]\n" HOST, "f:3: port 1 of \"sw\" is cabled twice"},
    {SWITCH "[1] \"host\"[1]\n[2] \"host\"[1]\n" HOST, "f:3: port 1 of \"host\" is cabled twice"},
    {SWITCH "[2] \"host\"[1]\n" HOST, "the ends disagree, as line 4 joins it to \"sw\"[1]"},
    {SWITCH "[9] \"host\"[1]\n" HOST, "f:2: \"sw\" has no port 9"},
    {SWITCH "[257] \"host\"[1]\n" HOST, "f:2: \"sw\" has no port 257"},
    {SWITCH "[1] \"host\"[2]\n" HOST, "f:2: \"host\" has no port 2"},
    {SWITCH HOST, "f:3: \"sw\" does not list this cable"},
    {SWITCH "[1] \"sw\"[1]\n", "f:2: a cable cannot join a port to itself"},
    {SWITCH SWITCH, "f:2: \"sw\" is already defined, on line 1"},
    {"caguid=1\nCa 1 \"a\"\ncaguid=1\nCa 1 \"b\"\n", "f:4: GUID 0x0000000000000001 also belongs"},
    {"Switch 255 \"sw\"\n", "f:1: a node has 1 to 254 ports"},
    {SWITCH "[1] \"host\"[1]\n--More--\n" HOST, "f:3: cannot use '--More--'"},
    {SWITCH "[1] \"host\"[1] x=1\n" HOST, "f:2: unexpected text"},
    {SWITCH "[1] \"host\"[1] w=32\n" HOST, "f:2: expected w=N"},
    {SWITCH "[1] \"host\"[1] # \"host\" lid 1 4xZDR\n" HOST, "'ZDR'"},
    {"Swich 8 \"sw\"\n[1] \"host\"[1]\n" HOST, "f:2: this port belongs to no node"},
    {"include \"more\"\n" SWITCH "[1] \"host\"[1]\n" HOST, "f:1: ibsim's include"},
    {SWITCH "[1] \"host\"[1]\n" HOST "vendid=0x2c9\n", "f:5: no node follows"},
};

TEST_ROWS(a_fault_is_refused_with_its_line_and_cause, G_N_ELEMENTS(faults))
{
    g_autofree char *message = refusal_of(faults[_i].text);
    assert_contains(message, faults[_i].message);
}
