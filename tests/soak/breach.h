/* The promises that a soak holds every run to. A breach names its promise on standard error and
 * ends the process, as a failed assertion of the model's own would. */
#pragma once

#include <glib.h>

typedef enum {
    RUNS,
    LINK_TIME,
    LINK_AGREEMENT,
    CREDITS_COVER,
    CREDITS_HONEST,
    CREDITS_RETURN,
    PACKETS_CONSERVED,
    ORDER_KEPT,
    POOLS_EMPTY,
    COUNTERS_TRUE,
    LOSS_HAS_CAUSE,
    EXACTLY_ONCE,
    AT_MOST_ONCE,
    ALL_DELIVERED,
    FAILURE_HAS_CAUSE,
    SPEED_LIMIT,
    END_HAS_CAUSE,
    DEADLOCK_TRUE,
    ONE_MASTER,
    TABLES_REACH,
    SAME_ON_ANY_SPLIT,
    INVARIANT_COUNT
} Invariant;

G_NORETURN void breach(Invariant invariant, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The rest of the arguments say what was seen, and are evaluated only on a breach. */
#define require(invariant, condition, ...) ((condition) ? (void)0 : breach(invariant, __VA_ARGS__))
