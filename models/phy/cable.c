#include "models/phy/cable.h"

#include <math.h>
#include <stddef.h>

const char *const cable_kind_names[] = {"auto", "dac", "acc", "aoc", "lr", NULL};

#define COPPER_NS_PER_M 4.4
#define FIBRE_NS_PER_M 5.0

static const struct {
    double ns_per_m;
    double reach_m[SPEED_COUNT];
} cables[CABLE_KIND_COUNT] = {
    [CABLE_DAC] = {COPPER_NS_PER_M, {15, 10, 7, 5, 5, 5, 2, 1.5}},
    [CABLE_ACC] = {COPPER_NS_PER_M, {15, 10, 7, 5, 5, 5, 4, 3}},
    [CABLE_AOC] = {FIBRE_NS_PER_M, {300, 300, 300, 300, 300, 100, 150, 50}},
    [CABLE_LR] = {FIBRE_NS_PER_M},
};

CableKind cable_choose(CableKind kind, LinkSpeed speed, double length_m)
{
    if (kind != CABLE_AUTO)
        return kind;
    for (kind = CABLE_DAC; kind < CABLE_LR; kind++)
        if (length_m <= cables[kind].reach_m[speed])
            break;
    return kind;
}

SimTime cable_flight_time(CableKind kind, double length_m)
{
    return llround(length_m * cables[kind].ns_per_m * SIM_NS);
}
