/* SwitchInfo, and the linear and multicast forwarding tables, as an agent serves them. */
#include "models/link/guard.h"
#include "models/mgmt/attributes.h"
#include "models/node/multicast.h"
#include "models/routing/routing.h"

enum { LFT_CAPACITY = MAX_UNICAST_LID + 1 };

bool switch_info_get(const Query *query, uint8_t *data)
{
    field_set(data, SWITCH_INFO_LIFETIME, query->agent->lifetime);
    field_set(data, SWITCH_INFO_LFT_CAP, LFT_CAPACITY);
    field_set(data, SWITCH_INFO_LFT_TOP, MAX(query->agent->node->lft_size, 1U) - 1);
    field_set(data, SWITCH_INFO_PORT_CHANGED, query->agent->port_changed);
    field_set(data, SWITCH_INFO_SL2VL_WILDCARDS, true);
    field_set(data, SWITCH_INFO_MFT_CAP, MULTICAST_TABLE_LIDS);
    field_set(data, SWITCH_INFO_PKEY_CAP, PKEY_TABLE_SIZE);
    field_set(data, SWITCH_INFO_CAN_ENFORCE_INBOUND, true);
    field_set(data, SWITCH_INFO_CAN_ENFORCE_OUTBOUND, true);
    return true;
}

/* Grows the table to hold `lid`. New entries have no route. */
static void store_up_to(Agent *agent, unsigned lid)
{
    Node *node = agent->node;
    unsigned size = (lid / LFT_BLOCK_LIDS + 1) * LFT_BLOCK_LIDS;
    if (size <= agent->lft_stored)
        return;
    if (node->lft_is_packed)
        node->lft = g_memdup2(node->lft, agent->lft_stored);
    node->lft_is_packed = false;
    node->lft = g_realloc(node->lft, size);
    memset(node->lft + agent->lft_stored, NO_ROUTE, size - agent->lft_stored);
    agent->lft_stored = size;
}

void agent_move_table(const Agent *agent, uint8_t *place)
{
    Node *node = agent->node;
    if (agent->lft_stored == 0)
        return;
    memcpy(place, node->lft, agent->lft_stored);
    g_free(node->lft);
    node->lft = place;
    node->lft_is_packed = true;
}

bool switch_info_set(const Query *query, const uint8_t *data)
{
    unsigned top = field_get(data, SWITCH_INFO_LFT_TOP);
    if (top >= LFT_CAPACITY)
        return false;
    store_up_to(query->agent, top);
    query->agent->node->lft_size = top + 1;
    query->agent->lifetime = field_get(data, SWITCH_INFO_LIFETIME);
    if (field_get(data, SWITCH_INFO_PORT_CHANGED))
        query->agent->port_changed = false;
    return true;
}

bool lft_get(const Query *query, uint8_t *data)
{
    const Node *node = query->agent->node;
    if (query->modifier >= LFT_CAPACITY / LFT_BLOCK_LIDS)
        return false;
    unsigned first = query->modifier * LFT_BLOCK_LIDS;
    if (first < query->agent->lft_stored)
        memcpy(data, node->lft + first, LFT_BLOCK_LIDS);
    else
        memset(data, NO_ROUTE, LFT_BLOCK_LIDS);
    return true;
}

/* A port that the switch does not have is stored as no route. */
bool lft_set(const Query *query, const uint8_t *data)
{
    Node *node = query->agent->node;
    if (query->modifier >= LFT_CAPACITY / LFT_BLOCK_LIDS)
        return false;
    unsigned first = query->modifier * LFT_BLOCK_LIDS;
    store_up_to(query->agent, first);
    uint8_t *block = node->lft + first, last_port = node->port_count;
    for (size_t i = 0; i < LFT_BLOCK_LIDS; i++)
        block[i] = data[i] <= last_port ? data[i] : NO_ROUTE;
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
