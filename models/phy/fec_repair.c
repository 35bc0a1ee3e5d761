#include "models/phy/fec_repair.h"

typedef struct {
    unsigned codeword, bit;
} Place;

typedef struct {
    unsigned bad_symbols;
    unsigned symbol_end; /* of the last bad one */
} Damage;

static Place place_of(const LineFormat *format, LineBit bit)
{
    unsigned streams = format->fec->per_lane ? format->lanes : 1;
    unsigned blocks = format->fec->data_bytes / BLOCK_BYTES;
    unsigned cell = bit / BLOCK_BITS, in_stream = cell / streams;
    return (Place){in_stream / blocks * streams + cell % streams,
                   in_stream % blocks * BLOCK_BITS + bit % BLOCK_BITS};
}

/* Reed-Solomon symbols lie on a grid, but a Fire code's one burst may start at any bit. */
static void add_damage(Damage *damage, const FecCode *code, unsigned bit)
{
    if (bit < damage->symbol_end)
        return;
    unsigned start = code->symbols_corrected == 1 ? bit : bit - bit % code->symbol_bits;
    damage->symbol_end = start + code->symbol_bits;
    damage->bad_symbols++;
}

GArray *fec_repair(const LineFormat *format, const GArray *bad_bits)
{
    if (!format->fec)
        return g_array_copy((GArray *)bad_bits);
    g_autoptr(GArray) codewords = g_array_new(FALSE, TRUE, sizeof(Damage));
    for (unsigned i = 0; i < bad_bits->len; i++) {
        Place place = place_of(format, g_array_index(bad_bits, LineBit, i));
        g_array_set_size(codewords, MAX(codewords->len, place.codeword + 1));
        add_damage(&g_array_index(codewords, Damage, place.codeword), format->fec, place.bit);
    }
    GArray *left = g_array_new(FALSE, FALSE, sizeof(LineBit));
    for (unsigned i = 0; i < bad_bits->len; i++) {
        LineBit bit = g_array_index(bad_bits, LineBit, i);
        const Damage *damage = &g_array_index(codewords, Damage, place_of(format, bit).codeword);
        if (damage->bad_symbols > format->fec->symbols_corrected)
            g_array_append_val(left, bit);
    }
    return left;
}
