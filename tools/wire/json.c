#include "tools/wire/overhead.h"
#include "tools/wire/verdict.h"
#include "tools/wire/writers.h"

static json_t *hex_json(const uint8_t *bytes, size_t length)
{
    g_autoptr(GString) hex = g_string_new(NULL);
    for (size_t i = 0; i < length; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return json_string(hex->str);
}

static json_t *cell_json(const Cell *cell, const LineFormat *format)
{
    uint64_t bytes = GUINT64_TO_LE(cell->plain);
    json_t *json = json_pack("{ss so}", "bits", bits_label(cell, format).text, "bytes",
                             cell->error == CELL_BAD_CODE
                                 ? json_null()
                                 : hex_json((const uint8_t *)&bytes, format->cell_bytes));
    if (format->coding == CODING_8B10B)
        json_object_update_new(json, json_pack("{ss ss* ss}", "symbol", symbol_label(cell).text,
                                               "control", symbol_use(cell->plain), "disparity",
                                               cell->positive ? "+" : "-"));
    if (cell->error)
        json_object_set_new(json, "error", json_string(cell_error_names[cell->error]));
    return json;
}

static json_t *lane_json(const WireTrial *trial, unsigned lane)
{
    json_t *cells = json_array();
    for (unsigned index = lane; index < trial->sent->cells->len; index += trial->format.lanes) {
        json_t *cell = cell_json(sent_cell(trial, index), &trial->format), *parts = json_array();
        for (unsigned byte = 0; byte < trial->format.cell_bytes; byte++)
            json_array_append_new(parts, json_string(byte_use(trial, index, byte).part));
        json_object_set_new(cell, "parts", parts);
        if (wire_cell_spoiled(trial, index))
            json_object_set_new(cell, "received",
                                cell_json(received_cell(trial, index), &trial->format));
        json_array_append_new(cells, cell);
    }
    return cells;
}

/* A field of 64 bits is text, since many readers of JSON would round it. */
static json_t *part_json(const PacketPart *part, const uint8_t *packet)
{
    g_autoptr(GArray) fields = part_fields(part, packet);
    json_t *values = json_object();
    for (unsigned i = 0; i < fields->len; i++) {
        const WireField *field = &g_array_index(fields, WireField, i);
        unsigned bytes = field->last_byte - field->first_byte + 1;
        json_object_set_new(values, field->name,
                            bytes == sizeof(uint64_t) ? hex_json(packet + field->first_byte, bytes)
                                                      : json_integer((json_int_t)field->value));
    }
    return json_pack("{ss si si so}", "name", part->name, "offset", part->offset, "length",
                     part->length, "fields", values);
}

static json_t *packet_json(const WireTrial *trial)
{
    const GByteArray *bytes = trial->subject.bytes;
    if (trial->subject.kind != SUBJECT_PACKET)
        return json_null();
    json_t *parts = json_array();
    for (unsigned i = 0; i < trial->parts->len; i++)
        json_array_append_new(parts,
                              part_json(&g_array_index(trial->parts, PacketPart, i), bytes->data));
    return json_pack("{si so so}", "length", bytes->len, "bytes", hex_json(bytes->data, bytes->len),
                     "parts", parts);
}

static json_t *overhead_json(const WireTrial *trial)
{
    Overhead overhead = wire_overhead(trial);
    json_t *bits = json_object();
    for (Share share = 0; share < SHARE_COUNT; share++) {
        g_autofree char *key = g_ascii_strdown(share_names[share], -1);
        json_object_set_new(bits, key, json_real(overhead.bits[share]));
    }
    return json_pack("{si so sf sf sf sf}", "cells", trial->cell_count, "bits", bits, "line_bits",
                     overhead.line_bits, "time_ns", overhead.time_ns, "payload_gbps",
                     overhead.payload_gbps, "fec_latency_ns", overhead.fec_latency_ns);
}

static json_t *flips_json(const WireTrial *trial)
{
    const LineFormat *format = &trial->format;
    json_t *flips = json_array();
    for (unsigned i = 0, left = 0; i < trial->flips->len; i++) {
        LineBit bit = g_array_index(trial->flips, LineBit, i);
        bool stays =
            left < trial->unrepaired->len && g_array_index(trial->unrepaired, LineBit, left) == bit;
        left += stays;
        unsigned cell = bit / format->cell_bits;
        json_array_append_new(flips, json_pack("{si si si sb}", "lane", cell % format->lanes, "row",
                                               cell / format->lanes, "bit", bit % format->cell_bits,
                                               "corrected", !stays));
    }
    return flips;
}

static json_t *frame_json(const Frame *frame)
{
    Judgement judgement = judge_frame(frame);
    return json_pack("{ss si ss ss ss sb}", "kind", frame->link ? "link" : "data", "length",
                     frame->bytes->len, "end", end_names[frame->end], "vcrc",
                     check_names[judgement.checks.vcrc], "icrc", check_names[judgement.checks.icrc],
                     "accepted", judgement.accepted);
}

static json_t *receiver_json(const WireTrial *trial)
{
    g_auto(WireVerdict) verdict = wire_verdict(trial);
    json_t *skew = json_array(), *packets = json_array(), *changes = json_array();
    json_t *counters = json_object();
    for (unsigned lane = 0; lane < trial->format.lanes; lane++)
        json_array_append_new(skew, json_integer(trial->delays_found[lane]));
    for (unsigned i = 0; i < trial->received->frames->len; i++)
        json_array_append_new(packets,
                              frame_json(&g_array_index(trial->received->frames, Frame, i)));
    for (unsigned i = 0; i < verdict.changes->len; i++) {
        const Change *change = &g_array_index(verdict.changes, Change, i);
        json_array_append_new(changes,
                              json_pack("{ss ss ss}", "field", change->field.text, "sent",
                                        change->sent.text, "received", change->received.text));
    }
    for (Counted counter = 0; counter < COUNTER_KINDS; counter++)
        json_object_set_new(counters, counted_names[counter],
                            json_integer(verdict.counters[counter]));
    return json_pack("{so so so so}", "skew_bits", skew, "packets", packets, "changes", changes,
                     "counters", counters);
}

json_t *wire_json(const WireTrial *trial)
{
    const LineFormat *format = &trial->format;
    json_t *flips = flips_json(trial), *lanes = json_array();
    for (unsigned lane = 0; lane < format->lanes; lane++)
        json_array_append_new(lanes, lane_json(trial, lane));
    return json_pack("{si ss ss ss ss ss? sf so so so so so}", "version", 1, "title",
                     subject_title(trial).text, "speed", speed_names[trial->options->speed],
                     "width", width_names[trial->options->width], "coding",
                     format->coding == CODING_8B10B ? "8b/10b" : "64b/66b", "fec",
                     format->fec ? format->fec->name : NULL, "lane_gbps", lane_gbps(trial),
                     "packet", packet_json(trial), "overhead", overhead_json(trial), "flips", flips,
                     "receiver", receiver_json(trial), "lanes", lanes);
}
