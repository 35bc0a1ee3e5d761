#include "models/topology/load.h"
#include "tests/topology/fabrics.h"

#define FABRICS SHARED "fabrics/"

static const struct {
    const char *path;
    unsigned switches, cas, cables, warnings;
} real[] = {
    {FABRICS "selene-compute-hdr.topo", 666, 4341, 12852, 0},
    {FABRICS "ufm-director-hdr.topo", 400, 2328, 8723, 2}, /* a banner and a prompt */
    {FABRICS "topograph-ndr.topo", 40, 582, 1114, 0},
    {FABRICS "stage-qdr-fdr10.topo", 8, 144, 192, 0},
    {FABRICS "ufm-lab-mixed.topo", 2, 13, 16, 0},
    {FABRICS "manpage-sdr-grouped.topo", 2, 4, 7, 2}, /* ends that differ in width */
    {FABRICS "ibm-sdr.topo", 1, 2, 2, 0},
    {FABRICS "tables/plafrim.ports", 9, 125, 201, 1}, /* progress lines */
};

static char *replaced(const char *text, const char *old, const char *new)
{
    g_autoptr(GRegex) pattern = g_regex_new(old, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(pattern, text, -1, 0, new, 0, NULL);
}

TEST_ROWS_WITH(a_real_dump_loads_the_same_however_it_was_saved, G_N_ELEMENTS(real), FABRICS)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology = load_spec(real[_i].path, warnings);
    unsigned kinds[NODE_ROUTER + 1] = {0};
    for (uint32_t i = 0; i < topology->node_count; i++)
        kinds[topology->nodes[i].kind]++;
    ck_assert_uint_eq(kinds[NODE_SWITCH], real[_i].switches);
    ck_assert_uint_eq(kinds[NODE_CA], real[_i].cas);
    ck_assert_uint_eq(topology->cable_count, real[_i].cables);
    ck_assert_uint_eq(warnings->len, real[_i].warnings);

    g_autofree char *expected = everything_in(topology);
    g_autofree char *text = file_text(real[_i].path);
    char *variants[] = {replaced(text, "\n", "\r\n"), g_strconcat("\xEF\xBB\xBF", text, NULL),
                        replaced(text, "\t", "    "), g_strchomp(g_strdup(text))};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Topology) again = load_saved(variants[i], NULL);
        g_autofree char *got = everything_in(again);
        assert_same_lines(got, expected);
        g_free(variants[i]);
    }
}

/* Only the blanks that end a file can go without loss. */
static void assert_every_cut_is_refused(char *text)
{
    for (size_t length = strlen(g_strchomp(text)); length-- > 0;) {
        text[length] = '\0';
        g_autofree char *message = refusal_of(text);
        ck_assert_msg(g_ascii_isdigit(message[strlen("f:")]), "no line in '%s'", message);
    }
}

TEST_WITH(a_real_dump_cut_at_any_byte_is_refused, FABRICS)
{
    g_autofree char *text = file_text(FABRICS "ibm-sdr.topo");
    assert_every_cut_is_refused(text);
}

static const char *const whole[] = {
    ("switchguid=0x1(1)\nSwitch 8 \"S-0000000000000001\" # \"sw\" base port 0 lid 1 lmc 0\n"
     "[1] \"H-0000000000000002\"[1](3) # \"a\" lid 2 4xFDR10\n\n"
     "caguid=0x2\nCa 1 \"H-0000000000000002\" # \"a\"\n"
     "[1](3) \"S-0000000000000001\"[1] # lid 2 lmc 0 \"sw\" lid 1 4xFDR10\n"),
    ("CA 2 1 0x3 4x QDR - SW 1 1 0x1 ( 'a' - 'sw' )\n"
     "SW 1 1 0x1 4x QDR - CA 2 1 0x3 ( 'sw' - 'a' )\n"),
    "graph {\n a [type=hca]; b [type=\"hca\"] /* two */\n a:1 -- b [speed=EDR]\n}\n",
};

TEST_ROWS(each_format_cut_at_any_byte_is_refused, G_N_ELEMENTS(whole))
{
    g_autoptr(Topology) topology = load_saved(whole[_i], NULL);
    ck_assert_uint_eq(topology->cable_count, 1);
    g_autofree char *text = g_strdup(whole[_i]);
    assert_every_cut_is_refused(text);
}

TEST_ROWS(other_text_above_and_below_draws_a_warning, G_N_ELEMENTS(whole))
{
    g_autofree char *text = g_strconcat("Last login: it's Monday\nNo mail.\n[root@a ~]# cat f\n",
                                        whole[_i], "Connection closed\n[root@a ~]# ", NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology = load_saved(text, warnings);
    ck_assert_uint_eq(topology->cable_count, 1);
    ck_assert_uint_eq(warnings->len, 2);
    assert_contains((char *)warnings->pdata[0], "f:1: ignored lines 1 to 3");
    assert_contains((char *)warnings->pdata[1], "Connection closed");
}

TEST(a_path_is_relative_to_its_origin)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_autoptr(Topology) topology =
        topology_load("two-racks.dot", (TopologyOrigin){.directory = "topologies"}, warnings, NULL);
    ck_assert_uint_eq(topology->cable_count, 8);
}

TEST(an_error_in_embedded_text_counts_lines_from_its_origin)
{
    g_autoptr(GError) error = NULL;
    TopologyOrigin origin = {.file = "s.yaml", .line = 10};
    ck_assert(!topology_load("graph {\n a [type=hca]\n a -- b\n}\n", origin, NULL, &error));
    assert_contains(error->message, "s.yaml:12: node 'b' is not defined");
}

static const char *const described[] = {
    "Switch 2 \"s\" # \"@\"\n[1] \"h\"[1]\n\nHca 1 \"h\"\n[1] \"s\"[1]\n",
    "Switch: 0x0000000000200000 @:\n"
    " 2 1[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 1 1[ ] \"h\" ( )\n"
    "CA: h:\n 0x0000000000100001 1 1[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 2 1[ ] \"@\" ( )\n",
};

TEST_ROWS(a_description_that_looks_like_another_format_stays_text, 3 * G_N_ELEMENTS(described))
{
    static const char *const lookalikes[] = {"a ==( b )==> c", "SW 2 1 0x1", "graph { a -- b }"};
    g_autoptr(GString) text = g_string_new(described[_i / 3]);
    g_string_replace(text, "@", lookalikes[_i % 3], 0);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology = load_saved(text->str, warnings);
    ck_assert_uint_eq(topology->cable_count, 1);
    ck_assert_str_eq(topology->nodes[0].description, lookalikes[_i % 3]);
}
