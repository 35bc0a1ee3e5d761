#include "models/mgmt/performance.h"

#include "models/link/damage.h"

enum {
    CAP_ALL_PORTS = 1 << 8,
    CAP_WIDE_DATA_AND_PACKETS = 1 << 10, /* but not split into unicast and multicast */
    CAP_XMIT_WAIT = 1 << 12,
    SELECT2_SHIFT = 16,
};

/* What is counted, beside the ErrorCounters. */
enum {
    XMIT_WORDS = ERROR_COUNTERS,
    RCV_WORDS,
    XMIT_PACKETS,
    RCV_PACKETS,
    XMIT_WAIT,
    NEVER_HAPPENS
};

static const struct {
    Field field;
    uint8_t source;
    uint8_t reset_bit; /* in CounterSelect, and then CounterSelect2 */
} counters[] = {
    {COUNTERS_SYMBOL_ERRORS, SYMBOL_ERRORS, 0},
    {COUNTERS_RECOVERIES, LINK_ERROR_RECOVERIES, 1},
    {COUNTERS_LINK_DOWNED, LINK_DOWNED, 2},
    {COUNTERS_RCV_ERRORS, RCV_ERRORS, 3},
    {COUNTERS_REMOTE_PHYSICAL_ERRORS, RCV_REMOTE_PHYSICAL_ERRORS, 4},
    {COUNTERS_RELAY_ERRORS, RCV_SWITCH_RELAY_ERRORS, 5},
    {COUNTERS_XMIT_DISCARDS, XMIT_DISCARDS, 6},
    {COUNTERS_XMIT_CONSTRAINT_ERRORS, XMIT_CONSTRAINT_ERRORS, 7},
    {COUNTERS_RCV_CONSTRAINT_ERRORS, RCV_CONSTRAINT_ERRORS, 8},
    {COUNTERS_INTEGRITY_ERRORS, LOCAL_LINK_INTEGRITY_ERRORS, 9},
    {COUNTERS_OVERRUN_ERRORS, NEVER_HAPPENS, 10},
    {COUNTERS_VL15_DROPPED, VL15_DROPPED, 11},
    {COUNTERS_XMIT_DATA, XMIT_WORDS, 12},
    {COUNTERS_RCV_DATA, RCV_WORDS, 13},
    {COUNTERS_XMIT_PACKETS, XMIT_PACKETS, 14},
    {COUNTERS_RCV_PACKETS, RCV_PACKETS, 15},
    {COUNTERS_XMIT_WAIT, XMIT_WAIT, SELECT2_SHIFT},
    {WIDE_COUNTERS_XMIT_DATA, XMIT_WORDS, 0},
    {WIDE_COUNTERS_RCV_DATA, RCV_WORDS, 1},
    {WIDE_COUNTERS_XMIT_PACKETS, XMIT_PACKETS, 2},
    {WIDE_COUNTERS_RCV_PACKETS, RCV_PACKETS, 3},
};

/* A counter shows `value` plus what the port has counted beyond `count`. */
struct CounterBase {
    uint64_t count, value;
};

static uint64_t true_count(const Agent *agent, unsigned number, size_t row)
{
    const Port *port = node_port(agent->node, number);
    SimTime now = agent->node->shard->now;
    switch (counters[row].source) {
    case XMIT_WORDS:
        return port->xmit_words;
    case RCV_WORDS:
        return port->rcv_words;
    case XMIT_PACKETS:
        return port->xmit_packets;
    case RCV_PACKETS:
        return port->rcv_packets;
    case XMIT_WAIT:
        return MAX(port_wait_time(port, now), 0) / XMIT_WAIT_TICK;
    case NEVER_HAPPENS:
        return 0;
    default:
        return port_error_count(port, counters[row].source, now);
    }
}

static uint64_t most_of(size_t row)
{
    return UINT64_MAX >> (64 - field_bits[counters[row].field].width);
}

static uint64_t add_up_to(uint64_t most, uint64_t sum, uint64_t more)
{
    return sum + MIN(more, most - sum);
}

static uint64_t shown_count(const Agent *agent, unsigned port, size_t row)
{
    const CounterBase *bases = agent->ports[port].counter_bases;
    CounterBase base = bases ? bases[row] : (CounterBase){0};
    uint64_t count = true_count(agent, port, row);
    return add_up_to(most_of(row), base.value, count - MIN(base.count, count));
}

static void restart_from(Agent *agent, unsigned port, size_t row, uint64_t value)
{
    CounterBase **bases = &agent->ports[port].counter_bases;
    if (!*bases)
        *bases = g_new0(CounterBase, G_N_ELEMENTS(counters));
    (*bases)[row] = (CounterBase){true_count(agent, port, row), value};
}

static size_t row_of(Field field)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(counters) && counters[row].field != field)
        row++;
    return row;
}

bool performance_has_counter(Field field)
{
    return row_of(field) < G_N_ELEMENTS(counters);
}

void performance_set_counter(Agent *agent, unsigned port, Field counter, uint64_t value)
{
    size_t row = row_of(counter);
    if (row < G_N_ELEMENTS(counters))
        restart_from(agent, port, row, MIN(value, most_of(row)));
}

/* The two attributes begin alike. To an adapter, port 0 is the one at which the MAD came in. */
static MadStatus serve_counters(Agent *agent, unsigned input, Layout layout, uint8_t *mad)
{
    uint8_t *data = mad + PERFORMANCE_DATA;
    unsigned selected = field_get(data, COUNTERS_PORT), select = field_get(data, COUNTERS_SELECT);
    unsigned select2 = layout == LAYOUT_COUNTERS ? field_get(data, COUNTERS_SELECT2) : 0;
    unsigned resets =
        field_get(mad, SMP_METHOD) == METHOD_SET ? select2 << SELECT2_SHIFT | select : 0;
    unsigned first = selected ? selected : agent_addressed_port(agent, input), last = first;
    if (selected == PERFORMANCE_ALL_PORTS) {
        first = 1;
        last = agent->node->port_count;
    }
    if (last > agent->node->port_count)
        return MAD_BAD_VALUE;
    memset(data, 0, MAD_BYTES - PERFORMANCE_DATA);
    field_set(data, COUNTERS_PORT, selected);
    field_set(data, COUNTERS_SELECT, select);
    field_set(data, COUNTERS_SELECT2, select2);
    for (size_t row = 0; row < G_N_ELEMENTS(counters); row++) {
        if (field_layout(counters[row].field) != layout)
            continue;
        uint64_t sum = 0;
        for (unsigned port = first; port <= last; port++) {
            if (resets >> counters[row].reset_bit & 1)
                restart_from(agent, port, row, 0);
            sum = add_up_to(most_of(row), sum, shown_count(agent, port, row));
        }
        field_set(data, counters[row].field, sum);
    }
    return MAD_OK;
}

static MadStatus serve_class_port_info(uint8_t *mad)
{
    if (field_get(mad, SMP_METHOD) != METHOD_GET)
        return MAD_BAD_ATTRIBUTE;
    uint8_t *data = memset(mad + PERFORMANCE_DATA, 0, MAD_BYTES - PERFORMANCE_DATA);
    field_set(data, CLASS_PORT_INFO_BASE_VERSION, MAD_VERSION);
    field_set(data, CLASS_PORT_INFO_CLASS_VERSION, MAD_VERSION);
    field_set(data, CLASS_PORT_INFO_CAPABILITIES,
              CAP_ALL_PORTS | CAP_WIDE_DATA_AND_PACKETS | CAP_XMIT_WAIT);
    field_set(data, CLASS_PORT_INFO_RESPONSE_TIME, SUBNET_TIMEOUT);
    return MAD_OK;
}

MadStatus performance_serve(Agent *agent, unsigned input, uint8_t mad[MAD_BYTES])
{
    if (field_get(mad, SMP_BASE_VERSION) != MAD_VERSION ||
        field_get(mad, SMP_CLASS_VERSION) != MAD_VERSION)
        return MAD_BAD_VERSION;
    switch (field_get(mad, SMP_ATTRIBUTE)) {
    case ATTRIBUTE_CLASS_PORT_INFO:
        return serve_class_port_info(mad);
    case PERFORMANCE_COUNTERS:
        return serve_counters(agent, input, LAYOUT_COUNTERS, mad);
    case PERFORMANCE_WIDE_COUNTERS:
        return serve_counters(agent, input, LAYOUT_WIDE_COUNTERS, mad);
    default:
        return MAD_BAD_ATTRIBUTE;
    }
}
