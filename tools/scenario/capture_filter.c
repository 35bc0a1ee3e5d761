#include "tools/scenario/capture_filter.h"

#define FIELD(name) offsetof(CaptureConfig, name)

static const Param params[] = {
    {"ports", PARAM_LIST, FIELD(ports),
     .help = "Record both directions at these ports. By default a capture has each packet once, at "
             "its source, and a trace has all ports."},
    {"vls", PARAM_LIST, FIELD(vls), .help = "Record only these VLs, from 0 to 15."},
    {"flows", PARAM_LIST, FIELD(flows),
     .help = "Record only the packets of these entries of `traffic`, with their ACKs."},
    {"start", PARAM_TIME, FIELD(start), .max = "1000h",
     .help = "Record from this time after the subnet is up. By default, from power-on."},
    {"duration", PARAM_TIME, FIELD(duration), .min = "1ps", .max = "1000h",
     .help = "Record for this long after `start`, or after the subnet is up."},
    {"management", PARAM_FLAG, FIELD(management), "true", .help = "Record management packets."},
    {"link_packets", PARAM_FLAG, FIELD(link_packets), "false",
     .help = "Record flow-control packets too."},
    {"snap_length", PARAM_SIZE, FIELD(snap_length), .min = "20",
     .help = "Keep only this many bytes of each packet in a capture, from the LRH on."},
    {"trace_events", PARAM_COUNT, FIELD(trace_events), "1000000", "1",
     .help = "A trace stops, with a warning, once it has this many events."},
};

const ParamGroup capture_params = {params, G_N_ELEMENTS(params)};

void capture_config_clear(CaptureConfig *config)
{
    params_clear(&capture_params, config);
    g_clear_pointer(&config->port_refs, g_array_unref);
    g_free(config->jobs);
}

static void tap_cable(const Fabric *fabric, uint32_t cable, Tap *tap)
{
    for (int end = 0; end < 2; end++)
        port_add_tap(fabric_port(fabric, fabric->topology->cables[cable].ends[end]), tap);
}

void filter_add_taps(const CaptureFilter *filter, Tap *tap)
{
    const Topology *topology = filter->fabric->topology;
    const GArray *ports = filter->config->port_refs;
    for (unsigned i = 0; i < ports->len; i++)
        tap_cable(filter->fabric, topology_port(topology, g_array_index(ports, PortRef, i))->cable,
                  tap);
    for (uint32_t cable = 0; ports->len == 0 && cable < topology->cable_count; cable++)
        tap_cable(filter->fabric, cable, tap);
}

void filter_remove_taps(const CaptureFilter *filter, const Tap *tap)
{
    const Topology *topology = filter->fabric->topology;
    for (uint32_t end = 0; end < 2 * topology->cable_count; end++) {
        PortCold *cold = fabric_port(filter->fabric, topology->cables[end / 2].ends[end % 2])->cold;
        cold->taps = g_slist_remove(cold->taps, tap);
    }
}

/* Time zero reads as 0 until it has come. */
static SimTime on_clock(const CaptureFilter *filter, SimTime time)
{
    SimTime zero = filter->fabric->time_zero;
    return zero && time != SIM_NEVER ? zero + time : SIM_NEVER;
}

SimTime filter_opens(const CaptureFilter *filter)
{
    return filter->config->opens < 0 ? 0 : on_clock(filter, filter->config->opens);
}

SimTime filter_closes(const CaptureFilter *filter)
{
    return on_clock(filter, filter->config->closes);
}

bool filter_takes(const CaptureFilter *filter, SimTime time, unsigned vl)
{
    return filter->config->vl_mask >> vl & 1 && filter_opens(filter) <= time &&
           time < filter_closes(filter);
}

bool filter_takes_flow(const CaptureFilter *filter, const Endpoint *endpoint)
{
    const bool *jobs = filter->config->jobs;
    return !jobs || (endpoint && jobs[job_of(filter->workload, endpoint)]);
}

bool filter_takes_packet(const CaptureFilter *filter, const Port *port, SimTime time,
                         const Packet *packet)
{
    const CaptureConfig *config = filter->config;
    return filter_takes(filter, time, packet->vl) &&
           (config->management || !(packet->flags & PACKET_MAD)) &&
           (!config->jobs || filter_takes_flow(filter, sender_of(filter->senders, port, packet)));
}

uint32_t capture_link(const Topology *topology, PortRef port)
{
    return topology_port(topology, port)->cable + 1;
}

unsigned capture_direction(const Topology *topology, PortRef port)
{
    return cable_end(topology, port) % 2;
}
