#include "tools/run/cluster.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/interruption.h"

/* Half of what mpirun leaves between SIGTERM and SIGKILL. */
enum { LONGEST_SILENCE_US = 500 * 1000 };

typedef struct {
    Ranks ranks;
    MPI_Request *sends;
} Cluster;

/* mpirun also sends SIGTERM when a rank has died. The first rank must not wait for that one until
 * it is killed, with its drafts still there. */
static void await_message(const Ranks *ranks, int from, MPI_Message *message, MPI_Status *status)
{
    gint64 since_us = 0;
    for (int has_come = 0; !has_come;) {
        MPI_Improbe(from, 0, MPI_COMM_WORLD, &has_come, message, status);
        if (has_come || ranks->own > 0 || !interruption_signal())
            continue;
        if (!since_us)
            since_us = g_get_monotonic_time();
        else if (g_get_monotonic_time() - since_us > LONGEST_SILENCE_US)
            interruption_resume();
    }
}

static void exchange(Ranks *ranks, const Mailbox *out, Mailbox *in)
{
    Cluster *cluster = (Cluster *)ranks;
    for (unsigned rank = 0; rank < ranks->count; rank++) {
        if (out[rank].used > INT_MAX) {
            fprintf(stderr, "ibfab: rank %u has more than 2 GiB to send at once; use more ranks\n",
                    ranks->own);
            MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        }
        MPI_Isend(out[rank].bytes, (int)out[rank].used, MPI_BYTE,
                  rank == ranks->own ? MPI_PROC_NULL : (int)rank, 0, MPI_COMM_WORLD,
                  &cluster->sends[rank]);
    }
    for (unsigned step = 1; step < ranks->count; step++) {
        unsigned rank = (ranks->own + step) % ranks->count;
        MPI_Message message;
        MPI_Status status;
        int size;
        await_message(ranks, (int)rank, &message, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        in[rank].used = 0;
        MPI_Mrecv(size ? mailbox_extend(&in[rank], size) : NULL, size, MPI_BYTE, &message,
                  MPI_STATUS_IGNORE);
    }
    MPI_Waitall((int)ranks->count, cluster->sends, MPI_STATUSES_IGNORE);
}

Ranks *cluster_join(void)
{
    if (!cluster_is_launched())
        return NULL;
    int count, own;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    if (count == 1) {
        MPI_Finalize();
        return NULL;
    }
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){{count, own, exchange}, g_new(MPI_Request, count)};
    return &cluster->ranks;
}

void cluster_leave(Ranks *ranks)
{
    if (!ranks)
        return;
    MPI_Finalize();
    g_free(((Cluster *)ranks)->sends);
    g_free(ranks);
}
