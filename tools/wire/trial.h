/* One crossing of a link: the subject is encoded, its lanes are delayed and their bits flipped as
 * the flags ask, and a receiver decodes what arrives. */
#pragma once

#include "models/phy/decoder.h"
#include "models/wire/dissect.h"
#include "tools/wire/subject.h"

typedef struct {
    const WireOptions *options;
    LineFormat format;
    WireSubject subject;
    GArray *parts; /* PacketPart */
    /* The subject's cells. What the receiver deskews by may come before, and idles follow. */
    unsigned first_cell, cell_count;
    Encoder *sent;
    unsigned rows;
    unsigned delays[MAX_LANES], delays_found[MAX_LANES];
    GArray *flips, *unrepaired; /* LineBit, rising: before and after FEC */
    Reception *received;
} WireTrial;

/* Borrows the options. */
WireTrial *wire_trial_run(const WireOptions *options, GError **error);
void wire_trial_free(WireTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WireTrial, wire_trial_free)

bool wire_flipped(const WireTrial *trial, unsigned cell, unsigned bit);
bool wire_any_flipped(const WireTrial *trial, unsigned cell, unsigned first_bit, unsigned bits);

static inline const Cell *sent_cell(const WireTrial *trial, unsigned cell)
{
    return &g_array_index(trial->sent->cells, Cell, cell);
}

static inline const Cell *received_cell(const WireTrial *trial, unsigned cell)
{
    return &g_array_index(trial->received->cells, Cell, cell);
}

/* Whether the receiver finds an error in the cell, or reads it as another. */
bool wire_cell_spoiled(const WireTrial *trial, unsigned cell);
