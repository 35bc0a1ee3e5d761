/* A run that mpirun has started on several ranks. Only a build with MPI=1 can take part in one. */
#pragma once

#include <stdbool.h>

#include "sim/ranks.h"

/* Open MPI's launcher sets the first, and Slurm's, with PMIx, the second. */
static inline bool cluster_is_launched(void)
{
    return g_getenv("OMPI_COMM_WORLD_SIZE") || g_getenv("PMIX_RANK");
}

/* Known without joining. */
static inline bool cluster_is_later_rank(void)
{
    return g_getenv("PMIX_RANK") && !g_str_equal(g_getenv("PMIX_RANK"), "0");
}

/* NULL unless this process is one of several ranks, and the build has MPI. */
Ranks *cluster_join(void);
void cluster_leave(Ranks *ranks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranks, cluster_leave)
