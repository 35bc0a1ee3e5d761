#include "tools/wire/verdict.h"

const char *const counted_names[COUNTER_KINDS] = {"SymbolErrorCounter", "PortRcvErrors",
                                                  "PortRcvRemotePhysicalErrors"};
const char *const check_names[] = {
    [CHECK_NOT_MADE] = "not checked", [CHECK_GOOD] = "good", [CHECK_BAD] = "bad"};
const char *const end_names[] = {[END_GOOD] = "good", [END_BAD] = "bad", [END_MISSING] = "missing"};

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

static void count_errors(WireVerdict *verdict, const WireTrial *trial)
{
    for (unsigned cell = 0; cell < trial->sent->cells->len; cell++)
        verdict->counters[COUNT_SYMBOL_ERRORS] += received_cell(trial, cell)->error != CELL_GOOD;
    for (unsigned i = 0; i < trial->received->frames->len; i++) {
        const Frame *frame = &g_array_index(trial->received->frames, Frame, i);
        if (!judge_frame(frame).accepted)
            verdict->counters[frame->end == END_BAD ? COUNT_REMOTE_ERRORS : COUNT_RCV_ERRORS]++;
    }
}

WireVerdict wire_verdict(const WireTrial *trial)
{
    WireVerdict verdict = {.changes = g_array_new(FALSE, FALSE, sizeof(Change))};
    find_changes(&verdict, trial);
    count_errors(&verdict, trial);
    return verdict;
}

void wire_verdict_clear(WireVerdict *verdict)
{
    g_array_unref(verdict->changes);
}
