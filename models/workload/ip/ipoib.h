/* `ipoib`: ping, or TCP streams as iperf sends them, from one or more clients to a server. */
#pragma once

#include "models/workload/kind.h"

extern const WorkloadKind ipoib_kind;
