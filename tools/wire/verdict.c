#include "tools/wire/verdict.h"

const char *const counted_names[COUNTER_KINDS] = {"SymbolErrorCounter", "PortRcvErrors",
                                                  "PortRcvRemotePhysicalErrors"};
const char *const check_names[] = {
    [CHECK_NOT_MADE] = "not checked", [CHECK_GOOD] = "good", [CHECK_BAD] = "bad"};
const char *const end_names[] = {[END_GOOD] = "good", [END_BAD] = "bad", [END_MISSING] = "missing"};

enum { LONGEST_LIST = 6 };

static bool any_unreadable(const Frame *frame, unsigned first, unsigned count)
{
    return count && memchr(frame->unreadable->data + first, true, count);
}

Judgement judge_frame(const Frame *frame)
{
    PacketChecks checks = packet_check(frame->bytes->data, frame->bytes->len, frame->link);
    if (frame->end == END_MISSING || any_unreadable(frame, 0, frame->bytes->len))
        checks = (PacketChecks){0};
    return (Judgement){checks, frame->end == END_GOOD && !frame->bad_cells &&
                                   checks.length == CHECK_GOOD && checks.vcrc == CHECK_GOOD &&
                                   checks.icrc != CHECK_BAD};
}

static void add_change(WireVerdict *verdict, Label field, Label sent, Label received)
{
    Change change = {field, sent, received};
    g_array_append_val(verdict->changes, change);
}

static void compare_fields(WireVerdict *verdict, const PacketPart *part, const uint8_t *sent,
                           const Frame *frame)
{
    g_autoptr(GArray) before = part_fields(part, sent);
    g_autoptr(GArray) after = part_fields(part, frame->bytes->data);
    for (unsigned i = 0; i < before->len; i++) {
        const WireField *was = &g_array_index(before, WireField, i);
        const WireField *is = &g_array_index(after, WireField, i);
        Label name =
            part->has_fields ? label("%s.%s", part->name, was->name) : label("%s", part->name);
        if (any_unreadable(frame, was->first_byte, was->last_byte - was->first_byte + 1))
            add_change(verdict, name, was->shown, label("unreadable"));
        else if (is->value != was->value)
            add_change(verdict, name, was->shown, is->shown);
    }
}

/* Byte by byte where no field accounts for it: in a payload, or in reserved bits. */
static void compare_part(WireVerdict *verdict, const PacketPart *part, const uint8_t *sent,
                         const Frame *frame)
{
    unsigned earlier = verdict->changes->len;
    compare_fields(verdict, part, sent, frame);
    if (verdict->changes->len > earlier)
        return;
    for (unsigned i = part->offset; i < part->offset + part->length; i++)
        if (frame->unreadable->data[i] || frame->bytes->data[i] != sent[i])
            add_change(verdict, label("%s[%u]", part->name, i - part->offset),
                       label("0x%02X", sent[i]),
                       frame->unreadable->data[i] ? label("unreadable")
                                                  : label("0x%02X", frame->bytes->data[i]));
}

/* Only a packet that kept its length can be laid beside the one that was sent. */
static void find_changes(WireVerdict *verdict, const WireTrial *trial)
{
    const GArray *frames = trial->received->frames;
    const GByteArray *sent = trial->subject.bytes;
    if (!frames->len || g_array_index(frames, Frame, 0).bytes->len != sent->len)
        return;
    for (unsigned i = 0; i < trial->parts->len; i++)
        compare_part(verdict, &g_array_index(trial->parts, PacketPart, i), sent->data,
                     &g_array_index(frames, Frame, 0));
}

static void tell(WireVerdict *verdict, const char *topic, bool alarming, Label text)
{
    Finding finding = {topic, text, alarming};
    g_array_append_val(verdict->findings, finding);
}

static void tell_skew(WireVerdict *verdict, const WireTrial *trial)
{
    g_autoptr(GString) delays = g_string_new(NULL);
    for (unsigned lane = 0; lane < trial->format.lanes; lane++)
        g_string_append_printf(delays, "%s%u", lane ? ", " : "", trial->delays_found[lane]);
    tell(verdict, "Deskew", false,
         label("the %s come %s bits late, and are lined up",
               trial->format.coding == CODING_8B10B ? "commas" : "markers", delays->str));
}

static void tell_flips(WireVerdict *verdict, const WireTrial *trial)
{
    const LineFormat *format = &trial->format;
    for (unsigned i = 0; i < trial->flips->len; i++) {
        const LineBit *bits = &g_array_index(trial->flips, LineBit, 0);
        unsigned cell = bits[i] / format->cell_bits, first = bits[i] % format->cell_bits;
        unsigned last = first;
        for (; i + 1 < trial->flips->len && bits[i + 1] == bits[i] + 1 &&
               last + 1 < format->cell_bits;
             i++)
            last++;
        Label which = last > first ? label("bits %u-%u", first, last) : label("bit %u", first);
        tell(verdict, "Flipped", true,
             label("lane %u, row %u, %s", cell % format->lanes, cell / format->lanes, which.text));
    }
}

static void tell_fec(WireVerdict *verdict, const WireTrial *trial)
{
    const FecCode *code = trial->format.fec;
    unsigned left = trial->unrepaired->len;
    tell(verdict, "FEC", left,
         label("%s corrects %u of %s; its limit is %s of %u bits in a codeword", code->name,
               trial->flips->len - left, count_label(trial->flips->len, "bad bit").text,
               count_label(code->symbols_corrected, code->per_lane ? "burst" : "symbol").text,
               code->symbol_bits));
}

static unsigned wrong_bits(const WireTrial *trial, unsigned cell)
{
    return __builtin_popcountll(sent_cell(trial, cell)->plain ^ received_cell(trial, cell)->plain);
}

static void tell_spread(WireVerdict *verdict, const WireTrial *trial)
{
    unsigned before = 0, after = 0;
    for (unsigned cell = 0; cell < trial->sent->cells->len; cell++) {
        if (sent_cell(trial, cell)->coded == ALIGNMENT_MARKER)
            continue;
        before +=
            __builtin_popcountll(sent_cell(trial, cell)->coded ^ received_cell(trial, cell)->coded);
        after += wrong_bits(trial, cell);
    }
    if (before)
        tell(verdict, "Scrambler", true,
             label("turns %s into %u in these rows: each comes back 39 and 58 bits later",
                   count_label(before, "bad bit").text, after));
}

static Label cell_damage(const WireTrial *trial, unsigned cell)
{
    const Cell *sent = sent_cell(trial, cell), *received = received_cell(trial, cell);
    const char *error = cell_error_names[received->error];
    if (trial->format.coding == CODING_64B66B)
        return label("%s wrong in its bytes; %s", count_label(wrong_bits(trial, cell), "bit").text,
                     error ? error : "the code notices nothing");
    if (received->error == CELL_BAD_CODE)
        return label("%s arrives as no symbol; %s", symbol_label(sent).text, error);
    if (received->plain == sent->plain)
        return label("%s arrives, but against the running disparity; %s", symbol_label(sent).text,
                     error);
    return label("%s arrives as %s; %s", symbol_label(sent).text, symbol_label(received).text,
                 error ? error : "the code notices nothing here");
}

static void tell_cells(WireVerdict *verdict, const WireTrial *trial)
{
    unsigned lanes = trial->format.lanes;
    for (unsigned cell = 0; cell < trial->sent->cells->len; cell++) {
        verdict->counters[COUNT_SYMBOL_ERRORS] += received_cell(trial, cell)->error != CELL_GOOD;
        if (wire_cell_spoiled(trial, cell))
            tell(verdict, "Decoder", true,
                 label("lane %u, row %u: %s", cell % lanes, cell / lanes,
                       cell_damage(trial, cell).text));
    }
}

static const char *cause_of_drop(const Frame *frame, PacketChecks checks)
{
    if (frame->end != END_GOOD)
        return frame->end == END_BAD ? "it ends with the bad-packet delimiter"
                                     : "its end delimiter never comes";
    if (frame->bad_cells)
        return "it holds a coding error";
    if (checks.vcrc == CHECK_BAD)
        return "its CRC is wrong";
    return checks.length == CHECK_BAD ? "its length is wrong"
                                      : "its ICRC is wrong, which only its destination checks";
}

static void tell_frame(WireVerdict *verdict, const Frame *frame)
{
    Judgement judgement = judge_frame(frame);
    PacketChecks checks = judgement.checks;
    Label crcs =
        frame->link ? label("LPCRC %s", check_names[checks.vcrc])
                    : label("VCRC %s, ICRC %s", check_names[checks.vcrc], check_names[checks.icrc]);
    Label fate = judgement.accepted ? label("accepted")
                                    : label("dropped, as %s", cause_of_drop(frame, checks));
    tell(verdict, "Packet", !judgement.accepted,
         label("%s; %s; %s", count_label(frame->bytes->len, "byte").text, crcs.text, fate.text));
    if (!judgement.accepted)
        verdict->counters[frame->end == END_BAD ? COUNT_REMOTE_ERRORS : COUNT_RCV_ERRORS]++;
}

static void tell_packets(WireVerdict *verdict, const WireTrial *trial)
{
    for (unsigned i = 0; i < verdict->changes->len; i++) {
        const Change *change = &g_array_index(verdict->changes, Change, i);
        tell(verdict, "Changed", true,
             label("%s: %s -> %s", change->field.text, change->sent.text, change->received.text));
    }
    const GArray *frames = trial->received->frames;
    for (unsigned i = 0; i < frames->len; i++)
        tell_frame(verdict, &g_array_index(frames, Frame, i));
    if (!frames->len && trial->subject.kind == SUBJECT_PACKET)
        tell(verdict, "Packet", true, label("never seen, as its start delimiter is lost"));
}

static void tell_counters(WireVerdict *verdict)
{
    unsigned earlier = verdict->findings->len;
    for (Counted counter = 0; counter < COUNTER_KINDS; counter++)
        if (verdict->counters[counter])
            tell(verdict, "Counters", true,
                 label("%s +%u", counted_names[counter], verdict->counters[counter]));
    if (verdict->findings->len == earlier)
        tell(verdict, "Counters", false, label("no error counter moves"));
}

static void cut_long_lists(GArray *findings)
{
    for (unsigned first = 0, end = 0; first < findings->len; first = end) {
        Finding *list = &g_array_index(findings, Finding, first);
        unsigned count = 1;
        while (first + count < findings->len && g_str_equal(list[count].topic, list->topic))
            count++;
        end = first + MIN(count, LONGEST_LIST);
        if (count > LONGEST_LIST) {
            list[LONGEST_LIST - 1].text =
                label("and %u more, which --all lists", count - LONGEST_LIST + 1);
            g_array_remove_range(findings, end, count - LONGEST_LIST);
        }
    }
}

WireVerdict wire_verdict(const WireTrial *trial)
{
    WireVerdict verdict = {.changes = g_array_new(FALSE, FALSE, sizeof(Change)),
                           .findings = g_array_new(FALSE, FALSE, sizeof(Finding))};
    find_changes(&verdict, trial);
    if (trial->options->skew)
        tell_skew(&verdict, trial);
    tell_flips(&verdict, trial);
    if (trial->format.fec && trial->flips->len)
        tell_fec(&verdict, trial);
    if (trial->format.coding == CODING_64B66B)
        tell_spread(&verdict, trial);
    tell_cells(&verdict, trial);
    tell_packets(&verdict, trial);
    tell_counters(&verdict);
    if (!trial->options->all)
        cut_long_lists(verdict.findings);
    return verdict;
}

void wire_verdict_clear(WireVerdict *verdict)
{
    g_array_unref(verdict->changes);
    g_array_unref(verdict->findings);
}
