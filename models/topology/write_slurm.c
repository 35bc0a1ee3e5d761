/* Slurm sees a tree in which a switch holds either hosts or switches. */
#include <inttypes.h>
#include <string.h>

#include "models/topology/hostlist.h"
#include "models/topology/names.h"
#include "models/topology/shape.h"
#include "models/topology/writers.h"

typedef struct {
    const Topology *topology;
    const Names *names;
    const uint32_t *tiers;
    bool *written; /* by node: it has a line, or is a host on one */
    GString *text;
} Writer;

static bool is_plain(const char *name)
{
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")];
}

/* The description's first word, or NULL where the adapter still has its factory's description. */
static char *host_name(const TopoNode *node)
{
    const char *start = node->description + strspn(node->description, " ");
    g_autofree char *word = g_strndup(start, strcspn(start, " "));
    return is_plain(word) && !strstr(start, "Mellanox Technologies") ? g_steal_pointer(&word)
                                                                     : NULL;
}

static char *switch_name(const Writer *writer, uint32_t node)
{
    const char *name = node_name(writer->names, node);
    if (is_plain(name) && g_str_equal(name, writer->topology->nodes[node].description))
        return g_strdup(name);
    return g_strdup_printf("s%016" PRIx64, writer->topology->nodes[node].guid);
}

static void write_line(const Writer *writer, const char *name, const char *key, GPtrArray *members)
{
    g_autofree char *list = hostlist_fold(members);
    g_string_append_printf(writer->text, "SwitchName=%s %s=%s\n", name, key, list);
}

static void find_members(const Writer *writer, uint32_t index, GPtrArray *hosts,
                         GPtrArray *switches)
{
    const TopoNode *node = &writer->topology->nodes[index];
    for (unsigned number = 1; number <= node->port_count; number++) {
        uint32_t peer = node->ports[number].peer.node;
        if (peer == TOPO_NONE)
            continue;
        const TopoNode *below = &writer->topology->nodes[peer];
        char *host = node_is_host(below) ? host_name(below) : NULL;
        if (host) {
            g_ptr_array_add(hosts, host);
            writer->written[peer] = true;
        } else if (writer->written[peer] && writer->tiers[peer] < writer->tiers[index]) {
            g_ptr_array_add(switches, switch_name(writer, peer));
        }
    }
}

static void write_switch(const Writer *writer, uint32_t index)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) switches = g_ptr_array_new_with_free_func(g_free);
    find_members(writer, index, hosts, switches);
    if (!hosts->len && !switches->len)
        return;
    writer->written[index] = true;
    g_autofree char *name = switch_name(writer, index);
    g_autofree char *description = description_on_one_line(&writer->topology->nodes[index]);
    if (!g_str_equal(name, description))
        g_string_append_printf(writer->text, "# \"%s\"\n", description);
    if (!switches->len) {
        write_line(writer, name, "Nodes", hosts);
        return;
    }
    if (hosts->len) {
        char *stand_in = g_strconcat(name, "-hosts", NULL);
        write_line(writer, stand_in, "Nodes", hosts);
        g_ptr_array_add(switches, stand_in);
    }
    write_line(writer, name, "Switches", switches);
}

static void warn_of_omissions(const Writer *writer, GPtrArray *warnings)
{
    const Topology *topology = writer->topology;
    unsigned hosts = 0, cables = 0;
    for (uint32_t i = 0; i < topology->node_count; i++)
        hosts += node_is_host(&topology->nodes[i]) && !writer->written[i];
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        uint32_t a = topology->cables[i].ends[0].node, b = topology->cables[i].ends[1].node;
        cables += a != b && writer->tiers[a] && writer->tiers[a] == writer->tiers[b];
    }
    if (hosts)
        g_ptr_array_add(warnings, g_strdup_printf("adapters left out, as they have no host name "
                                                  "or no switch: %u",
                                                  hosts));
    if (cables)
        g_ptr_array_add(warnings, g_strdup_printf("cables left out, as Slurm's tree has none "
                                                  "within a tier: %u",
                                                  cables));
}

void write_slurm(const Topology *topology, GString *text, GPtrArray *warnings)
{
    uint32_t top_tier;
    g_autofree uint32_t *tiers = topology_tiers(topology, &top_tier);
    g_autofree bool *written = g_new0(bool, topology->node_count);
    g_autoptr(Names) names = names_new(topology);
    Writer writer = {topology, names, tiers, written, text};
    g_string_append(text, "# topology.conf, for TopologyPlugin=topology/tree\n");
    for (uint32_t tier = 1; tier <= top_tier; tier++)
        for (uint32_t i = 0; i < topology->node_count; i++)
            if (tiers[i] == tier)
                write_switch(&writer, i);
    warn_of_omissions(&writer, warnings);
}
