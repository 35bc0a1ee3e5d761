#include "models/phy/line.h"

LineFormat line_format(LinkSpeed speed, LinkWidth width, FecMode fec)
{
    bool blocks = speed_coding(speed) == CODING_64B66B;
    return (LineFormat){
        .coding = speed_coding(speed),
        .lanes = width_lanes(width),
        .cell_bytes = blocks ? BLOCK_BYTES : 1,
        .cell_bits = blocks ? BLOCK_BITS : SYMBOL_BITS,
        .fec = fec_code(speed, fec),
    };
}

double line_bits_per_cell(const LineFormat *format)
{
    const FecCode *fec = format->fec;
    return fec ? (double)fec->codeword_bits * BLOCK_BYTES / fec->data_bytes : format->cell_bits;
}

double line_parity_per_cell(const LineFormat *format)
{
    const FecCode *fec = format->fec;
    return fec ? (double)fec->parity_bits * BLOCK_BYTES / fec->data_bytes : 0;
}

bool cell_bit(const Cell *cell, LineCoding coding, unsigned bit)
{
    if (coding == CODING_8B10B)
        return cell->coded >> (SYMBOL_BITS - 1 - bit) & 1;
    if (bit < SYNC_BITS)
        return cell->sync >> (SYNC_BITS - 1 - bit) & 1;
    return cell->coded >> (bit - SYNC_BITS) & 1;
}

Cell cell_from_bits(const uint8_t *bits, LineCoding coding)
{
    Cell cell = {0};
    if (coding == CODING_8B10B) {
        for (unsigned bit = 0; bit < SYMBOL_BITS; bit++)
            cell.coded = cell.coded << 1 | bits[bit];
        return cell;
    }
    cell.sync = bits[0] << 1 | bits[1];
    for (unsigned bit = SYNC_BITS; bit < BLOCK_BITS; bit++)
        cell.coded |= (uint64_t)bits[bit] << (bit - SYNC_BITS);
    return cell;
}

LineState line_state_at_reset(void)
{
    LineState state = {0};
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        state.scramblers[lane] = SCRAMBLER_AT_RESET;
    return state;
}

Scrambler *line_scrambler(LineState *state, const LineFormat *format, unsigned lane)
{
    return &state->scramblers[format->fec && !format->fec->per_lane ? 0 : lane];
}
