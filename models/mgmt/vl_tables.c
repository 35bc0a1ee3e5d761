/* SLtoVLMappingTable and VLArbitrationTable, as an agent serves them. */
#include "models/mgmt/attributes.h"

/* The ports that an SL-to-VL modifier names. */
typedef struct {
    unsigned first_output, last_output, input;
    bool all_inputs;
} MapScope;

/* An adapter has one map a port, and takes no notice of the modifier. */
static bool find_scope(const Query *query, MapScope *scope)
{
    *scope = (MapScope){query->input, query->input, 0, .all_inputs = true};
    if (!query_is_for_switch(query))
        return true;
    unsigned ports = query->agent->node->port_count, output = query->modifier & 0xFF;
    bool all_outputs = query->modifier & SL2VL_ALL_OUTPUTS;
    scope->first_output = all_outputs ? 1 : output;
    scope->last_output = all_outputs ? ports : output;
    scope->all_inputs = query->modifier & SL2VL_ALL_INPUTS;
    scope->input = scope->all_inputs ? 0 : query->modifier >> 8 & 0xFF;
    return scope->first_output >= 1 && scope->last_output <= ports && scope->input <= ports;
}

/* On the wire SL0 has the first byte's high nibble; in a port it has the word's lowest. */
static uint64_t swap_nibbles(uint64_t word)
{
    const uint64_t low = UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (word & low) << 4 | (word >> 4 & low);
}

bool sl2vl_get(const Query *query, uint8_t *data)
{
    MapScope scope;
    if (!find_scope(query, &scope))
        return false;
    const Port *port = node_port(query->agent->node, scope.first_output);
    uint64_t map = GUINT64_TO_LE(swap_nibbles(port_sl2vl(port, scope.input)));
    memcpy(data, &map, sizeof map);
    return true;
}

bool sl2vl_set(const Query *query, const uint8_t *data)
{
    MapScope scope;
    if (!find_scope(query, &scope))
        return false;
    uint64_t map;
    memcpy(&map, data, sizeof map);
    map = swap_nibbles(GUINT64_FROM_LE(map));
    const Node *node = query->agent->node;
    for (unsigned output = scope.first_output; output <= scope.last_output; output++) {
        if (scope.all_inputs)
            port_map_all_inputs(node_port(node, output), map);
        else
            port_map_input(node_port(node, output), scope.input, node->port_count + 1, map);
    }
    return true;
}

/* NULL for a bad port or block. */
static ArbitrationEntry *find_block(const Query *query, Port **port)
{
    unsigned block = query->modifier >> 16;
    *port = query_port(query, query->modifier & 0xFFFF);
    if (!*port || (*port)->number == 0 || block < VLARB_LOW_BLOCK || block > VLARB_LAST_BLOCK)
        return NULL;
    TablePriority table = block < VLARB_HIGH_BLOCK ? TABLE_LOW : TABLE_HIGH;
    return (*port)->cold->arbitration.entries[table] + vlarb_first_entry(block);
}

bool vl_arbitration_get(const Query *query, uint8_t *data)
{
    Port *port;
    const ArbitrationEntry *entries = find_block(query, &port);
    if (!entries)
        return false;
    for (unsigned i = 0; i < VLARB_BLOCK_ENTRIES; i++) {
        data[2 * i] = entries[i].vl;
        data[2 * i + 1] = entries[i].weight;
    }
    return true;
}

bool vl_arbitration_set(const Query *query, const uint8_t *data)
{
    Port *port;
    ArbitrationEntry *entries = find_block(query, &port);
    if (!entries)
        return false;
    for (unsigned i = 0; i < VLARB_BLOCK_ENTRIES; i++)
        entries[i] = (ArbitrationEntry){.vl = data[2 * i] & 0xF, .weight = data[2 * i + 1]};
    port_arbitration_changed(port);
    return true;
}
