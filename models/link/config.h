/* What a scenario can say about a link: its `links` section, and each of its `overrides`. */
#pragma once

#include "models/phy/cable.h"
#include "sim/params.h"

typedef struct {
    LinkSpeed speed;
    LinkWidth width;
    double length_m;
    CableKind cable;
    SimTime phy_delay;
    int64_t mtu;
    int64_t vls;
    int64_t buffer;
    bool extended_credits;
} LinkConfig;

extern const ParamGroup link_params;

/* Checks the keys against each other. On an error, `key` is the one at fault. */
bool link_config_check(const LinkConfig *config, const char **key, GError **error);

/* From one end's first bit out to the other's first bit in. */
SimTime link_delay(const LinkConfig *a, const LinkConfig *b);
