/* P_KeyTable, as an agent serves it. */
#include "models/link/guard.h"
#include "models/mgmt/attributes.h"
#include "models/node/adapter.h"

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
