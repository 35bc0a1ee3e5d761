/* Stands in for cluster_mpi.c in a build without MPI. */
#include <stdio.h>

#include "tools/run/cluster.h"

Ranks *cluster_join(void)
{
    if (cluster_is_launched() && g_strcmp0(g_getenv("OMPI_COMM_WORLD_SIZE"), "1") != 0)
        fputs("ibfab: warning: this build has no MPI, so each rank runs the whole scenario; "
              "build with 'make MPI=1'\n",
              stderr);
    return NULL;
}

void cluster_leave(Ranks *ranks G_GNUC_UNUSED)
{
}
