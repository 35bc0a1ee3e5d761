#include "models/mgmt/agent.h"

#include "models/mgmt/attributes.h"
#include "models/routing/routing.h"

enum { LFT_CAPACITY = MAX_UNICAST_LID + 1, METHOD_IS_RESPONSE = 0x80 };

void agent_init(Agent *agent, Node *node, const TopoNode *identity)
{
    *agent = (Agent){.node = node, .identity = identity};
    for (unsigned number = 0; number <= node->port_count; number++)
        node_port(node, number)->cold->lid = identity->ports[number].lid;
}

static bool description_get(const Query *query, uint8_t *data)
{
    const char *text = query->agent->identity->description, *end;
    g_utf8_validate_len(text, strnlen(text, SMP_DATA_BYTES), &end); /* cut between characters */
    memcpy(data, text, end - text);
    return true;
}

static bool node_info_get(const Query *query, uint8_t *data)
{
    const TopoNode *identity = query->agent->identity;
    field_set(data, NODE_INFO_BASE_VERSION, MAD_VERSION);
    field_set(data, NODE_INFO_CLASS_VERSION, MAD_VERSION);
    field_set(data, NODE_INFO_TYPE, identity->kind);
    field_set(data, NODE_INFO_PORTS, identity->port_count);
    field_set(data, NODE_INFO_SYSTEM_GUID, identity->system_guid);
    field_set(data, NODE_INFO_GUID, identity->guid);
    field_set(data, NODE_INFO_PORT_GUID,
              identity->ports[query_is_for_switch(query) ? 0 : query->input].guid);
    field_set(data, NODE_INFO_PARTITION_CAP, 1);
    field_set(data, NODE_INFO_DEVICE, identity->device_id);
    field_set(data, NODE_INFO_LOCAL_PORT, query->input);
    field_set(data, NODE_INFO_VENDOR, identity->vendor_id);
    return true;
}

static bool switch_info_get(const Query *query, uint8_t *data)
{
    field_set(data, SWITCH_INFO_LFT_CAP, LFT_CAPACITY);
    field_set(data, SWITCH_INFO_LFT_TOP, query->agent->lft_top);
    field_set(data, SWITCH_INFO_SL2VL_WILDCARDS, true);
    return true;
}

static bool switch_info_set(const Query *query, const uint8_t *data)
{
    unsigned top = field_get(data, SWITCH_INFO_LFT_TOP);
    if (top >= LFT_CAPACITY)
        return false;
    query->agent->lft_top = top;
    node_reserve_lft(query->agent->node, top);
    return true;
}

static bool lft_get(const Query *query, uint8_t *data)
{
    const Node *node = query->agent->node;
    if (query->modifier >= LFT_CAPACITY / LFT_BLOCK_LIDS)
        return false;
    unsigned first = query->modifier * LFT_BLOCK_LIDS;
    if (first < node->lft_size)
        memcpy(data, node->lft + first, LFT_BLOCK_LIDS);
    else
        memset(data, NO_ROUTE, LFT_BLOCK_LIDS);
    return true;
}

/* A port that the switch does not have is stored as no route. */
static bool lft_set(const Query *query, const uint8_t *data)
{
    Node *node = query->agent->node;
    if (query->modifier >= LFT_CAPACITY / LFT_BLOCK_LIDS)
        return false;
    unsigned first = query->modifier * LFT_BLOCK_LIDS;
    node_reserve_lft(node, first + LFT_BLOCK_LIDS - 1);
    uint8_t *block = node->lft + first, last_port = node->port_count;
    for (size_t i = 0; i < LFT_BLOCK_LIDS; i++)
        block[i] = data[i] <= last_port ? data[i] : NO_ROUTE;
    return true;
}

typedef struct {
    AttributeGet *get;
    AttributeSet *set;
    bool switch_only;
} Attribute;

static const Attribute attributes[] = {
    [ATTRIBUTE_NODE_DESCRIPTION] = {.get = description_get},
    [ATTRIBUTE_NODE_INFO] = {.get = node_info_get},
    [ATTRIBUTE_SWITCH_INFO] = {.get = switch_info_get, .set = switch_info_set, .switch_only = true},
    [ATTRIBUTE_PORT_INFO] = {.get = port_info_get, .set = port_info_set},
    [ATTRIBUTE_SL_TO_VL] = {.get = sl2vl_get, .set = sl2vl_set},
    [ATTRIBUTE_VL_ARBITRATION] = {.get = vl_arbitration_get, .set = vl_arbitration_set},
    [ATTRIBUTE_LFT] = {.get = lft_get, .set = lft_set, .switch_only = true},
};

static const Attribute *find_attribute(const Query *query, unsigned id)
{
    if (id >= G_N_ELEMENTS(attributes) || !attributes[id].get)
        return NULL;
    return attributes[id].switch_only && !query_is_for_switch(query) ? NULL : &attributes[id];
}

/* The answer to a Set holds the attribute as it now stands. */
static MadStatus serve(const Query *query, uint8_t *mad)
{
    unsigned method = field_get(mad, SMP_METHOD);
    if (field_get(mad, SMP_BASE_VERSION) != MAD_VERSION ||
        field_get(mad, SMP_CLASS_VERSION) != MAD_VERSION)
        return MAD_BAD_VERSION;
    if (method != METHOD_GET && method != METHOD_SET)
        return MAD_BAD_METHOD;
    const Attribute *attribute = find_attribute(query, field_get(mad, SMP_ATTRIBUTE));
    if (!attribute || (method == METHOD_SET && !attribute->set))
        return MAD_BAD_ATTRIBUTE;
    uint8_t *data = mad + SMP_DATA;
    bool accepted = method == METHOD_GET || attribute->set(query, data);
    memset(data, 0, SMP_DATA_BYTES);
    return attribute->get(query, data) && accepted ? MAD_OK : MAD_BAD_VALUE;
}

bool agent_answer(Agent *agent, unsigned input, uint8_t mad[MAD_BYTES])
{
    if (field_get(mad, SMP_METHOD) & METHOD_IS_RESPONSE)
        return false;
    Query query = {agent, input, field_get(mad, SMP_MODIFIER)};
    field_set(mad, SMP_STATUS, serve(&query, mad));
    field_set(mad, SMP_METHOD, METHOD_GET_RESPONSE);
    field_set(mad, SMP_RETURNING, true);
    return true;
}
