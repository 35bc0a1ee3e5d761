/* docs/physical-layer.md says which of these figures are published and which are assumed. */
#include "models/phy/cable.h"

#include <math.h>

#include "sim/units.h"

const char *const cable_kind_names[] = {"auto", "dac", "acc", "aoc", "lr", "extender", NULL};

#define COPPER_NS_PER_M 4.4
#define FIBRE_NS_PER_M 5.0
#define AT_EVERY_SPEED(x)                                                                          \
    {                                                                                              \
        x, x, x, x, x, x, x, x                                                                     \
    }

/* By speed: SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR. Watts are for one end of a 4x cable. */
static const struct {
    const char *description;
    bool copper;
    double reach_m[SPEED_COUNT];
    double watts[SPEED_COUNT];
} cables[CABLE_KIND_COUNT] = {
    [CABLE_DAC] = {"passive copper", true, {15, 10, 7, 5, 5, 5, 2, 1.5}, AT_EVERY_SPEED(0)},
    [CABLE_ACC] = {"active copper", true, {15, 10, 7, 5, 5, 5, 4, 3}, {1, 1, 1, 1, 1, 1, 3.5, 1.5}},
    [CABLE_AOC] = {"active optical cable",
                   false,
                   {300, 300, 300, 300, 300, 100, 150, 50},
                   {1.5, 1.5, 1.5, 1.5, 1.5, 2.5, 4.5, 8}},
    [CABLE_LR] = {"long-reach fibre",
                  false,
                  AT_EVERY_SPEED(175e3),
                  {3.5, 3.5, 3.5, 3.5, 3.5, 4.5, 6, 10}},
    [CABLE_EXTENDER] = {"range extender",
                        false,
                        AT_EVERY_SPEED(CABLE_MAX_LENGTH_M),
                        {3.5, 3.5, 3.5, 3.5, 3.5, 4.5, 6, 10}},
};

CableKind cable_choose(CableKind kind, LinkSpeed speed, double length_m)
{
    if (kind != CABLE_AUTO)
        return kind;
    for (kind = CABLE_DAC; kind < CABLE_EXTENDER; kind++)
        if (length_m <= cable_reach_m(kind, speed))
            break;
    return kind;
}

bool cable_is_copper(CableKind kind)
{
    return cables[kind].copper;
}

SimTime cable_flight_time(CableKind kind, double length_m)
{
    return llround(length_m * (cables[kind].copper ? COPPER_NS_PER_M : FIBRE_NS_PER_M) * SIM_NS);
}

double cable_reach_m(CableKind kind, LinkSpeed speed)
{
    return cables[kind].reach_m[speed];
}

bool cable_limit_speed(CableKind kind, double length_m, LinkSpeed *speed)
{
    while (*speed > SPEED_SDR && length_m > cable_reach_m(kind, *speed))
        --*speed;
    return length_m <= cable_reach_m(kind, *speed);
}

char *describe_overreach(CableKind kind, double length_m, LinkSpeed speed)
{
    if (length_m <= cable_reach_m(kind, speed))
        return NULL;
    LinkSpeed best = speed;
    if (!cable_limit_speed(kind, length_m, &best))
        speed = best;
    g_autofree char *length = format_length(length_m);
    g_autofree char *reach = format_length(cable_reach_m(kind, speed));
    return g_strdup_printf("%s of %s is past its reach of %s at %s", length,
                           cables[kind].description, reach, speed_names[speed]);
}

const char *cable_connector(LinkSpeed speed, LinkWidth width)
{
    static const char *const connectors[SPEED_COUNT] = {"CX4",  "CX4",    "QSFP",   "QSFP",
                                                        "QSFP", "QSFP28", "QSFP56", "OSFP"};
    return width > WIDTH_4X && speed < SPEED_NDR ? "CXP" : connectors[speed];
}

double cable_watts(CableKind kind, LinkSpeed speed, LinkWidth width)
{
    return 2 * cables[kind].watts[speed] * fmax(1, width_lanes(width) / 4.0);
}
