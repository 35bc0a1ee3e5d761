/* What the report of NFS reads of clients that another rank runs; see sim/mirror.h. */
#pragma once

#include "models/workload/kind.h"

void nfs_mirror(Mirror *mirror, const Program *program);
