#include "models/link/damage.h"

#include <math.h>
#include <string.h>

#include "models/link/physical.h"
#include "models/link/transmit.h"
#include "models/wire/crc.h"

enum {
    /* A link retrains after this many symbol errors within this many symbol times. */
    RETRAIN_ERRORS = 4,
    RETRAIN_SYMBOLS = 16,
    DLID_BYTE = 2,
    SLID_BYTE = 6,
};

void port_start_noise(Port *port, uint64_t stream, SimTime now)
{
    PortCold *cold = port->cold;
    NoiseConfig config = cold->config.noise;
    if (!cable_is_copper(link_medium(&cold->config, cold->peer_config).kind))
        config.burst_every = 0;
    if (!noise_is_configured(&config))
        return;
    cold->noise = g_new(Noise, 1);
    noise_init(cold->noise, &config, stream, now);
    port_tune_noise(port, now);
    port->diverted = true;
}

void port_tune_noise(Port *port, SimTime now)
{
    PortCold *cold = port->cold;
    cold->noisy_since = now;
    if (cold->noise)
        noise_tune(cold->noise, link_data_gbps(cold->speed, cold->width), port_fec(port));
}

static double bits_exposed(const Port *port, SimTime now)
{
    const PortCold *cold = port->cold;
    SimTime time = port->state == PORT_DOWN ? 0 : MAX(now - cold->noisy_since, 0);
    return cold->bits_exposed + (double)time * cold->noise->bits_per_ps;
}

void port_settle_noise(Port *port, SimTime now)
{
    if (port->cold->noise)
        port->cold->bits_exposed = bits_exposed(port, now);
}

/* 8b/10b shows an error wherever it falls, and so does a codeword that FEC gives up on. Inside a
 * packet, plain 64b/66b shows only those in the sync headers. */
static bool errors_show_as_symbols(const Port *port)
{
    return speed_coding(port->cold->speed) == CODING_8B10B || port->cold->noise->spread_bits > 0;
}

uint64_t port_error_count(const Port *port, ErrorCounter counter, SimTime now)
{
    const PortCold *cold = port->cold;
    if (counter != SYMBOL_ERRORS || !cold->noise)
        return cold->errors[counter];
    double bits = bits_exposed(port, now);
    double in_packets = fmin(bits, 32.0 * (double)(port->rcv_words + port->rcv_packets));
    double seen = bits - in_packets + (errors_show_as_symbols(port) ? 0 : in_packets * 2 / 64);
    return cold->errors[counter] + (uint64_t)fmin(seen * noise_mean_rate(cold->noise), UINT32_MAX);
}

uint64_t port_fec_corrected(const Port *port, SimTime now)
{
    const Noise *noise = port->cold->noise;
    return noise ? (uint64_t)(bits_exposed(port, now) * noise->corrected_rate) : 0;
}

void port_foresee_cut(Port *port, SimTime now, SimTime time)
{
    if (port->cold->cut_at < now)
        port->cold->cut_at = time;
    port->diverted = true;
}

static Damage *damage_of(Shard *shard, Packet *packet)
{
    if (packet->flags & PACKET_DAMAGED)
        return &packet->annex->damage;
    Damage damage = {.dlid = packet->dlid};
    if (!(packet->flags & PACKET_MAD)) {
        damage.posted = packet->posted;
        packet->annex = pool_take(&shard->pools[POOL_ANNEXES]);
    }
    packet->flags |= PACKET_DAMAGED;
    packet->annex->damage = damage;
    return &packet->annex->damage;
}

static bool is_unreadable(const Damage *damage)
{
    for (unsigned i = damage->earlier_flips; i < damage->flip_count; i++) {
        unsigned byte = damage->flips[i] / 8;
        if (byte < SLID_BYTE && byte / 2 != DLID_BYTE / 2)
            return true;
    }
    return false;
}

/* Periodic flow-control packets are no events, until one is needed to make up for a loss. */
static void send_credits_later(Shard *shard, Port *port, unsigned vl)
{
    PortCold *cold = port->cold;
    if (!cold->periodic_vls) {
        SimTime period = port_wire_time(port, 1024 * width_lanes(cold->width) - DELIMITER_BYTES) *
                         (FLOW_CONTROL_PERIOD / 1024);
        shard_schedule(
            shard, shard->now + period,
            (Event){port_event_key(port->node, EVENT_CREDITS_DUE, port->number, 0), {0}});
    }
    cold->periodic_vls |= 1U << vl;
}

void spoil_packet(Shard *shard, Port *port, Packet *packet, SimTime start)
{
    PortCold *cold = port->cold;
    SimTime head = start + port->delay;
    if (head <= cold->cut_at && cold->cut_at < head + port_wire_time(port, packet->length))
        damage_of(shard, packet)->truncated = true;

    uint16_t flips[MOST_FLIPS];
    unsigned room =
        MOST_FLIPS - (packet->flags & PACKET_DAMAGED ? packet->annex->damage.flip_count : 0);
    unsigned count =
        cold->noise ? noise_draw(cold->noise, start, 8 * packet->length, flips, room) : 0;
    if (count == 0)
        return;
    Damage *damage = damage_of(shard, packet);
    memcpy(damage->flips + damage->flip_count, flips, count * sizeof *flips);
    damage->flip_count += count;
    if (packet->vl != MANAGEMENT_VL && is_unreadable(damage)) {
        cold->unhealed_vls |= 1U << packet->vl;
        send_credits_later(shard, port, packet->vl);
    }
}

static void flip_bits(uint8_t *bytes, const uint16_t *flips, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        bytes[flips[i] / 8] ^= 1U << flips[i] % 8;
}

static bool crc_holds(size_t (*append)(uint8_t *, size_t), uint8_t *bytes, size_t covered,
                      size_t size)
{
    uint8_t received[ICRC_BYTES];
    memcpy(received, bytes + covered, size);
    append(bytes, covered);
    return memcmp(received, bytes + covered, size) == 0;
}

bool spoil_flow_control(Shard *shard, Port *port, unsigned vl, SimTime start)
{
    uint16_t flips[MOST_FLIPS];
    unsigned count =
        noise_draw(port->cold->noise, start, 8 * FLOW_CONTROL_BYTES, flips, MOST_FLIPS);
    if (count == 0)
        return false;
    /* Four flips or more can slip past the LPCRC, once in 65,536 times. That counts as lost too. */
    send_credits_later(shard, port, vl);
    return true;
}

size_t render_as_received(const Packet *packet, const GlobalRoute *route,
                          uint8_t bytes[MAX_PACKET_BYTES])
{
    if (!(packet->flags & PACKET_DAMAGED))
        return packet_render(packet, route, bytes);
    const Damage *damage = &packet->annex->damage;
    Packet original = *packet;
    original.dlid = damage->dlid;
    size_t length = packet_render(&original, route, bytes);
    flip_bits(bytes, damage->flips, damage->earlier_flips);
    crc_append_vcrc(bytes, length - VCRC_BYTES); /* each link makes it anew */
    flip_bits(bytes, damage->flips + damage->earlier_flips,
              damage->flip_count - damage->earlier_flips);
    return length;
}

static void count_symbol_errors(Shard *shard, Port *port, const uint16_t *flips, unsigned count)
{
    if (count > 0 && errors_show_as_symbols(port))
        port->cold->errors[SYMBOL_ERRORS] += count;
    int span = 8 * RETRAIN_SYMBOLS * width_lanes(port->cold->width);
    for (unsigned i = RETRAIN_ERRORS - 1; i < count && !port->offline; i++)
        if (flips[i] - flips[i - (RETRAIN_ERRORS - 1)] < span)
            port_begin_recovery(shard, port);
}

/* The checks are linear, so what they find does not depend on the GIDs, which are not at hand. */
static bool passes_checks(Packet *packet, bool is_last_stop)
{
    uint8_t bytes[MAX_PACKET_BYTES];
    size_t length = render_as_received(packet, &(GlobalRoute){0}, bytes) - VCRC_BYTES;
    packet->dlid = bytes[DLID_BYTE] << 8 | bytes[DLID_BYTE + 1];
    return !packet->annex->damage.truncated &&
           crc_holds(crc_append_vcrc, bytes, length, VCRC_BYTES) &&
           (!is_last_stop || crc_holds(crc_append_icrc, bytes, length - ICRC_BYTES, ICRC_BYTES));
}

static void forget_damage(Shard *shard, Packet *packet)
{
    packet->flags &= ~PACKET_DAMAGED;
    if (packet->flags & PACKET_MAD)
        return;
    Annex *annex = packet->annex;
    packet->posted = annex->damage.posted;
    pool_give(&shard->pools[POOL_ANNEXES], annex);
}

Inspection inspect_packet(Shard *shard, Port *port, Packet *packet, bool is_last_stop)
{
    Damage *damage = &packet->annex->damage;
    bool unreadable = is_unreadable(damage);
    bool passes = !unreadable && passes_checks(packet, is_last_stop);
    count_symbol_errors(shard, port, damage->flips + damage->earlier_flips,
                        damage->flip_count - damage->earlier_flips);
    damage->earlier_flips = damage->flip_count;
    if (passes && !damage->ends_bad) {
        if (is_last_stop)
            forget_damage(shard, packet);
        return PACKET_SOUND;
    }
    port->cold->errors[damage->ends_bad ? RCV_REMOTE_PHYSICAL_ERRORS : RCV_ERRORS]++;
    damage->ends_bad = true;
    return unreadable ? PACKET_UNREADABLE : PACKET_BAD;
}
