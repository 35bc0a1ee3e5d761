/* The small fabrics that fuzz targets work on, and a bound on the work that an input may ask of
 * them: to run for long is no fault. */
#pragma once

#include <signal.h>

#include "tools/serve/server.h"

enum { LIVE_FABRICS = 4 };

/* One of the fabrics in trial.c, brought up. Each has the hosts h0 to h2 and the switch sw0. */
Live *open_live_fabric(unsigned choice, LiveOptions options);
PortRef port_named(const Live *live, const char *name);
/* At a socket whose name is this process's own. */
Server *open_server(Live *live);
/* Sets the flag, and asks for a control step, once the engine has done its share of work. */
void limit_work(Live *live, volatile sig_atomic_t *is_spent);
/* Returns early once the flag is set. */
void let_time_pass(Live *live, SimTime span, volatile sig_atomic_t *is_spent);

/* Does what `ibfab run` does, as far as the fabric's size allows, for a few microseconds. */
void try_scenario(const char *path, const char *const *assignments);
