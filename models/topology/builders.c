#include "models/topology/builders.h"

#include <inttypes.h>

#include "sim/error.h"

bool check_radix(int64_t ports, GError **error)
{
    return ports <= TOPO_MAX_PORTS ||
           fail(error, "a switch would need %" PRId64 " ports, and the most is %d", ports,
                TOPO_MAX_PORTS);
}

bool check_node_count(int64_t nodes, GError **error)
{
    return nodes <= MAX_UNICAST_LID ||
           fail(error, "the fabric needs %" PRId64 " LIDs, and a subnet has %d", nodes,
                MAX_UNICAST_LID);
}

bool parse_factors(const char *key, const char *text, int64_t least, unsigned limit,
                   int64_t *factors, unsigned *count, GError **error)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s*(?:[xX*]|×)\\s*", text, G_REGEX_RAW, 0);
    *count = g_strv_length(words);
    if (*count > limit)
        return fail(error, "%s has %u numbers, and the most is %u", key, *count, limit);
    bool is_valid = *count > 0;
    for (unsigned i = 0; is_valid && i < *count; i++)
        is_valid =
            g_ascii_string_to_signed(words[i], 10, least, MAX_UNICAST_LID, &factors[i], NULL);
    return is_valid ||
           fail(error, "%s takes numbers from %" PRId64 " to %d joined by x, such as 4x4, not '%s'",
                key, least, MAX_UNICAST_LID, text);
}

uint32_t add_row(Topology *topology, NodeKind kind, const char *prefix, unsigned count,
                 unsigned port_count)
{
    uint32_t first = topology->node_count;
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, i);
        topology_add_node(topology, kind, port_count, 0, name);
    }
    return first;
}

uint32_t add_edge(Topology *topology, const char *prefix, unsigned switches, unsigned hosts_each,
                  unsigned up_ports, unsigned rails)
{
    uint32_t host = add_row(topology, NODE_CA, "h", switches * hosts_each, 1);
    uint32_t first = add_row(topology, NODE_SWITCH, prefix, switches, hosts_each + up_ports);
    for (unsigned group = 0; group < switches; group += rails)
        for (unsigned port = 1; port <= hosts_each; port++)
            for (unsigned rail = 0; rail < rails; rail++)
                topology_connect(topology, (PortRef){host++, 1},
                                 (PortRef){first + group + rail, port});
    return first;
}

void join_ports(Topology *topology, PortRef a, PortRef b, unsigned cables)
{
    for (unsigned i = 0; i < cables; i++, a.port++, b.port++)
        topology_connect(topology, a, b);
}
