#include "tools/report/meter.h"

static void see_packet(Tap *tap, const Shard *shard G_GNUC_UNUSED, const Port *port, SimTime time,
                       const Packet *packet)
{
    Meter *meter = (Meter *)tap;
    meter->used_vls |= 1U << packet->vl;
    meter->last_vl = packet->vl;
    meter->last_start = time;
    meter->last_end = port->free_at;
    meter->busy[packet->vl] += port->free_at - time;
    if (packet->vl != MANAGEMENT_VL)
        meter->data_arrives = port->free_at + port->delay;
}

void meter_attach(Meter *meter, Port *port)
{
    *meter = (Meter){.tap = {.packet = see_packet}, .port = port};
    port_add_tap(port, &meter->tap);
}

SimTime meter_busy_time(const Meter *meter, unsigned vl, SimTime now)
{
    if (vl != meter->last_vl || now >= meter->last_end)
        return meter->busy[vl];
    return meter->busy[vl] - (meter->last_end - MAX(now, meter->last_start));
}
