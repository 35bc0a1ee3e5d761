/* What the encoder and the decoder share. A cell is one 8b/10b symbol or one 64b/66b block. Cells
 * go to the lanes in turn: cell i is on lane i % lanes, in row i / lanes. Where FEC is on, cells
 * are what goes into it and comes out of it. */
#pragma once

#include "models/phy/code_64b66b.h"
#include "models/phy/code_8b10b.h"
#include "models/phy/fec.h"

enum { MAX_LANES = 12 };

typedef struct {
    LineCoding coding;
    unsigned lanes;
    unsigned cell_bytes, cell_bits; /* before and after coding */
    const FecCode *fec;             /* NULL for none */
} LineFormat;

LineFormat line_format(LinkSpeed speed, LinkWidth width, FecMode fec);
/* A cell's share of the line, with FEC's transcoding and parity; and of that, the parity. */
double line_bits_per_cell(const LineFormat *format);
double line_parity_per_cell(const LineFormat *format);

typedef enum {
    CELL_GOOD,
    CELL_BAD_DISPARITY, /* its byte can still be read */
    CELL_BAD_CODE,
    CELL_BAD_SYNC,
    CELL_BAD_TYPE,
} CellError;

typedef struct {
    uint64_t plain; /* a Symbol, or a block's bytes with the first one lowest */
    uint64_t coded; /* ten bits, or the scrambled bytes */
    uint8_t sync;   /* of a block */
    bool positive;  /* the running disparity before a symbol */
    CellError error;
} Cell;

/* Bits count in the order in which they are sent. */
bool cell_bit(const Cell *cell, LineCoding coding, unsigned bit);
/* From its line bits, one in each byte; `plain` is left for the decoder. */
Cell cell_from_bits(const uint8_t *bits, LineCoding coding);

/* The state that one end of a line keeps from cell to cell. */
typedef struct {
    bool positive[MAX_LANES];
    Scrambler scramblers[MAX_LANES];
} LineState;

LineState line_state_at_reset(void);
/* Each lane has its own scrambler, except under RS-FEC, where the port has one. */
Scrambler *line_scrambler(LineState *state, const LineFormat *format, unsigned lane);
