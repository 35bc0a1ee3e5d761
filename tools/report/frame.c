#include "tools/report/frame.h"

#include "models/link/damage.h"
#include "models/workload/tally.h"

unsigned subject_vls(const Subjects *subjects, uint32_t port)
{
    const Meter *meter = &subjects->meters[port];
    return meter->used_vls | meter->port->waiting_vls | subjects->meters[port ^ 1].used_vls;
}

static PortSample sample_port(const Port *port, SimTime now)
{
    /* This runs for every port of every frame, and only noise needs working out. */
    const PortCold *cold = port->cold;
    uint64_t errors =
        cold->noise ? port_error_count(port, SYMBOL_ERRORS, now) - cold->errors[SYMBOL_ERRORS] : 0;
    for (ErrorCounter counter = 0; counter < ERROR_COUNTERS; counter++)
        errors += cold->errors[counter];
    return (PortSample){(float)port_wait_time(port, now), MIN(errors, INT32_MAX),
                        port->offline || port->state != PORT_ACTIVE};
}

static LaneSample sample_lane(const Meter *meter, const Port *peer, unsigned vl, SimTime now)
{
    LaneSample sample = {.busy = (float)meter_busy_time(meter, vl, now)};
    if (port_data_vls(meter->port) >> vl & 1) {
        const Credits *credits = &meter->port->lanes[vl].credits;
        uint32_t whole = peer->lanes[vl].credits.capacity;
        sample.buffered = credits->capacity - credits->free_blocks;
        sample.lent = whole - MIN(credits_available(credits), whole);
    }
    return sample;
}

static void sample_ports(Frame *frame, const Subjects *subjects, SimTime now)
{
    frame->ports = g_new(PortSample, subjects->port_count);
    for (uint32_t i = 0; i < subjects->port_count; i++) {
        const Meter *meter = &subjects->meters[i];
        frame->ports[i] = sample_port(meter->port, now);
        for (unsigned vls = subject_vls(subjects, i); vls; vls &= vls - 1) {
            unsigned vl = __builtin_ctz(vls);
            if (!frame->lanes[vl])
                frame->lanes[vl] = g_new0(LaneSample, subjects->port_count);
            frame->lanes[vl][i] = sample_lane(meter, subjects->meters[i ^ 1].port, vl, now);
        }
    }
}

static void sample_flows(Frame *frame, const Subjects *subjects)
{
    const Workload *workload = subjects->simulation->workload;
    frame->job_bytes = g_new(uint64_t, workload->job_count);
    for (unsigned i = 0; i < workload->job_count; i++)
        frame->job_bytes[i] = job_tally(&workload->jobs[i], false).bytes;
    frame->flow_bytes = g_new(uint64_t, subjects->flows->len);
    for (unsigned i = 0; i < subjects->flows->len; i++)
        frame->flow_bytes[i] = flow_tally(subjects->flows->pdata[i], false).bytes;
}

Frame *frame_take(const Subjects *subjects, SimTime now)
{
    Frame *frame = g_rc_box_new0(Frame);
    frame->time = now - subjects->simulation->fabric->time_zero;
    sample_ports(frame, subjects, now);
    sample_flows(frame, subjects);
    return frame;
}

static void frame_clear(void *data)
{
    Frame *frame = data;
    g_free(frame->ports);
    for (unsigned vl = 0; vl < ALL_VLS; vl++)
        g_free(frame->lanes[vl]);
    g_free(frame->job_bytes);
    g_free(frame->flow_bytes);
}

void frame_release(void *frame)
{
    g_rc_box_release_full(frame, frame_clear);
}
