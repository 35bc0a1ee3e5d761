#include "tools/wire/subject.h"

#include "models/wire/render.h"
#include "sim/error.h"
#include "tools/wire/pcap.h"

/* For the fields that no flag sets. */
enum { EXAMPLE_ADDRESS = 0x10000, EXAMPLE_KEY = 0x1234, EXAMPLE_SOURCE_QP = 3 };
#define EXAMPLE_GUID UINT64_C(0x0002C90300000000)

/* An opcode's name is the transport, this stem and, where there is a payload, the part. */
static const struct {
    const char *stem;
    bool has_payload;
} operations[] = {
    [WIRE_SEND] = {"SEND", true},
    [WIRE_WRITE] = {"WRITE", true},
    [WIRE_READ] = {"READ_REQUEST", false},
    [WIRE_READ_RESPONSE] = {"READ_RESPONSE", true},
    [WIRE_FETCH_ADD] = {"FETCH_ADD", false},
    [WIRE_CMP_SWAP] = {"COMPARE_SWAP", false},
    [WIRE_ACK] = {"ACKNOWLEDGE", false},
    [WIRE_NAK] = {"ACKNOWLEDGE", false},
};

static bool find_opcode(const WireOptions *options, uint8_t *opcode, GError **error)
{
    g_autoptr(GString) name = g_string_new(wire_transport_names[options->transport]);
    g_string_append_printf(name, "_%s", operations[options->op].stem);
    if (operations[options->op].has_payload)
        g_string_append_printf(name, "_%s%s", wire_part_names[options->part],
                               wire_option_given(options, "immediate") ? "_immediate" : "");
    g_string_ascii_up(name);
    for (unsigned code = 0; code < G_N_ELEMENTS(opcodes); code++)
        if (g_strcmp0(opcodes[code].name, name->str) == 0) {
            *opcode = code;
            return true;
        }
    return fail(error, "ibfab wire: InfiniBand has no %s packet", name->str);
}

/* A packet that more of its message follows carries exactly one MTU. */
static bool choose_size(const WireOptions *options, unsigned *size, GError **error)
{
    enum { MIN_MTU = 256 };
    bool full = options->part == WIRE_FIRST || options->part == WIRE_MIDDLE;
    *size = full && !wire_option_given(options, "size") ? MAX_MTU : options->size;
    if (!full || (*size >= MIN_MTU && (*size & (*size - 1)) == 0))
        return true;
    return fail(error,
                "ibfab wire: --size: a %s packet carries one MTU: 256, 512, 1024, 2048 or 4096",
                wire_part_names[options->part]);
}

static void set_extended_header(Packet *packet, const WireOptions *options, unsigned size)
{
    unsigned traits = opcodes[packet->opcode].traits;
    if (traits & HAS_DETH) {
        packet->deth.qkey = EXAMPLE_KEY;
        packet->deth.source_qp = EXAMPLE_SOURCE_QP;
    } else if (traits & HAS_AETH) {
        packet->aeth.syndrome = options->op == WIRE_NAK ? AETH_NAK_SEQUENCE : AETH_ACK_UNLIMITED;
        packet->aeth.msn = 1;
    } else {
        packet->reth.address = EXAMPLE_ADDRESS;
        packet->reth.key = EXAMPLE_KEY;
        packet->reth.length = traits & ENDS_MESSAGE ? size : 2 * size;
    }
}

static bool compose_packet(GByteArray *bytes, const WireOptions *options, GError **error)
{
    Packet packet = {
        .flags = options->grh ? PACKET_GRH : 0,
        .vl = options->vl,
        .sl = options->sl,
        .dlid = options->dlid,
        .slid = options->slid,
        .pkey = DEFAULT_PKEY,
        .dest_qp = options->qp,
        .psn = options->psn,
        .immediate = options->immediate,
    };
    unsigned size;
    if (!find_opcode(options, &packet.opcode, error) || !choose_size(options, &size, error))
        return false;
    if (packet.opcode < UC_SEND_FIRST && opcodes[packet.opcode].traits & ENDS_MESSAGE)
        packet.flags |= PACKET_ACK_REQUEST;
    set_extended_header(&packet, options, size);
    packet_set_payload(&packet, operations[options->op].has_payload ? size : 0);
    GlobalRoute route = {.source_guid = EXAMPLE_GUID + options->slid,
                         .destination_guid = EXAMPLE_GUID + options->dlid};
    uint8_t rendered[MAX_PACKET_BYTES];
    g_byte_array_append(bytes, rendered, packet_render(&packet, &route, rendered));
    return true;
}

static bool compose_flow_control(WireSubject *subject, const WireOptions *options, GError **error)
{
    if (options->vl == MANAGEMENT_VL)
        return fail(error, "ibfab wire: --vl: VL15 has no flow control");
    FlowControl credits = {.vl = options->vl, .fctbs = options->fctbs, .fccl = options->fccl};
    flow_control_render(&credits, g_byte_array_set_size(subject->bytes, FLOW_CONTROL_BYTES)->data);
    subject->framing = SEND_LINK_PACKET;
    return true;
}

static bool choose_set(WireSubject *subject, const WireOptions *options, GError **error)
{
    static const OrderedSet sets[] = {[WIRE_SKIP] = SET_SKIP,
                                      [WIRE_TS1] = SET_TS1,
                                      [WIRE_TS2] = SET_TS2,
                                      [WIRE_MARKER] = SET_MARKER};
    subject->kind = SUBJECT_SET;
    subject->set = sets[options->op];
    bool blocks = speed_coding(options->speed) == CODING_64B66B;
    if (blocks == (subject->set == SET_MARKER))
        return true;
    return fail(error, "ibfab wire: --op: %s is shown only under %s; try --speed %s",
                wire_op_names[options->op], blocks ? "8b/10b" : "64b/66b", blocks ? "SDR" : "EDR");
}

static bool take_from_capture(WireSubject *subject, const WireOptions *options, GError **error)
{
    bool link_packet = false;
    if (!wire_pcap_read(options->pcap, options->packet, subject->bytes, &link_packet, error))
        return false;
    if (link_packet && options->bad)
        return fail(error, "ibfab wire: --bad: only a data packet can end bad");
    if (link_packet)
        subject->framing = SEND_LINK_PACKET;
    return true;
}

bool wire_subject_init(WireSubject *subject, const WireOptions *options, GError **error)
{
    *subject = (WireSubject){
        .kind = options->op == WIRE_IDLE ? SUBJECT_IDLE : SUBJECT_PACKET,
        .framing = options->bad ? SEND_BAD_PACKET : SEND_DATA_PACKET,
        .bytes = g_byte_array_new(),
    };
    if (options->pcap)
        return take_from_capture(subject, options, error);
    if (options->op < WIRE_FLOW_CONTROL)
        return compose_packet(subject->bytes, options, error);
    if (options->op == WIRE_FLOW_CONTROL)
        return compose_flow_control(subject, options, error);
    return options->op == WIRE_IDLE || choose_set(subject, options, error);
}

void wire_subject_clear(WireSubject *subject)
{
    g_clear_pointer(&subject->bytes, g_byte_array_unref);
}
