#include "tests/soak/breach.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const promises[INVARIANT_COUNT] = {
    [RUNS] = "a sound scenario runs",
    [LINK_TIME] = "a cable carries one packet at a time, at its rate",
    [LINK_AGREEMENT] = "the ends of a cable agree, and keep to what both support",
    [CREDITS_COVER] = "a packet starts only on credits that have arrived",
    [CREDITS_HONEST] = "a receiver offers no more than its buffer holds",
    [CREDITS_RETURN] = "every credit comes back",
    [PACKETS_CONSERVED] = "a packet that enters a switch leaves it once, or counts as dropped",
    [ORDER_KEPT] = "packets on a static route keep their order",
    [POOLS_EMPTY] = "the pools are empty at the end",
    [COUNTERS_TRUE] = "counters agree with the cable, and with its other end",
    [LOSS_HAS_CAUSE] = "nothing is dropped or counted as an error without a cause",
    [EXACTLY_ONCE] = "RC delivers and completes each message once, whole and in order",
    [AT_MOST_ONCE] = "UC and UD deliver whole messages, and none twice",
    [ALL_DELIVERED] = "a flow that is done has delivered what its keys ask for",
    [FAILURE_HAS_CAUSE] = "a flow fails only for a cause that the scenario gives",
    [SPEED_LIMIT] = "no flow is faster than light, its slowest link or its rate",
    [END_HAS_CAUSE] = "a run ends for a true and stated cause",
    [DEADLOCK_TRUE] = "a deadlock is a cycle of stuck lanes, where routes allow one",
    [ONE_MASTER] = "once managers have settled, each part of the fabric has one master",
    [TABLES_REACH] = "once managers have settled, the tables reach every port",
    [SAME_ON_ANY_SPLIT] = "neither shards nor observers change a byte",
};

void breach(Invariant invariant, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_printerr("broken: %s\n%s\n", promises[invariant], g_strdup_vprintf(format, arguments));
    va_end(arguments);
    _exit(EXIT_FAILURE);
}
