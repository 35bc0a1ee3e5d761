#include "tools/wire/labels.h"

#include <inttypes.h>

#include "models/wire/packet.h"

const char *const cell_error_names[] = {
    [CELL_GOOD] = NULL,
    [CELL_BAD_DISPARITY] = "disparity error",
    [CELL_BAD_CODE] = "code error",
    [CELL_BAD_SYNC] = "bad sync header",
    [CELL_BAD_TYPE] = "bad block type",
};

static const char *const set_names[] = {
    [SET_SKIP] = "skip", [SET_TS1] = "TS1", [SET_TS2] = "TS2", [SET_MARKER] = "marker"};

Label label(const char *format, ...)
{
    Label result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Label count_label(unsigned count, const char *noun)
{
    return label("%u %s%s", count, noun, count == 1 ? "" : "s");
}

static Label packet_name(const WireTrial *trial)
{
    for (unsigned i = 0; i < trial->parts->len; i++) {
        const PacketPart *part = &g_array_index(trial->parts, PacketPart, i);
        if (!part->has_fields || part->layout != LAYOUT_BTH)
            continue;
        unsigned opcode = field_get(trial->subject.bytes->data + part->offset, BTH_OPCODE);
        return opcodes[opcode].name ? label("%s", opcodes[opcode].name)
                                    : label("Opcode 0x%02X", opcode);
    }
    return label(trial->subject.framing == SEND_LINK_PACKET ? "Flow-control packet" : "Raw packet");
}

Label subject_title(const WireTrial *trial)
{
    static const char *const set_titles[] = {[SET_SKIP] = "Skip sequence",
                                             [SET_TS1] = "Training sequence TS1",
                                             [SET_TS2] = "Training sequence TS2",
                                             [SET_MARKER] = "Alignment marker"};
    const WireSubject *subject = &trial->subject;
    if (subject->kind != SUBJECT_PACKET)
        return label("%s", subject->kind == SUBJECT_SET ? set_titles[subject->set] : "Idle link");
    return label("%s, %u bytes%s", packet_name(trial).text, subject->bytes->len,
                 subject->framing == SEND_BAD_PACKET ? ", marked bad" : "");
}

double lane_gbps(const WireTrial *trial)
{
    return link_data_gbps(trial->options->speed, WIDTH_1X) * line_bits_per_cell(&trial->format) /
           (8 * trial->format.cell_bytes);
}

Label link_title(const WireTrial *trial)
{
    const LineFormat *format = &trial->format;
    return label("%s %s: %s of %.8g Gb/s, %s%s", width_names[trial->options->width],
                 speed_names[trial->options->speed], count_label(format->lanes, "lane").text,
                 lane_gbps(trial),
                 format->coding == CODING_8B10B ? "8b/10b" : "64b/66b (framing assumed)",
                 format->fec ? label(", shown before %s", format->fec->name).text : "");
}

ByteUse part_use(const PacketPart *part)
{
    static const Role by_kind[] = {[PART_HEADER] = ROLE_EXTENDED_HEADER,
                                   [PART_PAYLOAD] = ROLE_PAYLOAD,
                                   [PART_PAD] = ROLE_PAD,
                                   [PART_CRC] = ROLE_CRC};
    static const Role by_layout[] = {[LAYOUT_LRH] = ROLE_LINK_HEADER,
                                     [LAYOUT_GRH] = ROLE_GLOBAL_HEADER,
                                     [LAYOUT_BTH] = ROLE_BASE_HEADER};
    Role role = by_kind[part->kind];
    if (part->kind == PART_HEADER && part->layout <= LAYOUT_BTH)
        role = by_layout[part->layout];
    return (ByteUse){role, part->name};
}

/* `position` counts from the start delimiter. In the last of several blocks, the end delimiter is
 * the block's type, and so comes before the last bytes. */
static ByteUse packet_byte_use(const WireTrial *trial, unsigned position)
{
    unsigned length = trial->subject.bytes->len, end = length + 1;
    if (trial->format.coding == CODING_64B66B && trial->cell_count > 1)
        end = (trial->cell_count - 1) * BLOCK_BYTES;
    if (position == 0 || position == end)
        return (ByteUse){ROLE_DELIMITER, position ? "end" : "start"};
    unsigned offset = position - 1 - (position > end);
    for (unsigned i = 0; i < trial->parts->len; i++) {
        const PacketPart *part = &g_array_index(trial->parts, PacketPart, i);
        if (offset < part->offset + part->length)
            return part_use(part);
    }
    return (ByteUse){ROLE_PAD, "fill"};
}

ByteUse byte_use(const WireTrial *trial, unsigned cell, unsigned byte)
{
    if (cell < trial->first_cell)
        return (ByteUse){ROLE_SET,
                         set_names[trial->format.coding == CODING_8B10B ? SET_SKIP : SET_MARKER]};
    if (cell >= trial->first_cell + trial->cell_count || trial->subject.kind == SUBJECT_IDLE)
        return (ByteUse){ROLE_IDLE, "idle"};
    if (trial->subject.kind == SUBJECT_SET)
        return (ByteUse){ROLE_SET, set_names[trial->subject.set]};
    return packet_byte_use(trial, (cell - trial->first_cell) * trial->format.cell_bytes + byte);
}

Label byte_label(const Cell *cell, LineCoding coding, unsigned byte)
{
    if (cell->error == CELL_BAD_CODE)
        return label("??");
    const char *use = coding == CODING_8B10B ? symbol_use(cell->plain) : NULL;
    return use ? label("%s", use) : label("%02X", (uint8_t)(cell->plain >> 8 * byte));
}

Label symbol_label(const Cell *cell)
{
    Symbol symbol = cell->plain;
    if (cell->error == CELL_BAD_CODE)
        return label("none");
    return label("%c%u.%u", symbol & SYMBOL_CONTROL ? 'K' : 'D', symbol & 31U, symbol >> 5 & 7U);
}

Label bits_label(const Cell *cell, const LineFormat *format)
{
    Label bits = {0};
    for (unsigned bit = 0; bit < format->cell_bits; bit++)
        bits.text[bit] = cell_bit(cell, format->coding, bit) ? '1' : '0';
    return bits;
}

static bool is_plain_payload(const WireTrial *trial, unsigned row)
{
    const LineFormat *format = &trial->format;
    for (unsigned cell = row * format->lanes; cell < (row + 1) * format->lanes; cell++)
        if (byte_use(trial, cell, 0).role != ROLE_PAYLOAD ||
            byte_use(trial, cell, format->cell_bytes - 1).role != ROLE_PAYLOAD ||
            wire_cell_spoiled(trial, cell) || wire_any_flipped(trial, cell, 0, format->cell_bits))
            return false;
    return true;
}

/* The first and last rows of a run stay in sight. */
unsigned folded_rows(const WireTrial *trial, unsigned row)
{
    enum { FEWEST = 4 };
    if (trial->options->all || row == 0 || !is_plain_payload(trial, row - 1))
        return 0;
    unsigned run = 0;
    while (is_plain_payload(trial, row + run))
        run++;
    return run > FEWEST ? run - 1 : 0;
}

static Label field_value_label(Field field, uint64_t value)
{
    static const Field decimal[] = {
        LRH_VL,          LRH_SL,          LRH_DLID,           LRH_SLID,
        LRH_LENGTH,      GRH_LENGTH,      GRH_HOP_LIMIT,      BTH_PSN,
        AETH_MSN,        RETH_LENGTH,     FLOW_CONTROL_FCTBS, FLOW_CONTROL_FCCL,
        FLOW_CONTROL_VL, SMP_HOP_POINTER, SMP_HOP_COUNT};
    bool in_decimal = value < 10;
    for (size_t i = 0; i < G_N_ELEMENTS(decimal); i++)
        in_decimal |= decimal[i] == field;
    return label(in_decimal ? "%" PRIu64 : "0x%" PRIX64, value);
}

/* Its bytes in the order in which they are sent, as Wireshark shows them. */
static WireField crc_field(const PacketPart *part, const uint8_t *packet)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < part->length; i++)
        value = value << 8 | packet[part->offset + i];
    return (WireField){part->name, value, label("0x%0*" PRIX64, 2 * (int)part->length, value),
                       part->offset, part->offset + part->length - 1};
}

GArray *part_fields(const PacketPart *part, const uint8_t *packet)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(WireField));
    if (part->kind == PART_CRC)
        g_array_append_vals(fields, (WireField[]){crc_field(part, packet)}, 1);
    for (Field field = 0; part->has_fields && field < FIELD_COUNT; field++) {
        if (field_layout(field) != part->layout)
            continue;
        uint64_t value = field_get(packet + part->offset, field);
        unsigned first_bit = 8 * part->offset + field_bits[field].offset;
        WireField row = {field_name(field), value, field_value_label(field, value), first_bit / 8,
                         (first_bit + field_bits[field].width - 1) / 8};
        g_array_append_val(fields, row);
    }
    return fields;
}
