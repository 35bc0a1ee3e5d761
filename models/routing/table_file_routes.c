/* Fits a file's tables to a topology, whose LIDs may be other than those of the file. */
#include <inttypes.h>
#include <string.h>

#include "models/routing/table_file.h"
#include "models/topology/lids.h"
#include "sim/error.h"

typedef struct {
    const TableFile *file;
    GHashTable *first_lids; /* by port GUID, in the file */
    GHashTable *guids;      /* of the topology's ports */
    uint16_t *file_lids;    /* by the topology's LID; 0 for none */
    unsigned renamed;       /* ports whose LID has an unknown owner in the file */
} Fit;

static unsigned first_lid(const Fit *fit, const uint64_t *guid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(fit->first_lids, guid));
}

/* A port that the file does not name keeps its LID, unless that is another port's there. */
static void fit_port(Fit *fit, const TopoPort *port)
{
    const uint64_t *owners = fit->file->owners;
    unsigned base = first_lid(fit, &port->guid);
    if (!base) {
        base = port->lid;
        if (owners[base] && g_hash_table_contains(fit->guids, &owners[base]))
            return;
        fit->renamed += owners[base] != 0;
    }
    for (unsigned i = 0; i < port_lid_count(port) && MAX(base, port->lid) + i <= MAX_UNICAST_LID;
         i++)
        if (!owners[base + i] || owners[base + i] == owners[base])
            fit->file_lids[port->lid + i] = base + i;
}

static GPtrArray *addressed_ports(const Topology *topology)
{
    GPtrArray *ports = g_ptr_array_new();
    for (uint32_t node = 0; node < topology->node_count; node++) {
        for (unsigned number = 0; number <= topology->nodes[node].port_count; number++) {
            TopoPort *port = &topology->nodes[node].ports[number];
            if (port->lid)
                g_ptr_array_add(ports, port);
        }
    }
    return ports;
}

static uint16_t *match_lids(const TableFile *file, const GPtrArray *ports, GPtrArray *warnings)
{
    g_autoptr(GHashTable) first_lids = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) guids = g_hash_table_new(g_int64_hash, g_int64_equal);
    Fit fit = {file, first_lids, guids, g_new0(uint16_t, MAX_UNICAST_LID + 1), 0};
    for (unsigned lid = MAX_UNICAST_LID; lid; lid--)
        if (file->owners[lid])
            g_hash_table_insert(first_lids, (void *)&file->owners[lid], GUINT_TO_POINTER(lid));
    for (unsigned i = 0; i < ports->len; i++)
        g_hash_table_add(guids, &((TopoPort *)ports->pdata[i])->guid);
    for (unsigned i = 0; i < ports->len; i++)
        fit_port(&fit, ports->pdata[i]);
    if (fit.renamed)
        g_ptr_array_add(warnings, g_strdup_printf("%s: matched %u of the ports by LID alone, as "
                                                  "their GUIDs here are not in the topology",
                                                  file->name, fit.renamed));
    return fit.file_lids;
}

static void fit_table(const SwitchTable *table, const uint16_t *file_lids, uint16_t top_lid,
                      uint8_t *ports)
{
    for (unsigned lid = 1; lid <= top_lid; lid++)
        if (file_lids[lid] && file_lids[lid] < table->ports->len)
            ports[lid] = table->ports->data[file_lids[lid]];
}

/* A switch keeps the packets for its own LID, which shows whether two numberings agree. */
static bool keeps_another_lid(const SwitchTable *table, const uint8_t *fitted, const TopoNode *node)
{
    return node->ports[0].lid && fitted[node->ports[0].lid] != 0 && table->ports->len &&
           memchr(table->ports->data, 0, table->ports->len);
}

static void warn_of_strangers(const TableFile *file, GHashTable *used, GPtrArray *warnings)
{
    for (unsigned i = 0; i < file->tables->len; i++) {
        const SwitchTable *table = file->tables->pdata[i];
        if (g_hash_table_contains(used, table))
            continue;
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s:%d: switch 0x%016" PRIx64
                                        " is not in the topology; tables ignored for that: %u",
                                        file->name, table->line, table->guid,
                                        file->tables->len - g_hash_table_size(used)));
        return;
    }
}

Routes *table_file_routes(const TableFile *file, const Topology *topology, GPtrArray *warnings,
                          GError **error)
{
    g_autoptr(Routes) routes = routes_new(topology, topology_top_lid(topology));
    g_autoptr(GPtrArray) ports = addressed_ports(topology);
    g_autofree uint16_t *file_lids = match_lids(file, ports, warnings);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    unsigned switches = 0, renumbered = 0;
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        if (node->kind != NODE_SWITCH)
            continue;
        SwitchTable *table = g_hash_table_lookup(file->by_guid, &node->guid);
        switches++;
        if (!table)
            continue;
        fit_table(table, file_lids, routes->top_lid, routes->tables[i]);
        g_hash_table_add(used, table);
        renumbered += keeps_another_lid(table, routes->tables[i], node);
    }
    unsigned matched = g_hash_table_size(used);
    if (switches && !matched) {
        fail_at(error, file->name, 0,
                "these tables are another fabric's: no switch's GUID matches");
        return NULL;
    }
    warn_of_strangers(file, used, warnings);
    if (matched < switches)
        g_ptr_array_add(warnings, g_strdup_printf("%s: no table for %u of the %u switches",
                                                  file->name, switches - matched, switches));
    if (renumbered > matched / 2)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s: its LIDs are not the topology's, and it has no port "
                                        "GUIDs to match by; dump the tables again without -n",
                                        file->name));
    return g_steal_pointer(&routes);
}

uint8_t table_file_lmc(const TableFile *file)
{
    unsigned longest = 1;
    for (unsigned lid = 1, run = 0; lid <= MAX_UNICAST_LID; lid++) {
        run = file->owners[lid] && file->owners[lid] == file->owners[lid - 1] ? run + 1 : 1;
        longest = MAX(longest, run);
    }
    return MIN(g_bit_storage(longest) - 1, MAX_LMC);
}
