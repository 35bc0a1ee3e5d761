#include "tools/capture/trace_tracks.h"

#include "models/wire/sa.h"
#include "models/wire/smp.h"
#include "sim/halt.h"
#include "sim/units.h"
#include "tools/capture/trace_writer.h"
#include "tools/explain/port_index.h"

enum { GROUP_SUBNET = 1, GROUP_MESSAGES, FIRST_NODE_GROUP };
/* Viewers take rows for the threads of one machine, so no row shares its number with another, or
 * with a group. */
enum { ROW_EVENTS = 1000000, FIRST_PORT_ROW };
typedef enum { ROW_SENDS, ROW_WAITS, PORT_ROWS } PortRow;

enum { TEXT_BYTES = 128 }; /* for text that holds no name of the user's */

typedef struct {
    uint32_t fctbs[MAX_DATA_VLS];
    uint16_t counted_vls; /* have a counter of credits */
    bool is_named[PORT_ROWS];
} PortTracks;

struct Tracks {
    TraceWriter writer;
    const Scenario *scenario;
    CaptureFilter filter;
    PortTracks *ports;
    bool *node_is_named;
    GPtrArray *flow_names; /* quoted: for each job, that of its packets and that of its ACKs */
};

Tracks *tracks_open(const Scenario *scenario, CaptureFilter filter, FILE *stream)
{
    Tracks *tracks = g_new(Tracks, 1);
    *tracks = (Tracks){
        .writer = trace_writer_open(stream, filter.config->trace_events),
        .scenario = scenario,
        .filter = filter,
        .ports = g_new0(PortTracks, port_index_count(filter.fabric->network)),
        .node_is_named = g_new0(bool, scenario->topology->node_count),
        .flow_names = g_ptr_array_new_with_free_func(g_free),
    };
    for (unsigned i = 0; i < filter.workload->job_count; i++) {
        const char *name = filter.workload->jobs[i].traffic->name;
        g_autofree char *of_acks = g_strconcat(name, " ACK", NULL);
        g_ptr_array_add(tracks->flow_names, trace_quote(name));
        g_ptr_array_add(tracks->flow_names, trace_quote(of_acks));
    }
    trace_name_group(&tracks->writer, GROUP_SUBNET, "Subnet");
    trace_name_row(&tracks->writer, (Track){GROUP_SUBNET, ROW_EVENTS}, "events");
    trace_name_group(&tracks->writer, GROUP_MESSAGES, "Messages");
    return tracks;
}

bool tracks_are_full(const Tracks *tracks)
{
    return tracks->writer.cut_at != SIM_NEVER;
}

static size_t index_of(const Tracks *tracks, PortRef port)
{
    return port_index(tracks->filter.fabric->network, fabric_port(tracks->filter.fabric, port));
}

static uint32_t node_group(Tracks *tracks, uint32_t node)
{
    if (!tracks->node_is_named[node])
        trace_name_group(&tracks->writer, FIRST_NODE_GROUP + node,
                         node_name(tracks->scenario->names, node));
    tracks->node_is_named[node] = true;
    return FIRST_NODE_GROUP + node;
}

static Track port_track(Tracks *tracks, PortRef port, PortRow row)
{
    size_t index = index_of(tracks, port);
    Track track = {node_group(tracks, port.node), FIRST_PORT_ROW + PORT_ROWS * index + row};
    if (!tracks->ports[index].is_named[row]) {
        g_autofree char *peer = port_name(tracks->scenario->names,
                                          topology_port(tracks->scenario->topology, port)->peer);
        g_autofree char *name = row == ROW_SENDS ? g_strdup_printf("port %u to %s", port.port, peer)
                                                 : g_strdup_printf("port %u waits", port.port);
        trace_name_row(&tracks->writer, track, name);
        tracks->ports[index].is_named[row] = true;
    }
    return track;
}

static const char *flow_name(const Tracks *tracks, const Endpoint *endpoint, bool of_ack)
{
    return tracks->flow_names->pdata[2 * job_of(tracks->filter.workload, endpoint) + of_ack];
}

static void draw_credits(Tracks *tracks, const TraceRecord *record)
{
    PortRef ref = record->stamp.port;
    PortTracks *port = &tracks->ports[index_of(tracks, ref)];
    if (record->stamp.kind == RECORD_CREDITS_SPENT || record->credits.resets)
        port->fctbs[record->vl] = record->credits.fctbs;
    port->counted_vls |= record->credits.shows << record->vl;
    if (!(port->counted_vls >> record->vl & 1))
        return;
    char name[TEXT_BYTES];
    g_snprintf(name, sizeof name, "\"port %u VL%u\"", ref.port, record->vl);
    trace_counter(&tracks->writer, node_group(tracks, ref.node), name, record->stamp.time,
                  "credits",
                  (record->credits.fccl - port->fctbs[record->vl]) & record->credits.mask);
}

static void draw_wait(Tracks *tracks, const TraceRecord *record)
{
    g_autoptr(GString) arguments = g_string_new("\"vls\":[");
    for (unsigned vls = record->waiting_vls; vls; vls &= vls - 1)
        g_string_append_printf(arguments, "%d%c", __builtin_ctz(vls), vls & (vls - 1) ? ',' : ']');
    trace_slice(&tracks->writer, port_track(tracks, record->stamp.port, ROW_WAITS),
                "\"no credits\"", record->from, record->to, arguments->str);
}

static void draw_sending(Tracks *tracks, const TraceRecord *record, const char *name,
                         const char *arguments)
{
    trace_slice(&tracks->writer, port_track(tracks, record->stamp.port, ROW_SENDS), name,
                record->from, record->to, arguments);
}

static void draw_link_packet(Tracks *tracks, const TraceRecord *record)
{
    char arguments[TEXT_BYTES];
    g_snprintf(arguments, sizeof arguments, "\"vl\":%u,\"fctbs\":%u,\"fccl\":%u", record->vl,
               record->credits.fctbs, record->credits.fccl);
    draw_sending(tracks, record, "\"flow control\"", arguments);
}

static void name_mad(const TraceRecord *record, char name[TEXT_BYTES])
{
    static const char *const methods[UINT8_MAX + 1] = {
        [METHOD_GET] = "Get",
        [METHOD_SET] = "Set",
        [METHOD_TRAP] = "Trap",
        [METHOD_TRAP_REPRESS] = "TrapRepress",
        [METHOD_GET_RESPONSE] = "GetResp",
    };
    static const char *const attributes[] = {
        [ATTRIBUTE_NOTICE] = "Notice",
        [ATTRIBUTE_NODE_DESCRIPTION] = "NodeDescription",
        [ATTRIBUTE_NODE_INFO] = "NodeInfo",
        [ATTRIBUTE_SWITCH_INFO] = "SwitchInfo",
        [ATTRIBUTE_PORT_INFO] = "PortInfo",
        [ATTRIBUTE_SL_TO_VL] = "SLtoVLMappingTable",
        [ATTRIBUTE_VL_ARBITRATION] = "VLArbitrationTable",
        [ATTRIBUTE_LFT] = "LinearForwardingTable",
        [ATTRIBUTE_SM_INFO] = "SMInfo",
        [SA_PATH_RECORD] = "PathRecord",
    };
    unsigned method = record->packet.method, attribute = record->packet.attribute;
    if (methods[method] && attribute < G_N_ELEMENTS(attributes) && attributes[attribute])
        g_snprintf(name, TEXT_BYTES, "\"%s(%s)\"", methods[method], attributes[attribute]);
    else
        g_snprintf(name, TEXT_BYTES, "\"MAD 0x%02x(0x%04x)\"", method, attribute);
}

static void draw_packet(Tracks *tracks, const TraceRecord *record)
{
    char mad_name[TEXT_BYTES], arguments[TEXT_BYTES];
    const Endpoint *sender = record->packet.sender;
    if (!sender)
        name_mad(record, mad_name);
    g_snprintf(arguments, sizeof arguments, "\"opcode\":\"%s\",\"vl\":%u,\"psn\":%u,\"bytes\":%u",
               opcodes[record->packet.opcode].name, record->vl, record->packet.psn,
               record->packet.length);
    draw_sending(
        tracks, record,
        sender ? flow_name(tracks, sender,
                           record->packet.opcode == RC_ACKNOWLEDGE || record->packet.opcode == CNP)
               : mad_name,
        arguments);
}

static void draw_message(Tracks *tracks, const TraceRecord *record)
{
    const Names *names = tracks->scenario->names;
    g_autofree char *from =
        trace_quote(node_name(names, other_end(record->receiver)->qp.port->node));
    g_autofree char *to = trace_quote(node_name(names, record->stamp.port.node));
    g_autofree char *arguments =
        g_strdup_printf("\"from\":%s,\"to\":%s,\"bytes\":%u", from, to, record->bytes);
    trace_span(&tracks->writer, GROUP_MESSAGES, flow_name(tracks, record->receiver, false),
               record->from, record->to, arguments);
}

void tracks_draw(void *tracks, void *record)
{
    static void (*const draw[])(Tracks *, const TraceRecord *) = {
        [RECORD_CREDITS_ARRIVED] = draw_credits, [RECORD_WAIT] = draw_wait,
        [RECORD_CREDITS_SPENT] = draw_credits,   [RECORD_LINK_PACKET] = draw_link_packet,
        [RECORD_PACKET] = draw_packet,           [RECORD_MESSAGE] = draw_message,
    };
    if (!tracks_are_full(tracks))
        draw[((Stamp *)record)->kind](tracks, record);
}

static bool is_in_window(const Tracks *tracks, SimTime time)
{
    return filter_opens(&tracks->filter) <= time && time < filter_closes(&tracks->filter);
}

static void draw_bring_up(Tracks *tracks)
{
    const Fabric *fabric = tracks->filter.fabric;
    if (is_in_window(tracks, fabric->manager_start) && fabric->time_zero)
        trace_span(&tracks->writer, GROUP_SUBNET, "\"bring-up\"", fabric->manager_start,
                   fabric->time_zero, "");
    if (is_in_window(tracks, fabric->time_zero))
        trace_instant(&tracks->writer, (Track){GROUP_SUBNET, ROW_EVENTS}, "\"time zero\"",
                      fabric->time_zero);
}

/* One sweep may answer several changes. */
static void draw_sweeps(Tracks *tracks)
{
    const GArray *changes = management_history(tracks->filter.fabric->management)->changes;
    SimTime drawn_to = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        const SubnetChange *change = &g_array_index(changes, SubnetChange, i);
        const SweepReport *sweep = &change->sweep;
        if (!change->is_swept || sweep->ended == drawn_to ||
            sweep->ended < filter_opens(&tracks->filter) ||
            sweep->noticed >= filter_closes(&tracks->filter))
            continue;
        g_autofree char *manager = trace_quote(node_name(tracks->scenario->names, change->manager));
        g_autofree char *arguments =
            g_strdup_printf("\"manager\":%s,\"mads\":%" G_GUINT64_FORMAT, manager, sweep->mads);
        trace_span(&tracks->writer, GROUP_SUBNET, "\"sweep\"", sweep->noticed, sweep->ended,
                   arguments);
        drawn_to = sweep->ended;
    }
}

static void draw_events(Tracks *tracks)
{
    const Fabric *fabric = tracks->filter.fabric;
    for (unsigned i = 0; i < tracks->scenario->events->len; i++) {
        const FabricEvent *event = &g_array_index(tracks->scenario->events, FabricEvent, i);
        SimTime time = fabric->time_zero + event->at;
        if (time > engine_now(fabric->network->engine) || !is_in_window(tracks, time))
            continue;
        const Names *names = tracks->scenario->names;
        bool is_of_manager = event->action == ACTION_STOP_SM || event->action == ACTION_START_SM;
        g_autofree char *port = is_of_manager ? g_strdup(node_name(names, event->port.node))
                                              : port_name(names, event->port);
        g_autofree char *text =
            g_strconcat(event_params.params[1 + event->action].name, " ", port, NULL);
        g_autofree char *name = trace_quote(text);
        trace_instant(&tracks->writer, (Track){GROUP_SUBNET, ROW_EVENTS}, name, time);
    }
}

static char *describe_cut(const Tracks *tracks)
{
    SimTime zero = tracks->filter.fabric->time_zero, cut_at = tracks->writer.cut_at;
    g_autofree char *time = cut_at < zero ? NULL : format_time(cut_at - zero);
    return g_strdup_printf("the trace stops %s%s, with %" G_GINT64_FORMAT " events; narrow it with "
                           "the keys of 'capture', or raise capture.trace_events",
                           time ? "at " : "during bring-up", time ? time : "",
                           tracks->filter.config->trace_events);
}

void tracks_close(Tracks *tracks, GPtrArray *warnings)
{
    if (tracks_are_full(tracks))
        g_ptr_array_add(warnings, describe_cut(tracks));
    tracks->writer.room = INT64_MAX; /* these are few, and say what the rest is about */
    draw_bring_up(tracks);
    draw_sweeps(tracks);
    draw_events(tracks);
    const Engine *engine = tracks->filter.fabric->network->engine;
    if (engine_is_halted(engine))
        trace_instant(&tracks->writer, (Track){GROUP_SUBNET, ROW_EVENTS}, "\"interrupted\"",
                      engine_now(engine));
    trace_writer_close(&tracks->writer);
    g_ptr_array_unref(tracks->flow_names);
    g_free(tracks->node_is_named);
    g_free(tracks->ports);
    g_free(tracks);
}
