#include "models/topology/hostlist.h"
#include "models/topology/names.h"
#include "tests/topology/fabrics.h"

static const char fabric[] =
    "graph { sw [type=switch, ports=12, description=\"MF0;sw:MQM8700/U1\"]; node [type=hca];"
    "  {h0 h1 h2 \"n08 mlx5_0 \" \"n09 mlx5_0\" \"n09 mlx5_1\" \"An Aggregation Node\"} -- sw;"
    "  dual:2 -- sw:10; dual:3 -- sw:11; spare;"
    "  node [description=twin]; t1 [guid=\"0xa1\"]; t2 [guid=\"0xa2\"]; t1 -- t2 }";

typedef bool Match(const Names *names, const char *pattern, GArray *ports, GError **error);

static const struct {
    Match *match;
    const char *pattern, *found, *cause;
} patterns[] = {
    {names_match_hosts, "h[0-1],h2", "h0:1 h1:1 h2:1", NULL},
    {names_match_hosts, "h[2,0,2]", "h2:1 h0:1", NULL},
    {names_match_hosts, "h?", "h0:1 h1:1 h2:1", NULL},
    {names_match_hosts, "n08", "n08 mlx5_0 :1", NULL},
    {names_match_hosts, "n[08-09] mlx5_0", "n08 mlx5_0 :1 n09 mlx5_0:1", NULL},
    {names_match_hosts, "n[09]*", "n09 mlx5_0:1 n09 mlx5_1:1", NULL},
    {names_match_hosts, "dual", "dual:2", NULL},
    {names_match_hosts, "dual:3", "dual:3", NULL},
    {names_match_hosts, "0XA2", "0x00000000000000a2:1", NULL},
    {names_match_ports, "dual", "dual:2 dual:3", NULL},
    {names_match_ports, "*:[11-12]", "MF0;sw:MQM8700/U1:11", NULL},
    {names_match_ports, "MF0;sw:MQM8700/U1:3", "MF0;sw:MQM8700/U1:3", NULL},
    {names_match_ports, "h[0-1]:*", "h0:1 h1:1", NULL},
    {names_match_hosts, "n09", NULL, "could be 'n09 mlx5_0', 'n09 mlx5_1'"},
    {names_match_hosts, "twin", NULL, "'0x00000000000000a1', '0x00000000000000a2'"},
    {names_match_hosts, "daul", NULL, "did you mean 'dual'?"},
    {names_match_hosts, "h[0-3]", NULL, "unknown node 'h3'"},
    {names_match_hosts, "h[2-1]", NULL, "bad range"},
    {names_match_hosts, "h[0-1", NULL, "bad range"},
    {names_match_hosts, "h[0-99999999999]", NULL, "more than"},
    {names_match_hosts, "MF0;sw:MQM8700/U1", NULL, "is a switch"},
    {names_match_hosts, "An", NULL, "is an aggregation node"},
    {names_match_hosts, "*Node", NULL, "matches no cabled host"},
    {names_match_hosts, "spare", NULL, "has no cable"},
    {names_match_ports, "dual:1", NULL, "no cable on port 1"},
    {names_match_ports, "dual:258", NULL, "not a port"},
};

TEST_ROWS(a_pattern_finds_its_ports_or_says_why_not, G_N_ELEMENTS(patterns))
{
    g_autoptr(Topology) topology = load_spec(fabric, NULL);
    g_autoptr(Names) names = names_new(topology);
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    g_autoptr(GError) error = NULL;
    if (!patterns[_i].match(names, patterns[_i].pattern, ports, &error)) {
        ck_assert_msg(patterns[_i].cause, "%s", error->message);
        assert_contains(error->message, patterns[_i].cause);
        return;
    }
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 0; i < ports->len; i++) {
        g_autofree char *name = port_name(names, g_array_index(ports, PortRef, i));
        g_string_append_printf(found, "%s%s", i ? " " : "", name);
    }
    ck_assert_pstr_eq(found->str, patterns[_i].found);
}

TEST(one_host_cannot_be_named_by_a_pattern_for_several)
{
    g_autoptr(Topology) topology = load_spec(fabric, NULL);
    g_autoptr(Names) names = names_new(topology);
    PortRef port;
    ck_assert(!names_find_host(names, "h*", &port, NULL));
    ck_assert(names_find_host(names, "dual:3", &port, NULL));
    ck_assert_uint_eq(port.port, 3);
}

TEST(hosts_leave_out_aggregation_nodes_and_uncabled_adapters)
{
    g_autoptr(Topology) topology = load_spec(fabric, NULL);
    g_autoptr(GArray) hosts = topology_hosts(topology);
    ck_assert_uint_eq(hosts->len, 9);
}

TEST(a_list_of_hosts_folds_as_slurm_writes_it)
{
    g_autoptr(GPtrArray) names = hostlist_expand("h10,h[8-9,3,3],login,r[1-2]n[09-10]", NULL);
    g_autofree char *list = hostlist_fold(names);
    ck_assert_str_eq(list, "h[3,8-10],login,r1n[09-10],r2n[09-10]");
}
