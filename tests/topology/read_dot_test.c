#include "tests/topology/fabrics.h"

TEST(unnumbered_ports_take_what_numbered_ones_leave)
{
    g_autoptr(Topology) topology =
        load_spec("graph { sw [Type=Switch, ports=8]; a [type=hca]; b [type=hca]; b -- sw;\n"
                  "a:1 -- sw:1 [speed=edr, width=\"4x\", length=\"3m\", cable=dac]; sw -- b }",
                  NULL);
    g_autofree char *cabling = cabling_of(topology, true);
    ck_assert_str_eq(cabling, "a:1 sw:1 4xEDR\nb:1 sw:2\nb:2 sw:3");
    ck_assert_uint_eq(topology->nodes[0].port_count, 8);
    ck_assert_uint_eq(topology->nodes[2].port_count, 2);
    ck_assert(!topology->cables[0].has_length && topology->cables[1].has_length);
    ck_assert_double_eq(topology->cables[1].length_m, 3);
    ck_assert_int_eq(topology->cables[1].kind, CABLE_DAC);
}

TEST(drawing_attributes_and_comments_are_passed_over)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Topology) topology =
        load_saved("/* was:\ngraph { x }\n*/ graph \"lab 1\" // it's {\n{ rankdir=LR\n"
                   "subgraph cluster_a { label=<<b>a-1</b>>; a [type=hca, width=1.5, shape=box] }\n"
                   "b [type=hca]; a--b [color=\"#ff0000\"] }\n// the end",
                   warnings);
    ck_assert_uint_eq(topology->cable_count, 1);
    ck_assert_uint_eq(warnings->len, 0);
}

static const struct {
    const char *body, *message;
} faults[] = {
    {"a -- sw\nb -- sww", "f:5: node 'sww' is not defined with [type=switch] or [type=hca]; did "
                          "you mean 'sw'?"},
    {"a -- sw:1\n\nb -- sw:1", "f:6: port 1 of 'sw' is cabled twice"},
    {"a:1 -- sw\na:1 -- sw", "f:5: port 1 of 'a' is cabled twice"},
    {"a -- sw:3", "f:4: 'sw' has no port 3"},
    {"a -- sw:0", "f:4: headport: '0' is not a number from 1 to 254"},
    {"a -- sw\n{a b} -- sw\na -- b", "f:5: 'sw' has no free port"},
    {"a -- sw\nb -- sw [\nsped=EDR]", "f:6: unknown attribute 'sped'; did you mean 'speed'?"},
    {"edge [speed=EDDR]\n\na -- sw", "f:4: speed: "},
    {"a -- sw [width=4]", "f:4: width: "},
    {"a -- sw [length=3]", "f:4: length: "},
    {"a -- sw [length=\"501km\"]", "f:4: length: "},
    {"a -- sw [cable=string]", "f:4: cable: "},
    {"a -- sw\na [width=\"4x\"]", "f:5: 'width' belongs on each edge"},
    {"a -- sw\nspeed=EDR", "f:5: 'speed' belongs on each edge"},
    {"a -- sw\nsubgraph { type=hca }", "f:5: 'type' belongs on each node"},
    {"c [type=swich]", "did you mean 'switch'?"},
    {"a [guid=7]; b [guid=7]", "f:3: GUID 0x0000000000000007 also belongs"},
    {"a -- sw-1", "f:4: DOT would split sw-1; write \"sw-1\""},
    {"a -- sw [width=4x]", "f:4: DOT would split 4x"},
    {"# 50 hosts\na -- -- sw", "f:5: DOT syntax error near '--'"},
    {"a -> sw", "f:4: DOT syntax error near '->'"},
    {"a -- \"sw", "f:4: this \" is never closed"},
    {"a -- sw }\nb -- sw", "f:5: more follows the graph, which closes on line 4"},
};

TEST_ROWS(a_fault_is_refused_with_its_line_and_cause, G_N_ELEMENTS(faults))
{
    g_autofree char *text = g_strdup_printf(
        "graph {\nsw [type=switch, ports=2]\na [type=hca]; b [type=hca]\n%s\n}\n", faults[_i].body);
    g_autofree char *message = refusal_of(text);
    assert_contains(message, faults[_i].message);
    g_autofree char *again = refusal_of(text);
    ck_assert_str_eq(again, message);
}

TEST(graphs_that_would_miscount_cables_are_refused)
{
    g_autofree char *strict = refusal_of("strict graph { node [type=switch]; a -- b; a -- b }");
    assert_contains(strict, "f:1: remove 'strict'");
    g_autofree char *directed = refusal_of("digraph { node [type=switch]; a -> b; b -> a }");
    assert_contains(directed, "f:1: cables run both ways");
}
