#include "models/phy/encoder.h"

#include <string.h>

enum { TRAINING_SYMBOLS = 16, TS1_BYTE = 0x4A, TS2_BYTE = 0x45 };
enum { IDLE_REGISTER_MASK = 0x7FF, IDLE_SEED = 0x4D2 /* any but 0 will do */ };

static const uint8_t lane_numbers[MAX_LANES] = {0x00, 0x01, 0x02, 0x04, 0x08, 0x0F,
                                                0x10, 0x17, 0x18, 0x1B, 0x1D, 0x1E};

Encoder *encoder_new(LineFormat format)
{
    Encoder *encoder = g_new(Encoder, 1);
    *encoder = (Encoder){format, g_array_new(FALSE, FALSE, sizeof(Cell)), line_state_at_reset(),
                         IDLE_SEED};
    return encoder;
}

void encoder_free(Encoder *encoder)
{
    g_array_unref(encoder->cells);
    g_free(encoder);
}

static unsigned next_lane(const Encoder *encoder)
{
    return encoder->cells->len % encoder->format.lanes;
}

static void put_symbol(Encoder *encoder, Symbol symbol)
{
    bool *positive = &encoder->state.positive[next_lane(encoder)];
    Cell cell = {.plain = symbol, .positive = *positive};
    cell.coded = symbol_encode(symbol, positive);
    g_array_append_val(encoder->cells, cell);
}

static void fill_row(Encoder *encoder, Symbol symbol)
{
    do
        put_symbol(encoder, symbol);
    while (next_lane(encoder) != 0);
}

static void put_block(Encoder *encoder, unsigned sync, uint64_t plain)
{
    Scrambler *scrambler = line_scrambler(&encoder->state, &encoder->format, next_lane(encoder));
    Cell cell = {.plain = plain, .coded = scramble(scrambler, plain), .sync = sync};
    g_array_append_val(encoder->cells, cell);
}

static uint64_t load_bytes(const uint8_t *bytes, size_t count)
{
    uint64_t word = 0;
    memcpy(&word, bytes, count);
    return GUINT64_FROM_LE(word);
}

static void put_control_block(Encoder *encoder, unsigned type, const uint8_t *bytes, size_t count)
{
    put_block(encoder, SYNC_CONTROL, type | load_bytes(bytes, count) << 8);
}

static void frame_in_symbols(Encoder *encoder, Framing framing, const uint8_t *bytes, size_t length)
{
    put_symbol(encoder, framing == SEND_LINK_PACKET ? SYMBOL_SLP : SYMBOL_SDP);
    for (size_t i = 0; i < length; i++)
        put_symbol(encoder, bytes[i]);
    put_symbol(encoder, framing == SEND_BAD_PACKET ? SYMBOL_EBP : SYMBOL_EGP);
    if (next_lane(encoder) != 0)
        fill_row(encoder, SYMBOL_PAD);
}

static void frame_in_blocks(Encoder *encoder, Framing framing, const uint8_t *bytes, size_t length)
{
    static const uint8_t end_types[2][2] = {{BLOCK_END_3, BLOCK_END_7},
                                            {BLOCK_BAD_END_3, BLOCK_BAD_END_7}};
    if (framing == SEND_LINK_PACKET) {
        put_control_block(encoder, BLOCK_LINK, bytes, length);
        return;
    }
    size_t done = BLOCK_BYTES - 1;
    put_control_block(encoder, BLOCK_START, bytes, done);
    for (; length - done >= BLOCK_BYTES; done += BLOCK_BYTES)
        put_block(encoder, SYNC_DATA, load_bytes(bytes + done, BLOCK_BYTES));
    size_t rest = length - done;
    put_control_block(encoder, end_types[framing == SEND_BAD_PACKET][rest == 7], bytes + done,
                      rest);
}

void encode_packet(Encoder *encoder, Framing framing, const uint8_t *bytes, size_t length)
{
    g_assert(length % 4 == 2 && (length < BLOCK_BYTES) == (framing == SEND_LINK_PACKET));
    if (encoder->format.coding == CODING_8B10B)
        frame_in_symbols(encoder, framing, bytes, length);
    else
        frame_in_blocks(encoder, framing, bytes, length);
}

/* Eight steps of x^11 + x^9 + 1. */
static uint8_t next_idle_byte(Encoder *encoder)
{
    unsigned bits = encoder->idle_register;
    for (int step = 0; step < 8; step++)
        bits = (bits << 1 | ((bits >> 10 ^ bits >> 8) & 1)) & IDLE_REGISTER_MASK;
    encoder->idle_register = bits;
    return (uint8_t)bits;
}

void encode_idles(Encoder *encoder, unsigned rows)
{
    unsigned lanes = encoder->format.lanes;
    unsigned end = ((encoder->cells->len + lanes - 1) / lanes + rows) * lanes;
    while (encoder->cells->len < end)
        if (encoder->format.coding == CODING_8B10B)
            fill_row(encoder, next_idle_byte(encoder));
        else
            put_block(encoder, SYNC_CONTROL, BLOCK_IDLE);
}

static void put_markers(Encoder *encoder)
{
    Cell marker = {.plain = ALIGNMENT_MARKER, .coded = ALIGNMENT_MARKER, .sync = SYNC_CONTROL};
    encode_idles(encoder, 0);
    for (unsigned lane = 0; lane < encoder->format.lanes; lane++)
        g_array_append_val(encoder->cells, marker);
}

static void put_skip(Encoder *encoder)
{
    for (unsigned row = 0; row < SKIP_SYMBOLS; row++)
        fill_row(encoder, row == 0 ? SYMBOL_COM : SYMBOL_SKP);
}

static void put_training(Encoder *encoder, uint8_t identifier)
{
    fill_row(encoder, SYMBOL_COM);
    for (unsigned lane = 0; lane < encoder->format.lanes; lane++)
        put_symbol(encoder, lane_numbers[lane]);
    for (unsigned row = 2; row < TRAINING_SYMBOLS; row++)
        fill_row(encoder, identifier);
}

void encode_set(Encoder *encoder, OrderedSet set)
{
    g_assert((set == SET_MARKER) == (encoder->format.coding == CODING_64B66B));
    if (set == SET_MARKER)
        put_markers(encoder);
    else if (set == SET_SKIP)
        put_skip(encoder);
    else
        put_training(encoder, set == SET_TS1 ? TS1_BYTE : TS2_BYTE);
}
