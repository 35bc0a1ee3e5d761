/* Kinds of cable, how far each reaches at each speed, and how long a signal takes along it. */
#pragma once

#include "models/phy/rate.h"

/* From the simplest up. CABLE_AUTO stands for the simplest one that reaches. */
typedef enum { CABLE_AUTO, CABLE_DAC, CABLE_ACC, CABLE_AOC, CABLE_LR, CABLE_KIND_COUNT } CableKind;

extern const char *const cable_kind_names[]; /* NULL-terminated */

#define CABLE_MAX_LENGTH_M 500e3

/* Resolves CABLE_AUTO; any other kind stands. */
CableKind cable_choose(CableKind kind, LinkSpeed speed, double length_m);
SimTime cable_flight_time(CableKind kind, double length_m);
