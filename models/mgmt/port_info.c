/* PortInfo, as an agent serves it. */
#include "models/link/guard.h"
#include "models/link/physical.h"
#include "models/mgmt/attributes.h"
#include "models/mgmt/port_rates.h"

enum {
    CAP_TRAPS = 0x8,
    CAP_SL_MAPPING = 0x40,
    CAP_SYSTEM_IMAGE_GUID = 0x800,
    CAP_EXTENDED_SPEEDS = 0x4000,
    CAP_MASK2 = 0x8000,
    CAP_CLIENT_REREGISTRATION = 0x2000000,
    CAP2_2X = 0x10,
    CAP2_HDR = 0x20,
    CAP2_NDR = 0x400,
    /* The modifier's top bit only says that the manager knows extended speeds. */
    MODIFIER_PORT_MASK = 0x7FFFFFFF,
};

static void put_link(const Port *port, uint8_t *data)
{
    const PortCold *cold = port->cold;
    field_set(data, PORT_INFO_STATE, port->state);
    field_set(data, PORT_INFO_PHYSICAL_STATE, cold->phys_state);
    field_set(data, PORT_INFO_DOWN_DEFAULT, PHYS_POLLING);
    field_set(data, PORT_INFO_MTU_CAP, code_of_mtu(cold->config.mtu));
    field_set(data, PORT_INFO_NEIGHBOR_MTU, code_of_mtu(port->mtu));
    field_set(data, PORT_INFO_VL_CAP, code_of_vls(cold->vl_capacity));
    field_set(data, PORT_INFO_OPERATIONAL_VLS, code_of_vls(cold->operational_vls));
    field_set(data, PORT_INFO_HIGH_LIMIT, cold->arbitration.high_limit);
    field_set(data, PORT_INFO_HIGH_CAP, ARBITRATION_ENTRIES);
    field_set(data, PORT_INFO_LOW_CAP, ARBITRATION_ENTRIES);
    field_set(data, PORT_INFO_VL_STALL_COUNT, cold->guards.vl_stall_count);
    field_set(data, PORT_INFO_HOQ_LIFE, cold->guards.hoq_life);
    field_set(data, PORT_INFO_ENFORCE_INBOUND, cold->guards.enforce_inbound);
    field_set(data, PORT_INFO_ENFORCE_OUTBOUND, cold->guards.enforce_outbound);
    field_set(data, PORT_INFO_PKEY_VIOLATIONS, MIN(cold->errors[PKEY_VIOLATIONS], UINT16_MAX));
}

/* A switch's port 0 has no link to bring up. */
static void put_management_port(uint8_t *data)
{
    field_set(data, PORT_INFO_NEIGHBOR_MTU, MAX_MTU_CODE);
    field_set(data, PORT_INFO_OPERATIONAL_VLS, code_of_vls(1));
    field_set(data, PORT_INFO_STATE, PORT_ACTIVE);
    field_set(data, PORT_INFO_PHYSICAL_STATE, PHYS_LINK_UP);
    field_set(data, PORT_INFO_MTU_CAP, MAX_MTU_CODE);
    field_set(data, PORT_INFO_VL_CAP, code_of_vls(1));
}

static void put_address(const Agent *agent, const Port *port, uint8_t *data)
{
    bool is_sm = port == agent->manager_port || agent->ports[port->number].has_outside_manager;
    field_set(data, PORT_INFO_LID, port->cold->lid);
    field_set(data, PORT_INFO_LMC, port->cold->lmc);
    field_set(data, PORT_INFO_SM_LID, port->cold->sm_lid);
    field_set(data, PORT_INFO_GUID_CAP, 1);
    field_set(data, PORT_INFO_CAPABILITIES,
              CAP_SL_MAPPING | CAP_SYSTEM_IMAGE_GUID | CAP_EXTENDED_SPEEDS | CAP_MASK2 |
                  (port->number == 0 ? CAP_TRAPS : CAP_CLIENT_REREGISTRATION) |
                  (is_sm ? CAP_IS_SM : 0));
    field_set(data, PORT_INFO_CAPABILITIES2, CAP2_2X | CAP2_HDR | CAP2_NDR);
}

static bool has_address(const Query *query, const Port *port)
{
    return port->number == 0 || !query_is_for_switch(query);
}

bool port_info_get(const Query *query, uint8_t *data)
{
    const Port *port = query_port(query, query->modifier & MODIFIER_PORT_MASK);
    if (!port)
        return false;
    memcpy(data, query->agent->ports[port->number].info, SMP_DATA_BYTES);
    field_set(data, PORT_INFO_LOCAL_PORT, query->input);
    port_rates_put(query->agent, port, data);
    if (has_address(query, port))
        put_address(query->agent, port, data);
    if (port->number == 0)
        put_management_port(data);
    else
        put_link(port, data);
    return true;
}

/* A switch has one LID. A run of LIDs starts at a multiple of its length. */
static bool address_is_valid(const Port *port, const uint8_t *data)
{
    unsigned lid = field_get(data, PORT_INFO_LID), lmc = field_get(data, PORT_INFO_LMC);
    return lid <= MAX_UNICAST_LID && field_get(data, PORT_INFO_SM_LID) <= MAX_UNICAST_LID &&
           lid % (1U << lmc) == 0 && (lmc == 0 || port->number != 0);
}

/* 0 means no change. Only the link itself goes to Init. */
static bool state_may_follow(PortState now, unsigned wanted)
{
    return wanted == 0 || wanted == PORT_DOWN || (now == PORT_INIT && wanted == PORT_ARMED) ||
           (now == PORT_ARMED && wanted == PORT_ACTIVE);
}

static bool link_is_valid(const Port *port, const uint8_t *data)
{
    uint8_t current[SMP_DATA_BYTES] = {0};
    put_link(port, current);
    unsigned mtu_code = field_get(data, PORT_INFO_NEIGHBOR_MTU);
    unsigned physical = field_get(data, PORT_INFO_PHYSICAL_STATE);
    unsigned fallback = field_get(data, PORT_INFO_DOWN_DEFAULT);
    return state_may_follow(port->state, field_get(data, PORT_INFO_STATE)) && mtu_code > 0 &&
           mtu_code <= field_get(current, PORT_INFO_MTU_CAP) &&
           field_get(data, PORT_INFO_OPERATIONAL_VLS) <= field_get(current, PORT_INFO_VL_CAP) &&
           (physical == 0 || physical == PHYS_POLLING || physical == PHYS_DISABLED) &&
           (fallback == 0 || fallback == PHYS_POLLING);
}

static void take_link(Port *port, const uint8_t *data)
{
    unsigned vls_code = field_get(data, PORT_INFO_OPERATIONAL_VLS);
    unsigned state = field_get(data, PORT_INFO_STATE);
    port->mtu = mtu_of_code(field_get(data, PORT_INFO_NEIGHBOR_MTU));
    port->cold->arbitration.high_limit = field_get(data, PORT_INFO_HIGH_LIMIT);
    if (vls_code)
        port->cold->operational_vls = vls_of_code(vls_code);
    if (state > PORT_INIT)
        port->state = state;
}

/* Down and Polling both train the link afresh, but only Polling ends Disabled. A port in Init has
 * nothing to reset: OpenSM sends it Down with each new MTU or number of VLs, and does not wait. */
static void take_physical_state(const Agent *agent, Port *port, const uint8_t *data)
{
    Shard *shard = agent->node->shard;
    unsigned physical = field_get(data, PORT_INFO_PHYSICAL_STATE);
    bool is_disabled = port->cold->phys_state == PHYS_DISABLED;
    bool is_reset = field_get(data, PORT_INFO_STATE) == PORT_DOWN && port->state != PORT_INIT;
    if (physical == PHYS_DISABLED || (physical == PHYS_POLLING && is_disabled))
        network_after_training(agent->network, port,
                               port_set_enabled(shard, port, physical == PHYS_POLLING));
    else if (!is_disabled && (physical || is_reset))
        network_after_training(agent->network, port, port_restart_training(shard, port));
}

static void take_guards(Port *port, const uint8_t *data)
{
    port->cold->guards = (PortGuards){
        .enforce_inbound = field_get(data, PORT_INFO_ENFORCE_INBOUND),
        .enforce_outbound = field_get(data, PORT_INFO_ENFORCE_OUTBOUND),
        .hoq_life = field_get(data, PORT_INFO_HOQ_LIFE),
        .vl_stall_count = field_get(data, PORT_INFO_VL_STALL_COUNT),
    };
    port_guards_changed(port);
}

static inline void keep(AgentPort *port, const uint8_t *data, Field field)
{
    field_set(port->info, field, field_get(data, field));
}

static void take_address(Port *port, AgentPort *kept, const uint8_t *data)
{
    port->cold->lid = field_get(data, PORT_INFO_LID);
    port->cold->lmc = field_get(data, PORT_INFO_LMC);
    port->cold->sm_lid = field_get(data, PORT_INFO_SM_LID);
    keep(kept, data, PORT_INFO_GID_PREFIX);
    keep(kept, data, PORT_INFO_MKEY);
    keep(kept, data, PORT_INFO_MKEY_LEASE);
    keep(kept, data, PORT_INFO_MKEY_PROTECTION);
    keep(kept, data, PORT_INFO_SM_SL);
    keep(kept, data, PORT_INFO_SUBNET_TIMEOUT);
}

/* OpenSM asks clients to register as it gives out LIDs, long before a port can send to it. */
static void take_invitation(Agent *agent, const Port *port, const uint8_t *data)
{
    bool *is_owed = &agent->ports[port->number].owes_registration;
    *is_owed |= field_get(data, PORT_INFO_CLIENT_REREGISTER);
    if (*is_owed && port->state == PORT_ACTIVE) {
        agent->port_to_register = port->number;
        *is_owed = false;
    }
}

bool port_info_set(const Query *query, const uint8_t *data)
{
    Port *port = query_port(query, query->modifier & MODIFIER_PORT_MASK);
    if (!port || (has_address(query, port) && !address_is_valid(port, data)) ||
        (port->number != 0 &&
         (!link_is_valid(port, data) || !port_rates_take(query->agent, port, data))))
        return false;
    AgentPort *kept = &query->agent->ports[port->number];
    keep(kept, data, PORT_INFO_PHY_ERROR_LIMIT);
    keep(kept, data, PORT_INFO_OVERRUN_LIMIT);
    if (has_address(query, port))
        take_address(port, kept, data);
    if (port->number != 0) {
        take_link(port, data);
        take_physical_state(query->agent, port, data);
    }
    if (has_address(query, port))
        take_invitation(query->agent, port, data);
    else
        take_guards(port, data);
    return true;
}
