#include "tools/capture/sorter.h"

static int compare_stamps(const void *a, const void *b)
{
    const Stamp *left = a, *right = b;
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    if (left->port.node != right->port.node)
        return left->port.node < right->port.node ? -1 : 1;
    return left->port.port != right->port.port ? left->port.port - right->port.port
                                               : left->kind - right->kind;
}

bool sorter_release(Sorter *sorter, SimTime now)
{
    GArray *pending = sorter->pending;
    size_t size = g_array_get_element_size(pending);
    g_array_sort(pending, compare_stamps);
    unsigned done = 0;
    for (; done < pending->len && ((Stamp *)(pending->data + done * size))->time < now; done++)
        sorter->emit(sorter->context, pending->data + done * size);
    if (done)
        g_array_remove_range(pending, 0, done);
    return done;
}
