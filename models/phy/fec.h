/* Forward error correction, accounted for by arithmetic: which code a link runs, the delay that it
 * adds and the errors that it corrects. No parity is computed. Its cost in rate is in rate.c. */
#pragma once

#include "models/phy/rate.h"

typedef enum { FEC_AUTO, FEC_OFF, FEC_FIRE, FEC_RS } FecMode;

extern const char *const fec_mode_names[]; /* NULL-terminated */

typedef struct {
    const char *name;
    unsigned codeword_bits; /* on the line, parity included */
    unsigned parity_bits;
    unsigned data_bytes; /* in a codeword */
    unsigned symbol_bits;
    unsigned symbols_corrected;
    bool per_lane; /* each lane has codewords of its own; otherwise one spans all lanes */
    SimTime decode_time;
} FecCode;

/* Whether a link of this speed can run as `mode` asks. FEC_AUTO always can. */
bool fec_allowed(LinkSpeed speed, FecMode mode);
/* NULL for none. A mode that the speed does not allow counts as FEC_AUTO: none up to EDR, and
 * RS(544,514) at HDR and NDR. */
const FecCode *fec_code(LinkSpeed speed, FecMode mode);

/* What a code adds to one crossing of a link; 0 for NULL. The receiver gathers a whole codeword
 * and then decodes it. The sender is assumed to add nothing, as parity follows the data. */
SimTime fec_latency(const FecCode *code, LinkSpeed speed, LinkWidth width);

/* For one codeword. */
typedef struct {
    double corrected;      /* the chance that it has errors, and all are corrected */
    double uncorrectable;  /* the chance that it has too many */
    double corrected_bits; /* the mean over all codewords, clean and uncorrectable ones too */
} FecOdds;

/* For independent bit errors, at a rate from 0 to 1. */
FecOdds fec_odds(const FecCode *code, double raw_ber);
