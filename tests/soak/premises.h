/* What a scenario allows to go wrong. It is read from the scenario alone, never from the run or
 * from how the scenario was drawn, so that any file can be checked. */
#pragma once

#include "tools/scenario/scenario.h"

typedef enum {
    NOISE = 1 << 0,
    CUTS = 1 << 1, /* links that go down or start so */
    LOST_MANAGERS = 1 << 2,
    LOSSY_LINKS = 1 << 3,
    LIFETIMES = 1 << 4,
    PARTITIONS = 1 << 5,
    GROUP_GAPS = 1 << 6, /* members come and go, or a link is below a group's MTU or rate */
    MIGRATION = 1 << 7,
    WRONG_QKEYS = 1 << 8,
    UNPLACEABLE = 1 << 9, /* UC or UD messages that their receiver may have no place for */
    UNSERVED_VLS = 1 << 10,
    CREDIT_LOOPS = 1 << 11,
    MANY_SMPS = 1 << 12, /* the managers together may have more out than a VL15 buffer holds */

    UPSETS = NOISE | CUTS | LOST_MANAGERS,
    /* What loses packets between their source and their destination's port */
    LOSSES = UPSETS | LOSSY_LINKS | LIFETIMES | PARTITIONS | GROUP_GAPS,
    HOLD_UPS = UNSERVED_VLS | CREDIT_LOOPS,
} Hazard;

typedef struct {
    unsigned hazards;
    uint8_t *of_cable;  /* NOISE and CUTS */
    SimTime settled_at; /* after time zero; SIM_NEVER if some noise goes on */
} Premises;

Premises premises_of(const Scenario *scenario);
void premises_clear(Premises *premises);

/* Whether the entry has a key that its receivers may refuse its messages for. */
bool traffic_may_be_refused(const Traffic *traffic);
