#include "models/mgmt/agent.h"

#include "models/link/guard.h"
#include "models/mgmt/attributes.h"
#include "models/mgmt/group_tables.h"
#include "models/node/adaptive.h"
#include "models/node/multicast.h"

void agent_init(Agent *agent, const Network *network, uint32_t node, const TopoNode *identity)
{
    *agent = (Agent){.network = network, .node = &network->nodes[node], .identity = identity};
    agent->ports = g_new0(AgentPort, agent->node->port_count + 1);
    for (unsigned number = 0; number <= agent->node->port_count; number++)
        if (agent_addressed_port(agent, number) == number)
            field_set(agent->ports[number].info, PORT_INFO_GID_PREFIX, DEFAULT_GID_PREFIX);
}

void agent_clear(Agent *agent)
{
    for (unsigned number = 0; number <= agent->node->port_count; number++)
        g_free(agent->ports[number].counter_bases);
    g_free(agent->ports);
}

void agent_recall_lids(const Agent *agent)
{
    for (unsigned number = 0; number <= agent->node->port_count; number++)
        node_port(agent->node, number)->cold->lid = agent->identity->ports[number].lid;
}

void write_node_description(const TopoNode *identity, uint8_t *data)
{
    const char *text = identity->description, *end;
    g_utf8_validate_len(text, strnlen(text, SMP_DATA_BYTES), &end); /* cut between characters */
    memcpy(data, text, end - text);
}

void write_node_info(const TopoNode *identity, unsigned input, uint8_t *data)
{
    field_set(data, NODE_INFO_BASE_VERSION, MAD_VERSION);
    field_set(data, NODE_INFO_CLASS_VERSION, MAD_VERSION);
    field_set(data, NODE_INFO_TYPE, identity->kind);
    field_set(data, NODE_INFO_PORTS, identity->port_count);
    field_set(data, NODE_INFO_SYSTEM_GUID, identity->system_guid);
    field_set(data, NODE_INFO_GUID, identity->guid);
    field_set(data, NODE_INFO_PORT_GUID,
              identity->ports[identity->kind == NODE_SWITCH ? 0 : input].guid);
    field_set(data, NODE_INFO_PARTITION_CAP, PKEY_TABLE_SIZE);
    field_set(data, NODE_INFO_DEVICE, identity->device_id);
    field_set(data, NODE_INFO_LOCAL_PORT, input);
    field_set(data, NODE_INFO_VENDOR, identity->vendor_id);
}

static bool description_get(const Query *query, uint8_t *data)
{
    write_node_description(query->agent->identity, data);
    return true;
}

static bool node_info_get(const Query *query, uint8_t *data)
{
    write_node_info(query->agent->identity, query->input, data);
    return true;
}

/* A port has one GUID. */
static bool guid_info_get(const Query *query, uint8_t *data)
{
    const Agent *agent = query->agent;
    uint64_t guid =
        GUINT64_TO_BE(agent->identity->ports[agent_addressed_port(agent, query->input)].guid);
    memcpy(data, &guid, sizeof guid);
    return query->modifier == 0;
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
    [ATTRIBUTE_GUID_INFO] = {.get = guid_info_get},
    [ATTRIBUTE_PORT_INFO] = {.get = port_info_get, .set = port_info_set},
    [ATTRIBUTE_PKEY_TABLE] = {.get = pkey_table_get, .set = pkey_table_set},
    [ATTRIBUTE_SL_TO_VL] = {.get = sl2vl_get, .set = sl2vl_set},
    [ATTRIBUTE_VL_ARBITRATION] = {.get = vl_arbitration_get, .set = vl_arbitration_set},
    [ATTRIBUTE_LFT] = {.get = lft_get, .set = lft_set, .switch_only = true},
    [ATTRIBUTE_MFT] = {.get = mft_get, .set = mft_set, .switch_only = true},
};

/* From ATTRIBUTE_ADAPTIVE_INFO on */
static const Attribute adaptive_attributes[] = {
    {.get = adaptive_info_get, .set = adaptive_info_set},
    {.get = port_groups_get, .set = port_groups_set},
    {.get = group_table_get, .set = group_table_set},
};

static const Attribute *find_attribute(const Query *query, unsigned id)
{
    static const Attribute vendor_port_info = {.get = vendor_port_info_get,
                                               .set = vendor_port_info_set};
    if (id == ATTRIBUTE_VENDOR_PORT_INFO)
        return &vendor_port_info;
    if (id - ATTRIBUTE_ADAPTIVE_INFO < G_N_ELEMENTS(adaptive_attributes) &&
        query_is_for_switch(query) && query->agent->node->adaptive)
        return &adaptive_attributes[id - ATTRIBUTE_ADAPTIVE_INFO];
    if (id >= G_N_ELEMENTS(attributes) || !attributes[id].get)
        return NULL;
    return attributes[id].switch_only && !query_is_for_switch(query) ? NULL : &attributes[id];
}

bool agent_read(Agent *agent, unsigned input, SmpAttribute attribute, uint32_t modifier,
                uint8_t data[SMP_DATA_BYTES])
{
    Query query = {agent, input, modifier};
    const Attribute *found = find_attribute(&query, attribute);
    memset(data, 0, SMP_DATA_BYTES);
    return found && found->get(&query, data);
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
    unsigned method = field_get(mad, SMP_METHOD);
    if (method == METHOD_TRAP_REPRESS && field_get(mad, SMP_TRANSACTION) == agent->trap_transaction)
        agent->trap_pending = false;
    if (mad_is_answer(mad) || method == METHOD_TRAP)
        return false;
    Query query = {agent, input, field_get(mad, SMP_MODIFIER)};
    mad_answer(mad, serve(&query, mad));
    return true;
}

void agent_reset_switch(Agent *agent)
{
    PortCold *own = node_port(agent->node, 0)->cold;
    own->lid = own->sm_lid = 0;
    agent->node->lft_size = agent->lft_stored = 0;
    multicast_clear_table(agent->node);
    if (agent->node->adaptive)
        adaptive_reset(agent->node);
    agent->trap_pending = false;
}

void agent_note_port_change(Agent *agent)
{
    agent->port_changed = true;
    agent->trap_pending = node_port(agent->node, 0)->cold->sm_lid != 0;
    agent->trap_transaction++;
}

static uint8_t *begin_trap(const Agent *agent, unsigned number, unsigned type, unsigned lid,
                           uint8_t *mad)
{
    mad_init(mad, CLASS_LID_ROUTED_SMP, METHOD_TRAP, ATTRIBUTE_NOTICE);
    uint8_t *notice = mad + SMP_DATA;
    field_set(notice, NOTICE_GENERIC, true);
    field_set(notice, NOTICE_TYPE, type);
    field_set(notice, NOTICE_PRODUCER, agent->node->kind);
    field_set(notice, NOTICE_TRAP, number);
    field_set(notice, NOTICE_ISSUER_LID, lid);
    return notice;
}

void agent_write_trap(const Agent *agent, uint8_t mad[MAD_BYTES])
{
    unsigned lid = node_port(agent->node, 0)->cold->lid;
    field_set(begin_trap(agent, TRAP_LINK_STATE, NOTICE_URGENT, lid, mad), NOTICE_SWITCH_LID, lid);
    field_set(mad, SMP_TRANSACTION, agent->trap_transaction);
}

/* Its transaction is 0, so that its TrapRepress cannot pass for that of a trap 128. */
void agent_write_capability_trap(Agent *agent, unsigned port, uint8_t mad[MAD_BYTES])
{
    uint8_t info[SMP_DATA_BYTES];
    agent_read(agent, port, ATTRIBUTE_PORT_INFO, port, info);
    unsigned lid = field_get(info, PORT_INFO_LID);
    uint8_t *notice = begin_trap(agent, TRAP_CAPABILITIES, NOTICE_INFORMATIONAL, lid, mad);
    field_set(notice, CAPABILITY_NOTICE_LID, lid);
    field_set(notice, CAPABILITY_NOTICE_CAPABILITIES, field_get(info, PORT_INFO_CAPABILITIES));
}
