/* An analyser on every cable. It keeps its own books from what is sent, and finds a breach at the
 * first packet that breaks a rule of the link or of the switch behind it.
 *
 * It cannot see what a receiver makes of noise or of a cut, so it keeps no books of credits for a
 * cable that has either. Where switches may drop packets, it cannot tell when a buffer is freed. */
#pragma once

#include "tests/soak/trial.h"

/* Taps a simulation that has not run yet. */
Audit *audit_new(const Trial *trial);
/* After the run: holds the model's counters and totals to the books. */
void audit_close(const Audit *audit);
void audit_free(Audit *audit);

/* When a packet last finished leaving on that lane. */
SimTime audit_last_departure(const Audit *audit, LaneRef lane);
