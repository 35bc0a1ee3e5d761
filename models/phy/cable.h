/* The catalogue of cables: for each kind and speed, its reach, delay, connector and power. */
#pragma once

#include "models/phy/rate.h"

/* From the simplest up. CABLE_AUTO stands for the simplest one that reaches. */
typedef enum {
    CABLE_AUTO,
    CABLE_DAC,
    CABLE_ACC,
    CABLE_AOC,
    CABLE_LR,
    CABLE_EXTENDER,
    CABLE_KIND_COUNT
} CableKind;

extern const char *const cable_kind_names[]; /* NULL-terminated */

#define CABLE_MAX_LENGTH_M 500e3

/* Resolves CABLE_AUTO; any other kind stands. The functions below take resolved kinds. */
CableKind cable_choose(CableKind kind, LinkSpeed speed, double length_m);

bool cable_is_copper(CableKind kind);
SimTime cable_flight_time(CableKind kind, double length_m);
double cable_reach_m(CableKind kind, LinkSpeed speed);
/* Lowers `speed` to the best that reaches. Returns false if none does. */
bool cable_limit_speed(CableKind kind, double length_m, LinkSpeed *speed);
/* An owned phrase that sets the length against the reach, or NULL if it reaches. */
char *describe_overreach(CableKind kind, double length_m, LinkSpeed speed);

const char *cable_connector(LinkSpeed speed, LinkWidth width);
/* What the electronics in both ends draw together. */
double cable_watts(CableKind kind, LinkSpeed speed, LinkWidth width);
