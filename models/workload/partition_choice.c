#include "models/workload/partition_choice.h"

#include "models/link/guard.h"

static bool can_talk(const Connection *connection, uint16_t pkey)
{
    uint16_t own = port_find_pkey(connection->near.qp.port, pkey);
    return own && pkeys_match(own, port_find_pkey(connection->far.qp.port, pkey));
}

static uint16_t first_usable_key(const Connection *connection)
{
    if (can_talk(connection, DEFAULT_PKEY))
        return DEFAULT_PKEY;
    const uint16_t *keys = port_pkey_table(connection->near.qp.port);
    for (unsigned i = 0; i < PKEY_TABLE_SIZE; i++)
        if (keys[i] && can_talk(connection, keys[i]))
            return keys[i];
    return DEFAULT_PKEY;
}

bool choose_partition(Connection *connection, uint16_t pkey)
{
    if (!pkey)
        pkey = first_usable_key(connection);
    connection->far.qp.pkey = port_find_pkey(connection->far.qp.port, pkey);
    connection->near.qp.pkey = port_find_pkey(connection->near.qp.port, pkey);
    return connection->near.qp.pkey != 0;
}

char *partition_obstacle(const Connection *connection)
{
    if (!connection->near.qp.pkey || pkeys_match(connection->near.qp.pkey, connection->far.qp.pkey))
        return NULL;
    return g_strdup_printf("%s of partition 0x%04x",
                           connection->far.qp.pkey ? "both ends are limited members"
                                                   : "the receiver is no member",
                           connection->near.qp.pkey & DEFAULT_PARTITION);
}
