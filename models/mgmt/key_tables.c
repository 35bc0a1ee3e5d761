/* P_KeyTable and MulticastForwardingTable, as an agent serves them. */
#include "models/link/guard.h"
#include "models/mgmt/attributes.h"
#include "models/node/adapter.h"
#include "models/node/multicast.h"

/* NULL if there is no such port or block. Only a switch reads a port from the modifier. */
static Port *port_of_keys(const Query *query, unsigned *first)
{
    *first = (query->modifier & PKEY_BLOCK_MASK) * SMP_DATA_WORDS;
    unsigned number = query_is_for_switch(query) ? query->modifier >> PKEY_PORT_SHIFT : 0;
    return *first < PKEY_TABLE_SIZE ? query_port(query, number) : NULL;
}

bool pkey_table_get(const Query *query, uint8_t *data)
{
    unsigned first;
    Port *port = port_of_keys(query, &first);
    if (port)
        smp_put_words(data, port_pkey_table(port) + first);
    return port;
}

bool pkey_table_set(const Query *query, const uint8_t *data)
{
    unsigned first;
    Port *port = port_of_keys(query, &first);
    if (!port)
        return false;
    smp_get_words(data, port_pkey_table(port) + first);
    adapter_pkeys_changed(query->agent->node, port);
    return true;
}

static bool find_masks(const Query *query, unsigned *first_lid, unsigned *position)
{
    unsigned first = (query->modifier & MFT_BLOCK_MASK) * SMP_DATA_WORDS;
    *first_lid = FIRST_MULTICAST_LID + first;
    *position = query->modifier >> MFT_POSITION_SHIFT;
    return first < MULTICAST_TABLE_LIDS && *position * MASK_PORTS <= query->agent->node->port_count;
}

bool mft_get(const Query *query, uint8_t *data)
{
    unsigned lid, position;
    if (!find_masks(query, &lid, &position))
        return false;
    uint16_t masks[SMP_DATA_WORDS];
    for (unsigned i = 0; i < SMP_DATA_WORDS; i++)
        masks[i] = multicast_masks(query->agent->node, lid + i)[position];
    smp_put_words(data, masks);
    return true;
}

bool mft_set(const Query *query, const uint8_t *data)
{
    unsigned lid, position;
    if (!find_masks(query, &lid, &position))
        return false;
    uint16_t masks[SMP_DATA_WORDS];
    smp_get_words(data, masks);
    for (unsigned i = 0; i < SMP_DATA_WORDS; i++)
        multicast_masks(query->agent->node, lid + i)[position] = masks[i];
    return true;
}
