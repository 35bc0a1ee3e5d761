#include <inttypes.h>

#include "models/routing/table_file.h"
#include "models/topology/lids.h"
#include "models/topology/writers.h"

static const char *const kind_names[] = {
    [NODE_CA] = "Channel Adapter", [NODE_SWITCH] = "Switch", [NODE_ROUTER] = "Router"};

static void describe_port(const TopoNode *node, const TopoPort *port, GPtrArray *remarks)
{
    g_autofree char *description = description_on_one_line(node);
    unsigned paths = port_lid_count(port);
    for (unsigned i = 0; i < paths && port->lid + i < remarks->len; i++) {
        g_free(remarks->pdata[port->lid + i]);
        remarks->pdata[port->lid + i] =
            i ? g_strdup_printf("path #%u out of %u: portguid 0x%016" PRIx64, i + 1, paths,
                                port->guid)
              : g_strdup_printf("%s portguid 0x%016" PRIx64 ": '%s'", kind_names[node->kind],
                                port->guid, description);
    }
}

/* By LID: what an entry says of its destination. */
static GPtrArray *describe_lids(const Topology *topology, uint16_t top_lid)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(remarks, top_lid + 1);
    for (uint32_t i = 0; i < topology->node_count; i++)
        for (unsigned number = 0; number <= topology->nodes[i].port_count; number++)
            if (topology->nodes[i].ports[number].lid)
                describe_port(&topology->nodes[i], &topology->nodes[i].ports[number], remarks);
    return remarks;
}

static void write_table(const TopoNode *node, const uint8_t *table, const GPtrArray *remarks,
                        FILE *stream)
{
    g_autofree char *description = description_on_one_line(node);
    fprintf(stream, "Unicast lids [0x0-0x%x] of switch Lid %u guid 0x%016" PRIx64 " (%s):\n",
            remarks->len - 1, node->ports[0].lid, node->guid, description);
    fputs("  Lid  Out   Destination\n       Port     Info \n", stream);
    unsigned count = 0;
    for (unsigned lid = 1; lid < remarks->len; lid++) {
        if (table[lid] == NO_ROUTE || !remarks->pdata[lid])
            continue;
        fprintf(stream, "0x%04x %03u : (%s)\n", lid, table[lid], (char *)remarks->pdata[lid]);
        count++;
    }
    fprintf(stream, "%u valid lids dumped \n", count);
}

void table_file_write(const Routes *routes, const Topology *topology, FILE *stream)
{
    g_autoptr(GPtrArray) remarks = describe_lids(topology, routes->top_lid);
    for (uint32_t node = 0; node < topology->node_count; node++)
        if (routes->tables[node])
            write_table(&topology->nodes[node], routes->tables[node], remarks, stream);
}
