#include "models/link/config.h"

#include "models/link/credits.h"
#include "models/wire/packet.h"
#include "sim/error.h"

#define FIELD(member) offsetof(LinkConfig, member)

static const Param params[] = {
    {"speed", PARAM_CHOICE, FIELD(speed), "EDR", .choices = speed_names,
     .help = "Signalling speed of each lane."},
    {"width", PARAM_CHOICE, FIELD(width), "4x", .choices = width_names, .help = "Number of lanes."},
    {"length", PARAM_LENGTH, FIELD(length_m), "2m", "0m", "500km", .help = "Cable length."},
    {"cable", PARAM_CHOICE, FIELD(cable), "auto", .choices = cable_kind_names,
     .help = "Passive copper, active copper, active optical or long-reach fibre; auto takes the "
             "simplest that reaches."},
    {"phy_delay", PARAM_TIME, FIELD(phy_delay), "10ns", "1ns", "100us",
     .help = "Delay of the transmitter and the receiver together."},
    {"mtu", PARAM_SIZE, FIELD(mtu), "4096", "256", "4096",
     .help = "Largest payload of a packet: 256, 512, 1024, 2048 or 4096."},
    {"vls", PARAM_COUNT, FIELD(vls), "4", "1", "15", .help = "Number of data VLs."},
    {"buffer", PARAM_SIZE, FIELD(buffer), "64KiB", "384", "256MiB",
     .help = "Receive buffer of each VL."},
    {"extended_credits", PARAM_FLAG, FIELD(extended_credits), "false",
     .help = "Wider credit counters, as range extenders have, for a buffer above 128 KiB."},
};

const ParamGroup link_params = {params, G_N_ELEMENTS(params)};

bool link_config_check(const LinkConfig *config, const char **key, GError **error)
{
    *key = "mtu";
    if (config->mtu & (config->mtu - 1))
        return fail(error, "mtu must be 256, 512, 1024, 2048 or 4096, not %" G_GINT64_FORMAT,
                    config->mtu);
    *key = "buffer";
    unsigned largest = credit_blocks(config->mtu + MAX_OVERHEAD_BYTES) * CREDIT_BLOCK_BYTES;
    if (config->buffer < largest)
        return fail(error,
                    "a buffer of %" G_GINT64_FORMAT " bytes cannot hold a packet: with its headers,"
                    " one of mtu %" G_GINT64_FORMAT " takes up to %u",
                    config->buffer, config->mtu, largest);
    if (config->buffer > STANDARD_CREDIT_MODULUS / 2 * CREDIT_BLOCK_BYTES &&
        !config->extended_credits)
        return fail(error, "12-bit credits cover a buffer of 128 KiB at most; for more, set "
                           "'extended_credits: true'");
    return true;
}

SimTime link_delay(const LinkConfig *a, const LinkConfig *b)
{
    CableKind kind = cable_choose(a->cable, MIN(a->speed, b->speed), a->length_m);
    return cable_flight_time(kind, a->length_m) + a->phy_delay;
}
