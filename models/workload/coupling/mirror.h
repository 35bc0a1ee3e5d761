/* What a coupling link's report reads of a system that another rank runs; see sim/mirror.h. */
#pragma once

#include "models/workload/kind.h"

void coupling_mirror(Mirror *mirror, const Program *program);
