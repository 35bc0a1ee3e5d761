/* The commands in the manual that `make test` does not run as they are typed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FATE_AS_TYPED,
    FATE_STAND_IN, /* `other` runs in its place */
    FATE_IN_CI,    /* .ci/run has it, as the line `other` */
    FATE_DRY_RUN,  /* make only says what it would do, which shows that the target exists */
    FATE_NOT_RUN,
} Fate;

typedef struct {
    const char *pattern; /* a glob over the command, without its comment */
    Fate fate;
    bool needs_second_pass; /* SECOND_PASS must be set, and IBFAB be an optimised build with MPI */
    const char *reason, *other;
} Exception;

extern const Exception exceptions[];
extern const size_t exception_count;

/* NULL for a command that always runs as it is. */
const Exception *exception_for(const char *command);
