/* An analyser on every cable. It keeps its own books from what is sent, reads none of the model's
 * counters, and fails the test at the first packet that breaks a rule:
 *   - a packet starts only when its link is free and credits that have arrived cover it;
 *   - a receiver offers no more than its buffer, plus what has left that buffer;
 *   - a switch forwards each stream's packets once, in the order in which they came;
 *   - a stream's PSNs reach its destination without a gap, and on UD without a repeat.
 * The rules on order do not hold for adaptive packets. A cable without flow control must carry no
 * flow-control packet, and lifts the rules on credits for itself, and those on order for all. */
#pragma once

#include "tools/run/simulation.h"

/* What the destinations were sent. */
typedef struct {
    uint64_t packets, bytes, messages; /* in sequence */
    uint64_t repeats;
    uint64_t packet_hops;
} Deliveries;

typedef struct Audit Audit;

/* Taps a simulation that has not run yet. */
Audit *audit_new(const Simulation *simulation);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

Deliveries audit_deliveries(const Audit *audit);
/* For a fabric that has drained: no switch holds a packet, and every credit has come back. */
void audit_assert_settled(const Audit *audit);
