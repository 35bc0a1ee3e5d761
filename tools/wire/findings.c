#include "tools/wire/findings.h"

#include "tools/wire/verdict.h"

enum { LONGEST_LIST = 6 };

static void tell(GArray *findings, const char *topic, bool alarming, Label text)
{
    Finding finding = {topic, text, alarming};
    g_array_append_val(findings, finding);
}

static void tell_skew(GArray *findings, const WireTrial *trial)
{
    g_autoptr(GString) delays = g_string_new(NULL);
    for (unsigned lane = 0; lane < trial->format.lanes; lane++)
        g_string_append_printf(delays, "%s%u", lane ? ", " : "", trial->delays_found[lane]);
    tell(findings, "Deskew", false,
         label("the %s come %s bits late, and are lined up",
               trial->format.coding == CODING_8B10B ? "commas" : "markers", delays->str));
}

static void tell_flips(GArray *findings, const WireTrial *trial)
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
        tell(findings, "Flipped", true,
             label("lane %u, row %u, %s", cell % format->lanes, cell / format->lanes, which.text));
    }
}

static void tell_fec(GArray *findings, const WireTrial *trial)
{
    const FecCode *code = trial->format.fec;
    unsigned left = trial->unrepaired->len;
    tell(findings, "FEC", left,
         label("%s corrects %u of %s; its limit is %s of %u bits in a codeword", code->name,
               trial->flips->len - left, count_label(trial->flips->len, "bad bit").text,
               count_label(code->symbols_corrected, code->per_lane ? "burst" : "symbol").text,
               code->symbol_bits));
}

static unsigned wrong_bits(const WireTrial *trial, unsigned cell)
{
    return __builtin_popcountll(sent_cell(trial, cell)->plain ^ received_cell(trial, cell)->plain);
}

static void tell_spread(GArray *findings, const WireTrial *trial)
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
        tell(findings, "Scrambler", true,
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

static void tell_cells(GArray *findings, const WireTrial *trial)
{
    unsigned lanes = trial->format.lanes;
    for (unsigned cell = 0; cell < trial->sent->cells->len; cell++)
        if (wire_cell_spoiled(trial, cell))
            tell(findings, "Decoder", true,
                 label("lane %u, row %u: %s", cell % lanes, cell / lanes,
                       cell_damage(trial, cell).text));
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

static void tell_frame(GArray *findings, const Frame *frame)
{
    Judgement judgement = judge_frame(frame);
    PacketChecks checks = judgement.checks;
    Label crcs =
        frame->link ? label("LPCRC %s", check_names[checks.vcrc])
                    : label("VCRC %s, ICRC %s", check_names[checks.vcrc], check_names[checks.icrc]);
    Label fate = judgement.accepted ? label("accepted")
                                    : label("dropped, as %s", cause_of_drop(frame, checks));
    tell(findings, "Packet", !judgement.accepted,
         label("%s; %s; %s", count_label(frame->bytes->len, "byte").text, crcs.text, fate.text));
}

static void tell_packets(GArray *findings, const WireVerdict *verdict, const WireTrial *trial)
{
    for (unsigned i = 0; i < verdict->changes->len; i++) {
        const Change *change = &g_array_index(verdict->changes, Change, i);
        tell(findings, "Changed", true,
             label("%s: %s -> %s", change->field.text, change->sent.text, change->received.text));
    }
    const GArray *frames = trial->received->frames;
    for (unsigned i = 0; i < frames->len; i++)
        tell_frame(findings, &g_array_index(frames, Frame, i));
    if (!frames->len && trial->subject.kind == SUBJECT_PACKET)
        tell(findings, "Packet", true, label("never seen, as its start delimiter is lost"));
}

static void tell_counters(GArray *findings, const WireVerdict *verdict)
{
    unsigned earlier = findings->len;
    for (Counted counter = 0; counter < COUNTER_KINDS; counter++)
        if (verdict->counters[counter])
            tell(findings, "Counters", true,
                 label("%s +%u", counted_names[counter], verdict->counters[counter]));
    if (findings->len == earlier)
        tell(findings, "Counters", false, label("no error counter moves"));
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

GArray *wire_findings(const WireTrial *trial)
{
    g_auto(WireVerdict) verdict = wire_verdict(trial);
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    if (trial->options->skew)
        tell_skew(findings, trial);
    tell_flips(findings, trial);
    if (trial->format.fec && trial->flips->len)
        tell_fec(findings, trial);
    if (trial->format.coding == CODING_64B66B)
        tell_spread(findings, trial);
    tell_cells(findings, trial);
    tell_packets(findings, &verdict, trial);
    tell_counters(findings, &verdict);
    if (!trial->options->all)
        cut_long_lists(findings);
    return findings;
}
