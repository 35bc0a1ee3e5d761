#include "models/node/prefetch.h"
#include "tests/support/test.h"

enum { PORTS = 3, PORT_SIZE = sizeof(Port) + sizeof(Lane), LID = 1 };

/* An SMP that runs between two stages moves the table if it makes it grow. */
TEST(a_stage_reads_the_forwarding_table_where_it_now_lies)
{
    char *ports = g_aligned_alloc0(PORTS + 1, PORT_SIZE, CACHE_LINE);
    uint8_t before[] = {[LID] = 2}, after[] = {[LID] = 3};
    Node node = {.ports = ports,
                 .port_size = PORT_SIZE,
                 .kind = NODE_SWITCH,
                 .port_count = PORTS,
                 .lft = before,
                 .lft_size = LID + 1};
    Event arrival = {port_event_key(0, EVENT_ARRIVAL, 1, LID), .pointer = &(Packet){.dlid = LID}};
    Lead lead = {.node = &node};

    fetch_own(arrival, &lead);
    node.lft = after;
    fetch_onward(arrival, &lead);

    ck_assert_ptr_eq(lead.port, node_port(&node, 3));
    g_aligned_free(ports);
}
