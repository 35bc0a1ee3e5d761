/* The two ends of each cable, after the run. */
#include "models/link/damage.h"
#include "tests/soak/trial.h"

/* What may move each counter. */
static const unsigned causes[ERROR_COUNTERS] = {
    [SYMBOL_ERRORS] = NOISE,
    [LINK_ERROR_RECOVERIES] = NOISE | CUTS,
    [LINK_DOWNED] = NOISE | CUTS,
    [RCV_ERRORS] = UPSETS | MIGRATION,
    [RCV_REMOTE_PHYSICAL_ERRORS] = NOISE | CUTS,
    [RCV_SWITCH_RELAY_ERRORS] = UPSETS | GROUP_GAPS | PARTITIONS, /* a group may have no hearer */
    [XMIT_DISCARDS] = UPSETS | LIFETIMES | GROUP_GAPS,
    [VL15_DROPPED] = UPSETS | MANY_SMPS,
    [LOCAL_LINK_INTEGRITY_ERRORS] = NOISE,
    [XMIT_CONSTRAINT_ERRORS] = PARTITIONS,
    [RCV_CONSTRAINT_ERRORS] = PARTITIONS,
    [PKEY_VIOLATIONS] = PARTITIONS,
    [BUFFER_OVERRUNS] = LOSSY_LINKS,
    [QKEY_VIOLATIONS] = WRONG_QKEYS,
};

/* These tell of the port's own cable. */
static bool is_physical(ErrorCounter counter)
{
    return counter <= LINK_DOWNED || counter == LOCAL_LINK_INTEGRITY_ERRORS;
}

static void check_errors(const Trial *trial, const Port *port, unsigned of_cable)
{
    uint64_t counted = 0;
    for (ErrorCounter counter = 0; counter < ERROR_COUNTERS; counter++) {
        uint64_t count = port_error_count(port, counter, trial->simulation->counted_to);
        unsigned hazards = is_physical(counter) ? of_cable : trial->premises.hazards;
        require(LOSS_HAS_CAUSE, count == 0 || hazards & causes[counter],
                "ErrorCounter %d of %s is %lu", counter, name_of(trial, port), count);
        counted += count;
    }
    require(LOSS_HAS_CAUSE,
            port->cold->dropped == counted || trial_has(trial, UPSETS | UNPLACEABLE) ||
                (trial_has(trial, LOSSES) && port->cold->dropped > counted),
            "%s dropped %lu packets, and counts %lu errors", name_of(trial, port),
            port->cold->dropped, counted);
}

static void check_traffic(const Trial *trial, const Port *port, const Port *peer, unsigned of_cable)
{
    bool is_within = peer->rcv_packets <= port->xmit_packets && peer->rcv_words <= port->xmit_words;
    bool is_all = peer->rcv_packets == port->xmit_packets && peer->rcv_words == port->xmit_words;
    bool is_explained = of_cable && port->xmit_packets - peer->rcv_packets <= peer->cold->dropped;
    require(COUNTERS_TRUE, is_within && (is_all || is_explained || !trial->is_idle),
            "%s sent %lu packets; its peer received %lu and dropped %lu", name_of(trial, port),
            port->xmit_packets, peer->rcv_packets, peer->cold->dropped);
}

static void check_agreement(const Trial *trial, const Port *port, const Port *peer)
{
    const PortCold *own = port->cold, *far = peer->cold;
    require(LINK_AGREEMENT, port->offline == peer->offline, "only one end of %s is LinkUp",
            name_of(trial, port));
    require(LINK_AGREEMENT,
            port->offline || (own->speed == far->speed && own->width == far->width &&
                              own->speed <= own->config.speed && own->width <= own->config.width),
            "%s runs at %s %s", name_of(trial, port), width_names[own->width],
            speed_names[own->speed]);
}

static void check_credits(const Trial *trial, const Port *port, const Port *peer)
{
    for (unsigned vl = 0; port_data_vls(port) >> vl; vl++) {
        const Credits *own = &port->lanes[vl].credits, *far = &peer->lanes[vl].credits;
        require(CREDITS_RETURN, far->free_blocks == far->capacity,
                "%s has %u free blocks of %u on VL%u", name_of(trial, peer), far->free_blocks,
                far->capacity, vl);
        require(CREDITS_RETURN,
                port->offline || !port->cold->config.flow_control ||
                    credits_available(own) == far->capacity,
                "%s has %u credits of %u on VL%u", name_of(trial, port), credits_available(own),
                far->capacity, vl);
    }
    require(CREDITS_RETURN, port->cold->vl15_held == 0, "%s still holds %u packets on VL15",
            name_of(trial, port), port->cold->vl15_held);
}

void check_ports(const Trial *trial)
{
    const Topology *topology = trial->scenario->topology;
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++) {
        const Port *port = fabric_port(trial->fabric, topology->cables[end / 2].ends[end % 2]);
        const Port *peer = network_peer(trial->fabric->network, port);
        check_errors(trial, port, trial->premises.of_cable[end / 2]);
        check_traffic(trial, port, peer, trial->premises.of_cable[end / 2]);
        if (trial->is_idle)
            check_agreement(trial, port, peer);
        if (trial->is_at_rest)
            check_credits(trial, port, peer);
    }
}
