#include "models/phy/decoder.h"
#include "tests/support/test.h"

enum { PACKETS = 40, LONGEST = 302 };

typedef struct {
    Framing framing;
    unsigned length;
    uint8_t bytes[LONGEST];
} Sent;

static const struct {
    LinkSpeed speed;
    FecMode fec;
} lines[] = {
    {SPEED_QDR, FEC_OFF}, {SPEED_FDR, FEC_FIRE}, {SPEED_EDR, FEC_OFF}, {SPEED_NDR, FEC_RS}};

static void send_traffic(Encoder *encoder, GRand *random, Sent sent[PACKETS])
{
    bool symbols = encoder->format.coding == CODING_8B10B;
    for (Sent *packet = sent; packet < sent + PACKETS; packet++) {
        packet->framing = g_rand_int_range(random, 0, SEND_LINK_PACKET + 1);
        packet->length = packet->framing == SEND_LINK_PACKET
                             ? 6
                             : 2 + 4 * g_rand_int_range(random, 2, LONGEST / 4 + 1);
        for (unsigned i = 0; i < packet->length; i++)
            packet->bytes[i] = g_rand_int(random);
        encode_packet(encoder, packet->framing, packet->bytes, packet->length);
        unsigned gap = g_rand_int_range(random, 0, 6);
        if (gap <= SET_TS2)
            encode_set(encoder, symbols ? gap : SET_MARKER);
        else if (gap == 3)
            encode_idles(encoder, g_rand_int_range(random, 0, 3));
    }
}

static void assert_received(const Lanes *lanes, const Sent sent[PACKETS])
{
    g_autoptr(Reception) reception = decode_lanes(lanes);
    unsigned errors = 0;
    for (unsigned i = 0; i < reception->cells->len; i++)
        errors += g_array_index(reception->cells, Cell, i).error != CELL_GOOD;
    ck_assert_uint_eq(errors, 0);
    ck_assert_uint_eq(reception->frames->len, PACKETS);
    for (unsigned i = 0; i < PACKETS; i++) {
        const Frame *frame = &g_array_index(reception->frames, Frame, i);
        ck_assert_int_eq(frame->link, sent[i].framing == SEND_LINK_PACKET);
        ck_assert_int_eq(frame->end, sent[i].framing == SEND_BAD_PACKET ? END_BAD : END_GOOD);
        ck_assert_uint_eq(frame->bytes->len, sent[i].length);
        ck_assert_mem_eq(frame->bytes->data, sent[i].bytes, sent[i].length);
    }
}

static Encoder *encoder_for_row(int row)
{
    int line = row / WIDTH_COUNT;
    return encoder_new(line_format(lines[line].speed, row % WIDTH_COUNT, lines[line].fec));
}

TEST_ROWS(random_traffic_comes_through_whole, G_N_ELEMENTS(lines) * WIDTH_COUNT)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Encoder) encoder = encoder_for_row(_i);
    Sent sent[PACKETS];
    send_traffic(encoder, random, sent);
    g_autoptr(Lanes) lanes = lanes_new(encoder);
    assert_received(lanes, sent);
}

TEST_ROWS(deskew_lines_up_lanes_that_are_late_by_any_bits, G_N_ELEMENTS(lines) * WIDTH_COUNT)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(100 + _i);
    g_autoptr(Encoder) encoder = encoder_for_row(_i);
    bool symbols = encoder->format.coding == CODING_8B10B;
    unsigned idle_rows = symbols ? 2 * _i + 1 : 0, delays[MAX_LANES] = {0}, dropped[MAX_LANES];
    encode_idles(encoder, idle_rows);
    encode_set(encoder, symbols ? SET_TS1 : SET_MARKER);
    Sent sent[PACKETS];
    send_traffic(encoder, random, sent);
    g_autoptr(Lanes) lanes = lanes_new(encoder);
    for (unsigned lane = 0; lane < lanes->format.lanes; lane++)
        lanes_delay(lanes, lane, delays[lane] = g_rand_int_range(random, 0, 200));
    ck_assert(lanes_deskew(lanes, dropped));
    for (unsigned lane = 0; lane < lanes->format.lanes; lane++)
        ck_assert_uint_eq(dropped[lane], delays[lane] + 10 * idle_rows);
    assert_received(lanes, sent);
}

TEST_ROWS(idles_alone_cannot_be_deskewed, G_N_ELEMENTS(lines))
{
    g_autoptr(Encoder) encoder = encoder_for_row(_i * WIDTH_COUNT + WIDTH_4X);
    encode_idles(encoder, 300);
    g_autoptr(Lanes) lanes = lanes_new(encoder);
    ck_assert(!lanes_deskew(lanes, (unsigned[MAX_LANES]){0}));
}

/* An ACK's 30 bytes: cells 0 to 31 under 8b/10b, and 0 to 3 under 64b/66b. */
static const struct {
    LinkSpeed speed;
    unsigned cell, bit;
    CellError error;
    unsigned frames;
    FrameEnd end;
} flips[] = {
    {SPEED_SDR, 1, 1, CELL_BAD_CODE, 1, END_GOOD},     /* 100111 0100 to 110111 0100 */
    {SPEED_SDR, 0, 2, CELL_BAD_CODE, 0, END_MISSING},  /* SDP to 111110 1000 */
    {SPEED_SDR, 31, 1, CELL_BAD_CODE, 1, END_MISSING}, /* EGP to 111110 1000 */
    {SPEED_EDR, 1, 0, CELL_BAD_SYNC, 1, END_GOOD},     /* 01 to 11 */
    {SPEED_EDR, 0, 2, CELL_BAD_TYPE, 0, END_MISSING},  /* 0x78 to 0x79 */
    {SPEED_EDR, 3, 2, CELL_BAD_TYPE, 1, END_MISSING},  /* 0xFF to 0xFE */
};

TEST_ROWS(a_bad_bit_is_an_error_and_may_take_a_delimiter_with_it, G_N_ELEMENTS(flips))
{
    g_autoptr(Encoder) encoder = encoder_new(line_format(flips[_i].speed, WIDTH_4X, FEC_OFF));
    encode_packet(encoder, SEND_DATA_PACKET, (const uint8_t[30]){0}, 30);
    encode_idles(encoder, 1);
    g_autoptr(Lanes) lanes = lanes_new(encoder);
    lanes_flip(lanes, flips[_i].cell * lanes->format.cell_bits + flips[_i].bit);
    g_autoptr(Reception) reception = decode_lanes(lanes);
    ck_assert_int_eq(g_array_index(reception->cells, Cell, flips[_i].cell).error, flips[_i].error);
    ck_assert_uint_eq(reception->frames->len, flips[_i].frames);
    if (flips[_i].frames) {
        ck_assert_int_eq(g_array_index(reception->frames, Frame, 0).end, flips[_i].end);
        ck_assert_uint_ge(g_array_index(reception->frames, Frame, 0).bad_cells, 1);
    }
}
