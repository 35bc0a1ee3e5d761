#include "models/phy/lanes.h"

static void append_cell(GByteArray *bits, const Cell *cell, const LineFormat *format)
{
    for (unsigned bit = 0; bit < format->cell_bits; bit++)
        g_byte_array_append(bits, &(uint8_t){cell_bit(cell, format->coding, bit)}, 1);
}

Lanes *lanes_new(const Encoder *encoder)
{
    const LineFormat *format = &encoder->format;
    Lanes *lanes = g_new0(Lanes, 1);
    lanes->format = *format;
    for (unsigned lane = 0; lane < format->lanes; lane++) {
        lanes->bits[lane] = g_byte_array_new();
        for (unsigned i = lane; i < encoder->cells->len; i += format->lanes)
            append_cell(lanes->bits[lane], &g_array_index(encoder->cells, Cell, i), format);
    }
    return lanes;
}

void lanes_free(Lanes *lanes)
{
    for (unsigned lane = 0; lane < lanes->format.lanes; lane++)
        g_byte_array_unref(lanes->bits[lane]);
    g_free(lanes);
}

/* Until its signal comes, a lane toggles, which can pass for no comma or marker. */
void lanes_delay(Lanes *lanes, unsigned lane, unsigned bits)
{
    g_autofree uint8_t *toggles = g_malloc(bits);
    for (unsigned bit = 0; bit < bits; bit++)
        toggles[bit] = bit % 2;
    g_byte_array_prepend(lanes->bits[lane], toggles, bits);
}

static bool is_landmark(const uint8_t *bits, LineCoding coding)
{
    Cell cell = cell_from_bits(bits, coding);
    if (coding == CODING_64B66B)
        return cell.sync == SYNC_CONTROL && cell.coded == ALIGNMENT_MARKER;
    Symbol symbol;
    symbol_decode(cell.coded, &cell.positive, &symbol);
    return symbol == SYMBOL_COM;
}

static bool find_landmark(const GByteArray *bits, const LineFormat *format, unsigned *at)
{
    for (*at = 0; *at + format->cell_bits <= bits->len; ++*at)
        if (is_landmark(bits->data + *at, format->coding))
            return true;
    return false;
}

bool lanes_deskew(Lanes *lanes, unsigned dropped[MAX_LANES])
{
    for (unsigned lane = 0; lane < lanes->format.lanes; lane++)
        if (!find_landmark(lanes->bits[lane], &lanes->format, &dropped[lane]))
            return false;
    for (unsigned lane = 0; lane < lanes->format.lanes; lane++)
        g_byte_array_remove_range(lanes->bits[lane], 0, dropped[lane]);
    return true;
}

void lanes_flip(Lanes *lanes, LineBit bit)
{
    unsigned count = lanes->format.lanes, cell_bits = lanes->format.cell_bits;
    unsigned cell = bit / cell_bits;
    lanes->bits[cell % count]->data[cell / count * cell_bits + bit % cell_bits] ^= 1;
}
