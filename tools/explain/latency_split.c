#include "tools/explain/latency_split.h"

const char *const latency_part_names[PART_COUNT] = {
    "host", "serialisation", "flight", "switching", "arbitration", "credits",
};

void split_sum_clear(SplitSum *sum)
{
    g_clear_pointer(&sum->waits, g_hash_table_unref);
}

static void add_wait(SplitSum *sum, Wait wait)
{
    if (!sum->waits)
        sum->waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    TimeSum *time = g_hash_table_lookup(sum->waits, wait.port);
    if (!time)
        g_hash_table_insert(sum->waits, (Port *)wait.port, time = g_new0(TimeSum, 1));
    *time += wait.time;
}

/* Ports lie in memory in the topology's order, which settles ties. */
static bool is_slower(const MessageSplit *message, const MessageSplit *other)
{
    if (message->split.total != other->split.total)
        return message->split.total > other->split.total;
    return message->posted != other->posted ? message->posted < other->posted
                                            : message->receiver->qp.port < other->receiver->qp.port;
}

void split_sum_add(SplitSum *sum, MessageSplit message, const GArray *waits)
{
    for (unsigned i = 0; i < waits->len; i++) {
        Wait wait = g_array_index(waits, Wait, i);
        add_wait(sum, wait);
        if (wait.time > message.split.port_wait) {
            message.split.port = wait.port;
            message.split.port_wait = wait.time;
        }
    }
    for (LatencyPart part = 0; part < PART_COUNT; part++)
        sum->parts[part] += message.split.parts[part];
    sum->total += message.split.total;
    if (sum->messages++ == 0 || is_slower(&message, &sum->slowest))
        sum->slowest = message;
}

static SimTime mean_of(const SplitSum *sum, TimeSum time)
{
    return sum->messages ? (SimTime)((time + sum->messages / 2) / sum->messages) : 0;
}

static void find_longest_wait(const SplitSum *sum, Split *mean)
{
    TimeSum longest = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sum->waits);
    for (void *port, *value; g_hash_table_iter_next(&iterator, &port, &value);) {
        TimeSum time = *(TimeSum *)value;
        if (time > longest || (time == longest && (Port *)port < mean->port)) {
            longest = time;
            mean->port = port;
        }
    }
    mean->port_wait = mean_of(sum, longest);
}

Split split_sum_mean(const SplitSum *sum)
{
    Split mean = {.total = mean_of(sum, sum->total)};
    TimeSum so_far = 0;
    for (LatencyPart part = 0; part < PART_COUNT; part++) {
        mean.parts[part] = mean_of(sum, so_far + sum->parts[part]) - mean_of(sum, so_far);
        so_far += sum->parts[part];
    }
    if (sum->waits)
        find_longest_wait(sum, &mean);
    return mean;
}
