#include "models/phy/decoder.h"

typedef struct {
    const LineFormat *format;
    LineState state;
    GArray *frames;
    Frame *open; /* NULL between packets */
} Decoder;

static void start_frame(Decoder *decoder, bool link)
{
    Frame frame = {link, END_MISSING, 0, g_byte_array_new(), g_byte_array_new()};
    g_array_append_val(decoder->frames, frame);
    decoder->open = &g_array_index(decoder->frames, Frame, decoder->frames->len - 1);
}

/* Outside a packet, bytes are idles and are dropped. */
static void add_bytes(Decoder *decoder, const Cell *cell, uint64_t bytes, unsigned count)
{
    Frame *frame = decoder->open;
    if (!frame)
        return;
    frame->bad_cells += cell->error != CELL_GOOD;
    uint8_t unreadable = cell->error > CELL_BAD_DISPARITY;
    for (unsigned i = 0; i < count; i++) {
        g_byte_array_append(frame->bytes, &(uint8_t){bytes >> 8 * i}, 1);
        g_byte_array_append(frame->unreadable, &unreadable, 1);
    }
}

static void end_frame(Decoder *decoder, FrameEnd end)
{
    if (decoder->open)
        decoder->open->end = end;
    decoder->open = NULL;
}

static void decode_symbol(Decoder *decoder, Cell *cell, unsigned lane, bool first_row)
{
    static const CellError errors[] = {[SYMBOL_GOOD] = CELL_GOOD,
                                       [SYMBOL_WRONG_DISPARITY] = CELL_BAD_DISPARITY,
                                       [SYMBOL_NO_CODE] = CELL_BAD_CODE};
    Symbol symbol;
    cell->positive = decoder->state.positive[lane];
    cell->error = errors[symbol_decode(cell->coded, &decoder->state.positive[lane], &symbol)];
    cell->plain = symbol;
    if (first_row && symbol == SYMBOL_COM)
        cell->error = CELL_GOOD;
    if (symbol == SYMBOL_SDP || symbol == SYMBOL_SLP)
        start_frame(decoder, symbol == SYMBOL_SLP);
    add_bytes(decoder, cell, symbol, symbol < SYMBOL_CONTROL);
    if (symbol == SYMBOL_EGP || symbol == SYMBOL_EBP)
        end_frame(decoder, symbol == SYMBOL_EGP ? END_GOOD : END_BAD);
    else if (symbol & SYMBOL_CONTROL && symbol != SYMBOL_SDP && symbol != SYMBOL_SLP)
        end_frame(decoder, END_MISSING);
}

typedef struct {
    uint8_t type, bytes;
    bool starts, ends;
    FrameEnd end;
} BlockType;

static const BlockType block_types[] = {
    {BLOCK_IDLE, 0, false, true, END_MISSING},  {BLOCK_START, 7, true, false, END_MISSING},
    {BLOCK_LINK, 6, true, true, END_GOOD},      {BLOCK_END_3, 3, false, true, END_GOOD},
    {BLOCK_END_7, 7, false, true, END_GOOD},    {BLOCK_BAD_END_3, 3, false, true, END_BAD},
    {BLOCK_BAD_END_7, 7, false, true, END_BAD},
};

static const BlockType *find_block_type(uint8_t type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(block_types); i++)
        if (block_types[i].type == type)
            return &block_types[i];
    return NULL;
}

/* A marker with a few bad bits is still one, and stays out of the descrambler. */
static bool take_marker(Cell *cell)
{
    enum { MOST_BAD_BITS = 8 };
    if (cell->sync == SYNC_DATA ||
        __builtin_popcountll(cell->coded ^ ALIGNMENT_MARKER) > MOST_BAD_BITS)
        return false;
    cell->plain = cell->coded;
    if (cell->sync != SYNC_CONTROL)
        cell->error = CELL_BAD_SYNC;
    else if (cell->coded != ALIGNMENT_MARKER)
        cell->error = CELL_BAD_TYPE;
    return true;
}

static void decode_block(Decoder *decoder, Cell *cell, unsigned lane)
{
    if (take_marker(cell))
        return;
    cell->plain = descramble(line_scrambler(&decoder->state, decoder->format, lane), cell->coded);
    const BlockType *type = cell->sync == SYNC_CONTROL ? find_block_type(cell->plain) : NULL;
    if (!type) {
        if (cell->sync != SYNC_DATA)
            cell->error = cell->sync == SYNC_CONTROL ? CELL_BAD_TYPE : CELL_BAD_SYNC;
        add_bytes(decoder, cell, cell->plain, BLOCK_BYTES);
        return;
    }
    if (type->starts)
        start_frame(decoder, type->type == BLOCK_LINK);
    add_bytes(decoder, cell, cell->plain >> 8, type->bytes);
    if (type->ends)
        end_frame(decoder, type->end);
}

static void frame_clear(void *data)
{
    Frame *frame = data;
    g_byte_array_unref(frame->bytes);
    g_byte_array_unref(frame->unreadable);
}

Reception *decode_lanes(const Lanes *lanes)
{
    const LineFormat *format = &lanes->format;
    Reception *reception = g_new(Reception, 1);
    reception->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    reception->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_array_set_clear_func(reception->frames, frame_clear);
    Decoder decoder = {format, line_state_at_reset(), reception->frames, NULL};
    for (unsigned i = 0;; i++) {
        unsigned lane = i % format->lanes, first_bit = i / format->lanes * format->cell_bits;
        if (first_bit + format->cell_bits > lanes->bits[lane]->len)
            return reception;
        Cell cell = cell_from_bits(lanes->bits[lane]->data + first_bit, format->coding);
        if (format->coding == CODING_8B10B)
            decode_symbol(&decoder, &cell, lane, first_bit == 0);
        else
            decode_block(&decoder, &cell, lane);
        g_array_append_val(reception->cells, cell);
    }
}

void reception_free(Reception *reception)
{
    g_array_unref(reception->cells);
    g_array_unref(reception->frames);
    g_free(reception);
}
