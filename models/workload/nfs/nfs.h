/* `nfs`: clients that read or write one large file each, or many small ones, on a server. */
#pragma once

#include "models/workload/kind.h"

extern const WorkloadKind nfs_kind;
