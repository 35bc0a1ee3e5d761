/* What a manager tells of each heavy sweep. */
#pragma once

#include <glib.h>

#include "sim/time.h"

/* What sets off a heavy sweep. */
typedef enum {
    TRIGGER_START,
    TRIGGER_TRAP,
    TRIGGER_OWN_PORT,
    TRIGGER_LIGHT_SWEEP,
    TRIGGER_RIVAL, /* a manager of higher rank has shown itself */
    TRIGGER_HANDOVER,
    TRIGGER_FAILOVER,
} SweepTrigger;

typedef enum {
    SWEEP_DONE,
    SWEEP_REFUSED,  /* no engine serves the fabric, or two nodes share a GUID */
    SWEEP_GIVEN_UP, /* after several attempts; the next comes after the sweep interval */
} SweepResult;

/* A heavy sweep, with the attempts that it took. */
typedef struct {
    SweepTrigger trigger;
    SweepResult result;
    SimTime noticed, last_attempt, ended;
    uint64_t mads, blocks;
    const char *engine;  /* if it is done */
    GPtrArray *refusals; /* if it is done: those of its Routes */
    char *error;         /* if it is not: a GRefString */
} SweepReport;

SweepReport sweep_report_copy(const SweepReport *report);
void sweep_report_clear(SweepReport *report);
