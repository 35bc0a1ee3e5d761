#include "models/routing/table_file.h"
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

#define OPENSM SHARED "opensm/"

/* h0, h1 and the switch, with the GUIDs that generators give. */
#define STAR "star:hosts=2"
#define HEADING "Unicast lids [0x0-0x9] of switch Lid 7 guid 0x0000000000200000 (sw0):"

static Routes *import(const char *path, const Topology *topology, char **messages)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TableFile) file = table_file_load(path, warnings, &error);
    Routes *routes = file ? table_file_routes(file, topology, warnings, &error) : NULL;
    g_ptr_array_add(warnings, NULL);
    *messages = error ? g_strdup(error->message) : g_strjoinv("\n", (char **)warnings->pdata);
    return routes;
}

static uint8_t entry(const Routes *routes, const Topology *topology, const char *host)
{
    uint16_t lid = topology->nodes[node_called(topology, host)].ports[1].lid;
    return routes->tables[node_called(topology, "sw0")][lid];
}

/* The figures are those of an independent checker. */
static const struct {
    const char *topology, *tables;
    unsigned pairs, unreachable, misdelivered, load;
} dumps[] = {
    {OPENSM "fat-tree-k4.topo", OPENSM "fat-tree-k4.ftree.lfts", 240, 0, 0, 14},
    {OPENSM "fat-tree-k4.topo", OPENSM "fat-tree-k4.ftree.opensm-lfts.dump", 240, 0, 0, 14},
    {OPENSM "fat-tree-k4.topo", OPENSM "fat-tree-k4.spoiled.lfts", 240, 15, 15, 14},
    {"fat-tree:k=4", OPENSM "fat-tree-k4.minhop.lfts", 240, 0, 0, 24},
    {"fat-tree:k=8", OPENSM "fat-tree-k8.ftree.lfts", 16256, 0, 0, 124},
};

TEST_ROWS_WITH(real_dumps_fit_their_fabrics_and_the_generated_ones, G_N_ELEMENTS(dumps), OPENSM)
{
    g_autoptr(Topology) topology = load_fabric(dumps[_i].topology);
    g_autofree char *messages = NULL;
    g_autoptr(Routes) routes = import(dumps[_i].tables, topology, &messages);
    ck_assert_str_eq(messages, "");
    g_autoptr(Verdict) verdict = routes_judge(routes, topology);
    ck_assert_uint_eq(verdict->pairs, dumps[_i].pairs);
    ck_assert_uint_eq(verdict->unreachable, dumps[_i].unreachable);
    ck_assert_uint_eq(verdict->misdelivered, dumps[_i].misdelivered);
    ck_assert_uint_eq(verdict->max_link_load, dumps[_i].load);
}

static const char plafrim[] = SHARED "fabrics/tables/plafrim.ibroute";

TEST_WITH(a_clusters_tables_are_written_back_as_ibroute_printed_them, plafrim)
{
    g_autoptr(Topology) topology = load_fabric(SHARED "fabrics/tables/plafrim.ports");
    g_autofree char *messages = NULL;
    g_autoptr(Routes) routes = import(plafrim, topology, &messages);
    ck_assert_str_eq(messages, "");
    g_autofree char *written = NULL;
    size_t size;
    FILE *stream = open_memstream(&written, &size);
    table_file_write(routes, topology, stream);
    fclose(stream);

    g_autofree char *real = NULL;
    ck_assert(g_file_get_contents(plafrim, &real, NULL, NULL));
    g_auto(GStrv) tables = g_strsplit(real, "Unicast lids", -1);
    ck_assert_uint_eq(g_strv_length(tables), 1 + 9);
    for (char **table = tables + 1; *table; table++)
        assert_contains(written, strstr(*table, " of switch")); /* its range has spare LIDs */
}

static const struct {
    const char *text, *warning;
    uint8_t to_h0, to_h1;
} texts[] = {
    {HEADING "\n0x0001 001\n0x0002 015\n", "", 1, 15},
    {"\xEF\xBB\xBF" HEADING "\r\n\r\n  0X0001\t001\r\n# note\r0x0002 2", "", 1, 2},
    {HEADING "\n0x0009 001 # CA portguid 0x100001: 'h0'\n0x0001 002 # CA portguid 0x100003: 'h1'\n",
     "", 1, 2},
    {HEADING "\n0x0001 002 : (Channel Adapter portguid 0x100003: 'h1')\n", "", NO_ROUTE, 2},
    {HEADING "\n0x0001 001 : (Channel Adapter portguid 0xabc: 'new')\n", "by LID alone", 1,
     NO_ROUTE},
    {HEADING "\n0x0001 001\n0x0002 002\n0x0007 000\n", "its LIDs are not the topology's", 1, 2},
    {"Tables of Monday\n" HEADING "\n0x0001 001\n", ":1: ignored a line", 1, NO_ROUTE},
    {HEADING "\n0x0001 0o1\n0x0002 002\n", ":2: ignored a line that is no entry", NO_ROUTE, 2},
    {HEADING "\n0x0001 001\n0x0001 002\n", ":3: switch 0x0000000000200000 has a second", 2,
     NO_ROUTE},
    {HEADING "\n0x0001 001\n1 valid lids dumped\n" HEADING "\n0x0002 00", "cut short", 1, 0},
    {HEADING "\n0x0001 001\nMulticast mlids [0xc000-0xc3ff]\n MLid\n0xc000 x\n", "", 1, NO_ROUTE},
    {HEADING "\n0x0001 001\nUnicast lids guid 0x5\n0x0002 002\n", ":3: switch 0x0000000000000005",
     1, NO_ROUTE},
};

TEST_ROWS(untidy_and_damaged_text_is_read_with_a_warning_where_it_matters, G_N_ELEMENTS(texts))
{
    g_autoptr(Topology) topology = load_fabric(STAR);
    g_autofree char *path = scratch_file("tables", texts[_i].text);
    g_autofree char *messages = NULL;
    g_autoptr(Routes) routes = import(path, topology, &messages);
    assert_contains(messages, texts[_i].warning);
    ck_assert_int_eq(!*messages, !*texts[_i].warning);
    ck_assert_uint_eq(entry(routes, topology, "h0"), texts[_i].to_h0);
    ck_assert_uint_eq(entry(routes, topology, "h1"), texts[_i].to_h1);
}

static const struct {
    const char *text, *cause;
} refused[] = {
    {"", ":1: no forwarding tables here"},
    {"0x0001 001\n", ":1: no forwarding tables here"},
    {"Unicast lids guid 0x5\n0x0001 001\n", "another fabric's"},
};

TEST_ROWS(text_with_no_table_of_this_fabric_is_refused, G_N_ELEMENTS(refused))
{
    g_autoptr(Topology) topology = load_fabric(STAR);
    g_autofree char *path = scratch_file("tables", refused[_i].text);
    g_autofree char *messages = NULL;
    ck_assert_ptr_null(import(path, topology, &messages));
    assert_contains(messages, refused[_i].cause);
}
