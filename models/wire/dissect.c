#include "models/wire/dissect.h"

#include "models/wire/crc.h"
#include "models/wire/packet.h"

static const struct {
    const char *name;
    unsigned length, trait;
} headers[] = {
    [LAYOUT_LRH] = {"LRH", LRH_BYTES, 0},
    [LAYOUT_GRH] = {"GRH", GRH_BYTES, 0},
    [LAYOUT_BTH] = {"BTH", BTH_BYTES, 0},
    [LAYOUT_DETH] = {"DETH", DETH_BYTES, HAS_DETH},
    [LAYOUT_RETH] = {"RETH", RETH_BYTES, HAS_RETH},
    [LAYOUT_AETH] = {"AETH", AETH_BYTES, HAS_AETH},
    [LAYOUT_ATOMIC_ETH] = {"AtomicETH", ATOMIC_ETH_BYTES, HAS_ATOMIC_ETH},
    [LAYOUT_ATOMIC_ACK_ETH] = {"AtomicAckETH", ATOMIC_ACK_ETH_BYTES, HAS_ATOMIC_ACK_ETH},
    [LAYOUT_IMMDT] = {"ImmDt", IMMEDIATE_BYTES, HAS_IMMEDIATE},
    [LAYOUT_FLOW_CONTROL] = {"FC", FLOW_CONTROL_BYTES - VCRC_BYTES, 0},
};

typedef struct {
    GArray *parts;
    const uint8_t *bytes;
    unsigned done, end; /* `end` is where the CRCs start */
} Dissection;

static void add_part(Dissection *dissection, PacketPart part)
{
    part.offset = dissection->done;
    dissection->done += part.length;
    if (part.length)
        g_array_append_val(dissection->parts, part);
}

/* Returns the header's bytes, or NULL if it does not fit. */
static const uint8_t *add_header(Dissection *dissection, Layout layout)
{
    const uint8_t *header = dissection->bytes + dissection->done;
    if (dissection->done + headers[layout].length > dissection->end)
        return NULL;
    add_part(dissection, (PacketPart){headers[layout].name, PART_HEADER, 0, headers[layout].length,
                                      true, layout});
    return header;
}

/* Raw packets, whose LNH is 0 or 1, have neither a BTH nor an ICRC. */
static bool has_transport(const uint8_t *bytes, size_t length)
{
    if (length < LRH_BYTES || field_get(bytes, LRH_LNH) < LNH_LOCAL)
        return false;
    size_t global = field_get(bytes, LRH_LNH) == LNH_GLOBAL ? GRH_BYTES : 0;
    return length >= LRH_BYTES + global + BTH_BYTES + ICRC_BYTES + VCRC_BYTES;
}

static void add_transport(Dissection *dissection)
{
    dissection->end -= ICRC_BYTES;
    if (field_get(dissection->bytes, LRH_LNH) == LNH_GLOBAL)
        add_header(dissection, LAYOUT_GRH);
    const uint8_t *bth = dissection->bytes + dissection->done;
    add_header(dissection, LAYOUT_BTH);
    unsigned traits = opcodes[field_get(bth, BTH_OPCODE)].traits;
    for (Layout layout = LAYOUT_DETH; layout <= LAYOUT_IMMDT; layout++)
        if (traits & headers[layout].trait && !add_header(dissection, layout))
            break;
    unsigned rest = dissection->end - dissection->done, pad = MIN(field_get(bth, BTH_PAD), rest);
    bool smp = traits & HAS_DETH && field_get(bth, BTH_DEST_QP) == 0 && rest - pad == MAD_BYTES;
    add_part(dissection,
             (PacketPart){smp ? "SMP" : "payload", PART_PAYLOAD, 0, rest - pad, smp, LAYOUT_SMP});
    add_part(dissection, (PacketPart){"pad", PART_PAD, .length = pad});
    add_part(dissection, (PacketPart){"ICRC", PART_CRC, .length = ICRC_BYTES});
}

GArray *packet_dissect(const uint8_t *bytes, size_t length, bool link_packet)
{
    unsigned crc = MIN(length, VCRC_BYTES);
    Dissection dissection = {g_array_new(FALSE, FALSE, sizeof(PacketPart)), bytes, 0, length - crc};
    add_header(&dissection, link_packet ? LAYOUT_FLOW_CONTROL : LAYOUT_LRH);
    if (!link_packet && has_transport(bytes, length))
        add_transport(&dissection);
    else
        add_part(&dissection,
                 (PacketPart){"payload", PART_PAYLOAD, .length = dissection.end - dissection.done});
    add_part(&dissection, (PacketPart){link_packet ? "LPCRC" : "VCRC", PART_CRC, .length = crc});
    return dissection.parts;
}

static CheckResult check_that(bool holds)
{
    return holds ? CHECK_GOOD : CHECK_BAD;
}

static CheckResult check_crc(const uint8_t *bytes, size_t covered, size_t crc_bytes,
                             size_t (*append)(uint8_t *packet, size_t length))
{
    g_autofree uint8_t *copy = g_memdup2(bytes, covered + crc_bytes);
    return check_that(memcmp(copy, bytes, append(copy, covered)) == 0);
}

PacketChecks packet_check(const uint8_t *bytes, size_t length, bool link_packet)
{
    if (length < (link_packet ? FLOW_CONTROL_BYTES : LRH_BYTES + VCRC_BYTES))
        return (PacketChecks){.length = CHECK_BAD};
    size_t stated =
        link_packet ? FLOW_CONTROL_BYTES : 4 * field_get(bytes, LRH_LENGTH) + VCRC_BYTES;
    PacketChecks checks = {
        .length = check_that(length == stated),
        .vcrc = check_crc(bytes, length - VCRC_BYTES, VCRC_BYTES, crc_append_vcrc),
    };
    if (!link_packet && has_transport(bytes, length))
        checks.icrc =
            check_crc(bytes, length - VCRC_BYTES - ICRC_BYTES, ICRC_BYTES, crc_append_icrc);
    return checks;
}
