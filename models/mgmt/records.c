#include "models/mgmt/records.h"

#include "models/mgmt/agent.h"
#include "models/mgmt/election.h"
#include "models/topology/lids.h"

enum {
    ROOM = MAD_BYTES - SA_DATA,
    LID_BITS = 16,
    BODY = 4, /* past the LID and what goes with it */
    NODE_INFO_BYTES = 40,
};

typedef struct Search Search;

/* Each record begins with a LID. */
typedef struct {
    unsigned attribute, bytes;
    void (*list)(Search *search, PortRef port);
    const uint16_t *component_bits; /* the width of each component in turn, and then 0 */
} RecordKind;

struct Search {
    const Subnet *subnet;
    const RecordKind *kind;
    bool by_lid;
    uint8_t wanted[ROOM], mask[ROOM]; /* the mask leaves out the LID */
    uint8_t *found;
    unsigned count;
};

static void put_lid(uint8_t *at, unsigned lid)
{
    at[0] = lid >> 8;
    at[1] = (uint8_t)lid;
}

static const TopoPort *address_of(const Subnet *subnet, PortRef port)
{
    return topology_port(subnet->graph,
                         (PortRef){port.node, known_as_switch(subnet, port.node) ? 0 : port.port});
}

void records_append(uint8_t *data, unsigned index, const uint8_t *record, unsigned bytes)
{
    unsigned start = index * bytes;
    if (start < ROOM)
        memcpy(data + start, record, MIN(bytes, ROOM - start));
}

/* Any of a port's LIDs finds it. */
static void offer(Search *search, PortRef port, uint8_t *record)
{
    const TopoPort *address = address_of(search->subnet, port);
    unsigned lid = search->wanted[0] << 8 | search->wanted[1], bytes = search->kind->bytes;
    if (!address->lid || (search->by_lid && lid - address->lid >= port_lid_count(address)))
        return;
    for (unsigned i = 0; i < bytes; i++)
        if ((record[i] ^ search->wanted[i]) & search->mask[i])
            return;
    put_lid(record, address->lid);
    records_append(search->found, search->count++, record, bytes);
}

static void list_node(Search *search, PortRef port)
{
    if (!known_as_addressed(search->subnet, port))
        return;
    const TopoNode *node = &search->subnet->graph->nodes[port.node];
    uint8_t record[ROOM] = {0};
    write_node_info(node, port.port, record + BODY);
    write_node_description(node, record + BODY + NODE_INFO_BYTES);
    offer(search, port, record);
}

static void list_port(Search *search, PortRef port)
{
    uint8_t record[ROOM] = {[2] = port.port};
    memcpy(record + BODY, known_port_info(search->subnet, port), SMP_DATA_BYTES);
    field_set(record + BODY, PORT_INFO_MKEY, 0);
    offer(search, port, record);
}

static void list_switch(Search *search, PortRef port)
{
    if (port.port != 0 || !known_as_switch(search->subnet, port.node))
        return;
    uint8_t record[ROOM] = {0};
    memcpy(record + BODY, known_node(search->subnet, port.node)->switch_info, SMP_DATA_BYTES);
    field_set(record + BODY, SWITCH_INFO_LFT_TOP, search->subnet->routes->top_lid);
    offer(search, port, record);
}

static void list_link(Search *search, PortRef port)
{
    const TopoPort *near = topology_port(search->subnet->graph, port);
    if (!port_is_cabled(near))
        return;
    uint8_t record[ROOM] = {[2] = port.port, [3] = near->peer.port};
    put_lid(record + BODY, address_of(search->subnet, near->peer)->lid);
    offer(search, port, record);
}

static void list_manager(Search *search, PortRef port)
{
    const Subnet *subnet = search->subnet;
    const KnownManager *manager = port_ref_equal(port, subnet->home) ? &subnet->memory->self : NULL;
    for (unsigned i = 0; i < subnet->managers->len; i++)
        if (port_ref_equal(port, g_array_index(subnet->managers, KnownManager, i).port))
            manager = &g_array_index(subnet->managers, KnownManager, i);
    if (!manager)
        return;
    uint8_t record[ROOM] = {0};
    sm_info_write(manager, record + BODY);
    offer(search, port, record);
}

enum { PORT_CAPABILITIES_COMPONENT = 7 };

static const RecordKind kinds[] = {
    {SA_NODE_RECORD, 112, list_node,
     (const uint16_t[]){16, 16, 8, 8, 8, 8, 64, 64, 64, 16, 16, 32, 8, 24, 512, 0}},
    {SA_PORT_INFO_RECORD, 72, list_port,
     (const uint16_t[]){16, 8, 8, 64, 64, 16, 16, 32, 16, 16, 8, 8, 8, 8, 4, 4, 4, 4, 0}},
    {SA_SWITCH_INFO_RECORD, 24, list_switch, (const uint16_t[]){16, 0}},
    {SA_SM_INFO_RECORD, 32, list_manager, (const uint16_t[]){16, 16, 64, 64, 32, 4, 4, 0}},
    {SA_LINK_RECORD, 8, list_link, (const uint16_t[]){16, 8, 8, 16, 0}},
};

static const RecordKind *find_kind(unsigned attribute)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].attribute == attribute)
            return &kinds[i];
    return NULL;
}

unsigned records_size(unsigned attribute)
{
    return find_kind(attribute) ? find_kind(attribute)->bytes : 0;
}

/* A port matches a CapabilityMask if it has all of its bits. */
static void make_mask(Search *search, uint64_t components)
{
    const uint16_t *widths = search->kind->component_bits;
    for (unsigned component = 1, bit = LID_BITS; widths[component]; component++) {
        bool only_ones = search->kind->attribute == SA_PORT_INFO_RECORD &&
                         component == PORT_CAPABILITIES_COMPONENT;
        for (unsigned end = bit + widths[component]; bit < end; bit++)
            if (components >> component & 1)
                search->mask[bit / 8] |=
                    0x80 >> bit % 8 & (only_ones ? search->wanted[bit / 8] : 0xFF);
    }
}

unsigned records_find(const Subnet *subnet, unsigned attribute, uint64_t components, uint8_t *data)
{
    Search search = {
        .subnet = subnet, .kind = find_kind(attribute), .by_lid = components & 1, .found = data};
    memcpy(search.wanted, data, ROOM);
    make_mask(&search, components);
    memset(data, 0, ROOM);
    for (uint32_t node = 0; node < subnet->graph->node_count; node++)
        for (unsigned number = 0; number <= subnet->graph->nodes[node].port_count; number++)
            search.kind->list(&search, (PortRef){node, number});
    return search.count;
}
