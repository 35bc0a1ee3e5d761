#include "tests/support/run.h"

typedef struct {
    Tap tap;
    unsigned packets, flow_controls;
} Counter;

static void count_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port G_GNUC_UNUSED,
                         SimTime time G_GNUC_UNUSED, const Packet *packet)
{
    ((Counter *)tap)->packets += packet->vl != MANAGEMENT_VL;
}

static void count_flow_control(Tap *tap, const Shard *shard G_GNUC_UNUSED,
                               const Port *port G_GNUC_UNUSED, SimTime time G_GNUC_UNUSED,
                               FlowControl contents G_GNUC_UNUSED)
{
    ((Counter *)tap)->flow_controls++;
}

TEST(each_tap_of_a_port_sees_each_packet_once)
{
    g_auto(Run) run = run_prepare("topology: pair\n"
                                  "traffic: {from: h0, to: h1, transport: ud, op: send, size: 64, "
                                  "count: 5}",
                                  1);
    Counter plain = {.tap.packet = count_packet},
            full = {.tap = {count_packet, count_flow_control}};
    Port *port = fabric_port(run.simulation->fabric, (PortRef){0, 1});
    port_add_tap(port, &plain.tap);
    port_add_tap(port, &full.tap);
    port_add_tap(port, &plain.tap);
    run_to_end(&run, &(Observers){0});
    ck_assert_uint_eq(plain.packets, 5);
    ck_assert_uint_eq(full.packets, 5);
    ck_assert_uint_gt(full.flow_controls, 0);
}
