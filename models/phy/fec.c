#include "models/phy/fec.h"

#include <math.h>
#include <stddef.h>

const char *const fec_mode_names[] = {"auto", "off", "fire", "rs", NULL};

/* Assumed. A Fire decoder corrects as it shifts the codeword out, and needs no time of its own. */
#define RS_DECODE_TIME (50 * SIM_NS)

/* The Fire code corrects one burst of 11 bits, which counts here as one symbol of 192. */
static const FecCode fire = {"Fire(2112,2080)", 2112, 32, 256, 11, 1, true, 0};
static const FecCode rs528 = {"RS(528,514)", 5280, 140, 640, 10, 7, false, RS_DECODE_TIME};
static const FecCode rs544 = {"RS(544,514)", 5440, 300, 640, 10, 15, false, RS_DECODE_TIME};

static const FecCode *const codes[SPEED_COUNT][FEC_RS + 1] = {
    [SPEED_FDR] = {[FEC_FIRE] = &fire, [FEC_RS] = &rs528},
    [SPEED_EDR] = {[FEC_RS] = &rs528},
    [SPEED_HDR] = {[FEC_AUTO] = &rs544, [FEC_RS] = &rs544},
    [SPEED_NDR] = {[FEC_AUTO] = &rs544, [FEC_RS] = &rs544},
};

bool fec_allowed(LinkSpeed speed, FecMode mode)
{
    if (mode == FEC_OFF)
        return !codes[speed][FEC_AUTO];
    return mode == FEC_AUTO || codes[speed][mode];
}

const FecCode *fec_code(LinkSpeed speed, FecMode mode)
{
    return codes[speed][fec_allowed(speed, mode) ? mode : FEC_AUTO];
}

SimTime fec_latency(const FecCode *code, LinkSpeed speed, LinkWidth width)
{
    if (!code)
        return 0;
    double gbps = link_data_gbps(speed, code->per_lane ? WIDTH_1X : width);
    return llround(8.0 * code->data_bytes * SIM_NS / gbps) + code->decode_time;
}

/* The count of bad symbols is binomial. Both tails are summed term by term, from logarithms,
 * because one minus the other would lose a chance below 1e-16. */
FecOdds fec_odds(const FecCode *code, double raw_ber)
{
    if (raw_ber <= 0 || raw_ber >= 1)
        return (FecOdds){.uncorrectable = raw_ber >= 1};
    unsigned symbols = code->codeword_bits / code->symbol_bits;
    double log_good = code->symbol_bits * log1p(-raw_ber), bad = -expm1(log_good);
    double bits_per_bad_symbol = code->symbol_bits * raw_ber / bad;
    double log_chance = symbols * log_good;
    FecOdds odds = {0};
    for (unsigned count = 1; count <= symbols; count++) {
        log_chance += log(bad * (symbols - count + 1) / count) - log_good;
        double chance = exp(log_chance);
        if (count <= code->symbols_corrected) {
            odds.corrected += chance;
            odds.corrected_bits += chance * count * bits_per_bad_symbol;
        } else {
            odds.uncorrectable += chance;
        }
    }
    odds.uncorrectable = fmin(odds.uncorrectable, 1);
    return odds;
}
