/* Stands between the queue pairs of each pattern and its flows, and checks every delivery and
 * completion as it happens. A pattern numbers an endpoint's messages from 1, in their tags. */
#pragma once

#include "tests/soak/trial.h"

/* For a simulation that has not run yet. One may be open at a time. */
Receipts *receipts_new(const Trial *trial);
/* After the run: holds what each queue pair has counted, and its speed, to what was seen. */
void receipts_close(const Receipts *receipts);
void receipts_free(Receipts *receipts);
