/* The attributes that an agent serves, as a Get and a Set for each. Each returns false for a bad
 * value or modifier. */
#pragma once

#include "models/mgmt/agent.h"

typedef struct {
    Agent *agent;
    unsigned input; /* the port at which the SMP came in */
    uint32_t modifier;
} Query;

/* `data` starts zeroed. */
typedef bool AttributeGet(const Query *query, uint8_t *data);
typedef bool AttributeSet(const Query *query, const uint8_t *data);

AttributeGet port_info_get, vendor_port_info_get, sl2vl_get, vl_arbitration_get, pkey_table_get;
AttributeSet port_info_set, vendor_port_info_set, sl2vl_set, vl_arbitration_set, pkey_table_set;
/* For a switch only. */
AttributeGet switch_info_get, lft_get, mft_get;
AttributeSet switch_info_set, lft_set, mft_set;

static inline bool query_is_for_switch(const Query *query)
{
    return query->agent->node->kind == NODE_SWITCH;
}

/* NULL if there is none. To an adapter, port 0 means the one at which the SMP came in. */
static inline Port *query_port(const Query *query, uint32_t number)
{
    const Node *node = query->agent->node;
    if (number > node->port_count)
        return NULL;
    return node_port(node, number || query_is_for_switch(query) ? number : query->input);
}
