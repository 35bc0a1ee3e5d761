#include "tools/wire/trial.h"

#include "models/phy/fec_repair.h"
#include "sim/error.h"
#include "sim/units.h"

enum { IDLE_ROWS = 8, MAX_SKEW_BITS = 1000 };

/* The idles that follow show how an error lingers, in a disparity or in a scrambler. */
static void send_subject(WireTrial *trial)
{
    const WireSubject *subject = &trial->subject;
    Encoder *encoder = trial->sent = encoder_new(trial->format);
    bool symbols = trial->format.coding == CODING_8B10B;
    if (trial->options->skew && subject->kind != SUBJECT_SET)
        encode_set(encoder, symbols ? SET_SKIP : SET_MARKER);
    trial->first_cell = encoder->cells->len;
    if (subject->kind == SUBJECT_PACKET)
        encode_packet(encoder, subject->framing, subject->bytes->data, subject->bytes->len);
    else if (subject->kind == SUBJECT_SET)
        encode_set(encoder, subject->set);
    else
        encode_idles(encoder, IDLE_ROWS);
    trial->cell_count = encoder->cells->len - trial->first_cell;
    encode_idles(encoder, subject->kind == SUBJECT_IDLE ? 0 : 1);
    trial->rows = encoder->cells->len / trial->format.lanes;
}

static bool parse_below(const char *text, const char *what, unsigned limit, unsigned *number,
                        GError **error)
{
    int64_t value;
    if (!parse_count(text, &value, error))
        return false;
    if (value < 0 || value >= limit)
        return fail(error, "%s %s is out of range: 0 to %u", what, text, limit - 1);
    *number = value;
    return true;
}

static bool parse_skew(WireTrial *trial, GError **error)
{
    g_auto(GStrv) delays = g_strsplit(trial->options->skew, ",", 0);
    if (g_strv_length(delays) != trial->format.lanes)
        return fail(error, "'%s' must give one delay for each of %u lanes, with commas between",
                    trial->options->skew, trial->format.lanes);
    for (unsigned lane = 0; delays[lane]; lane++)
        if (!parse_below(delays[lane], "delay", MAX_SKEW_BITS + 1, &trial->delays[lane], error))
            return false;
    return true;
}

static bool parse_bit_range(const char *text, unsigned limit, unsigned range[2], GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    if (!*text || *text == '-' || (ends[1] && !*ends[1]))
        return fail(error, "'%s' is neither a bit, such as 12, nor a range, such as 12-19", text);
    if (!parse_below(ends[0], "bit", limit, &range[0], error) ||
        !parse_below(ends[ends[1] ? 1 : 0], "bit", limit, &range[1], error))
        return false;
    return range[0] <= range[1] || fail(error, "the range %s runs backwards", text);
}

/* BIT counts through the whole line, LANE:BIT along one lane and LANE:ROW:BIT within one cell. */
static bool mark_flip(const WireTrial *trial, const char *text, bool *marks, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text, ":", 0);
    unsigned count = g_strv_length(words), lanes = trial->format.lanes;
    if (count < 1 || count > 3)
        return fail(error, "'%s' is none of BIT, LANE:BIT and LANE:ROW:BIT", text);
    unsigned cell_bits = trial->format.cell_bits, lane = 0, row = 0, range[2] = {0};
    unsigned cells = count == 1 ? trial->rows * lanes : count == 2 ? trial->rows : 1;
    if ((count > 1 && !parse_below(words[0], "lane", lanes, &lane, error)) ||
        (count > 2 && !parse_below(words[1], "row", trial->rows, &row, error)) ||
        !parse_bit_range(words[count - 1], cells * cell_bits, range, error))
        return false;
    for (unsigned bit = range[0]; bit <= range[1]; bit++) {
        unsigned cell = count == 1 ? bit / cell_bits : (row + bit / cell_bits) * lanes + lane;
        marks[cell * cell_bits + bit % cell_bits] = true;
    }
    return true;
}

static bool parse_flips(WireTrial *trial, GError **error)
{
    unsigned bits = trial->sent->cells->len * trial->format.cell_bits;
    g_autofree bool *marks = g_new0(bool, bits);
    for (GStrv text = trial->options->flips; text && *text; text++)
        if (!mark_flip(trial, *text, marks, error))
            return false;
    for (LineBit bit = 0; bit < bits; bit++)
        if (marks[bit])
            g_array_append_val(trial->flips, bit);
    return true;
}

/* The lanes are deskewed before any bit is flipped, as on a link that has finished training. */
static void receive(WireTrial *trial)
{
    g_autoptr(Lanes) lanes = lanes_new(trial->sent);
    if (trial->options->skew) {
        for (unsigned lane = 0; lane < trial->format.lanes; lane++)
            lanes_delay(lanes, lane, trial->delays[lane]);
        lanes_deskew(lanes, trial->delays_found);
    }
    trial->unrepaired = fec_repair(&trial->format, trial->flips);
    for (unsigned i = 0; i < trial->unrepaired->len; i++)
        lanes_flip(lanes, g_array_index(trial->unrepaired, LineBit, i));
    trial->received = decode_lanes(lanes);
}

static bool run(WireTrial *trial, GError **error)
{
    const WireOptions *options = trial->options;
    WireSubject *subject = &trial->subject;
    if (!fec_allowed(options->speed, options->fec))
        return fail(error,
                    "ibfab wire: --fec: %s cannot run with '%s'; FDR may use fire or rs, EDR may "
                    "use rs, and HDR and NDR always use rs",
                    speed_names[options->speed], fec_mode_names[options->fec]);
    if (!wire_subject_init(subject, options, error))
        return false;
    trial->parts = packet_dissect(subject->bytes->data, subject->bytes->len,
                                  subject->framing == SEND_LINK_PACKET);
    send_subject(trial);
    if (options->skew && !parse_skew(trial, error))
        return blame_flag(error, "skew");
    if (!parse_flips(trial, error))
        return blame_flag(error, "flip");
    receive(trial);
    return true;
}

WireTrial *wire_trial_run(const WireOptions *options, GError **error)
{
    g_autoptr(WireTrial) trial = g_new0(WireTrial, 1);
    trial->options = options;
    trial->format = line_format(options->speed, options->width, options->fec);
    trial->flips = g_array_new(FALSE, FALSE, sizeof(LineBit));
    return run(trial, error) ? g_steal_pointer(&trial) : NULL;
}

void wire_trial_free(WireTrial *trial)
{
    wire_subject_clear(&trial->subject);
    g_clear_pointer(&trial->parts, g_array_unref);
    g_clear_pointer(&trial->sent, encoder_free);
    g_clear_pointer(&trial->flips, g_array_unref);
    g_clear_pointer(&trial->unrepaired, g_array_unref);
    g_clear_pointer(&trial->received, reception_free);
    g_free(trial);
}

static int compare_bits(const void *a, const void *b)
{
    return (int)*(const LineBit *)a - (int)*(const LineBit *)b;
}

bool wire_flipped(const WireTrial *trial, unsigned cell, unsigned bit)
{
    LineBit wanted = cell * trial->format.cell_bits + bit;
    return g_array_binary_search(trial->flips, &wanted, compare_bits, NULL);
}

bool wire_any_flipped(const WireTrial *trial, unsigned cell, unsigned first_bit, unsigned bits)
{
    for (unsigned bit = first_bit; bit < first_bit + bits; bit++)
        if (wire_flipped(trial, cell, bit))
            return true;
    return false;
}

bool wire_cell_spoiled(const WireTrial *trial, unsigned cell)
{
    const Cell *sent = sent_cell(trial, cell), *received = received_cell(trial, cell);
    return received->error || received->plain != sent->plain || received->sync != sent->sync;
}
