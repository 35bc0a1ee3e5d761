#include "models/link/port.h"

#include "models/link/transmit.h"

/* Every VL sends a flow-control packet at least this often, in symbol times. */
enum { FLOW_CONTROL_PERIOD = 65536 };

const char *port_state_name(PortState state)
{
    static const char *const names[] = {
        [PORT_DOWN] = "Down",
        [PORT_INIT] = "Init",
        [PORT_ARMED] = "Armed",
        [PORT_ACTIVE] = "Active",
    };
    return names[state];
}

const char *phys_state_name(PhysState state)
{
    static const char *const names[] = {
        [PHYS_POLLING] = "Polling",
        [PHYS_DISABLED] = "Disabled",
        [PHYS_TRAINING] = "PortConfigurationTraining",
        [PHYS_LINK_UP] = "LinkUp",
        [PHYS_ERROR_RECOVERY] = "LinkErrorRecovery",
    };
    return names[state];
}

unsigned vl_capacity_for(unsigned vls)
{
    return vls > 8 ? MAX_DATA_VLS : vls > 4 ? 8 : vls > 2 ? 4 : vls;
}

void port_init(Port *port, PortCold *cold, const LinkConfig *config)
{
    *port = (Port){.state = PORT_DOWN, .mtu = config->mtu, .cold = cold};
    *cold = (PortCold){
        .config = *config,
        .phys_state = PHYS_POLLING,
        .speed = config->speed,
        .width = config->width,
        .vl_capacity = vl_capacity_for(config->vls),
        .operational_vls = 1,
        .arbitration.entries[TABLE_LOW][0] = {.vl = 0, .weight = UINT8_MAX},
    };
    port_arbitration_changed(port);
}

void port_clear(Port *port)
{
    g_clear_pointer(&port->cold->sl2vl_by_input, g_free);
}

static uint8_t rank_of_rate(LinkSpeed speed, LinkWidth width)
{
    double gbps = link_data_gbps(speed, width);
    uint8_t slower = 0;
    for (LinkSpeed other_speed = 0; other_speed < SPEED_COUNT; other_speed++)
        for (LinkWidth other_width = 0; other_width < WIDTH_COUNT; other_width++)
            slower += link_data_gbps(other_speed, other_width) < gbps;
    return slower;
}

/* Skips and periodic flow-control packets are not events: each packet pays its share of them. */
static double upkeep_share(const Port *port, unsigned vls)
{
    const PortCold *cold = port->cold;
    double flow_control_bytes =
        packet_slots(FLOW_CONTROL_BYTES, port->slot_bytes) * port->slot_bytes;
    double share = vls * flow_control_bytes / (FLOW_CONTROL_PERIOD * width_lanes(cold->width));
    if (speed_coding(cold->speed) == CODING_8B10B)
        share += (double)SKIP_SYMBOLS / SKIP_PERIOD;
    return share;
}

void port_link_up(Shard *shard, Port *port, const Port *peer, SimTime peer_latency)
{
    PortCold *cold = port->cold;
    const LinkConfig *own = &cold->config, *far = &peer->cold->config;
    unsigned vls = MIN(own->vls, far->vls);
    cold->speed = MIN(own->speed, far->speed);
    cold->width = MIN(own->width, far->width);
    cold->phys_state = PHYS_LINK_UP;
    cold->peer_shard = peer->cold->shard;

    port->state = PORT_INIT;
    port->peer_node = peer->node;
    port->peer_number = peer->number;
    port->diverted = cold->peer_shard != cold->shard;
    port->delay = link_delay(own, far);
    port->rate_rank = rank_of_rate(cold->speed, cold->width);
    port->slot_bytes = slot_bytes(cold->speed, cold->width);
    port->slot_time = slot_time(cold->speed, cold->width);
    port->slot_cost = (FineTime)((double)port->slot_time / (1 - upkeep_share(port, vls)));
    port->peer_cuts_through = peer_latency >= 0;
    if (port->peer_cuts_through) /* however fast the switch, it must have read the LRH */
        port->peer_latency = MAX(peer_latency, port_wire_time(port, LRH_BYTES - 1));

    uint32_t modulus = own->extended_credits && far->extended_credits ? EXTENDED_CREDIT_MODULUS
                                                                      : STANDARD_CREDIT_MODULUS;
    uint32_t capacity = MIN(own->buffer / CREDIT_BLOCK_BYTES, modulus / 2);
    for (unsigned vl = 0; vl < vls; vl++)
        port->lanes[vl].credits =
            (Credits){.mask = modulus - 1, .free_blocks = capacity, .capacity = capacity};
    /* The first credits leave once the engine runs, so that a tap set before then sees them. */
    port->owing_vls = (1U << vls) - 1;
    port->sending = true;
    shard_schedule(shard, shard->now,
                   (Event){.key = port_event_key(port->node, EVENT_SENT, port->number, 0)});
}

void port_set_tap(Port *port, Tap *tap)
{
    port->cold->tap = tap;
    port->diverted = true;
}

void port_map_input(Port *port, unsigned input, unsigned inputs, uint64_t sl2vl)
{
    if (!port->maps_by_input) {
        port->cold->sl2vl_by_input = g_new(uint64_t, inputs);
        for (unsigned other = 0; other < inputs; other++)
            port->cold->sl2vl_by_input[other] = port->sl2vl;
        port->maps_by_input = true;
    }
    port->cold->sl2vl_by_input[input] = sl2vl;
}

void port_map_all_inputs(Port *port, uint64_t sl2vl)
{
    g_clear_pointer(&port->cold->sl2vl_by_input, g_free);
    port->maps_by_input = false;
    port->sl2vl = sl2vl;
}

void port_drop(Shard *shard, Port *port, Packet *packet, ErrorCounter counter)
{
    port->cold->errors[counter]++;
    port->cold->dropped++;
    packet_free(shard, packet);
}

void port_clear_traffic_counters(Port *port)
{
    port->xmit_words = port->xmit_packets = port->rcv_words = port->rcv_packets = 0;
    port->xmit_wait = 0;
    port->stalled = false;
}
