/* Bit errors on one direction of a cable, as the link layer sees them: after any FEC.
 *
 * What is drawn is the distance to the next error, so the cost follows the errors and not the
 * bits. Bursts come at random times and raise the rate while they last. */
#pragma once

#include "models/phy/fec.h"
#include "sim/random.h"

typedef struct {
    double ber;     /* after FEC */
    double raw_ber; /* before it */
    double burst_ber;
    SimTime burst_every, burst_length;
} NoiseConfig;

typedef struct {
    NoiseConfig config;
    double bits_per_ps;
    double steady_rate, burst_rate; /* expected errors for each bit */
    double spread_bits;             /* an error spoils this much more than one bit: its codeword */
    double corrected_rate, uncorrectable_rate; /* codewords for each bit, on average */
    double until_error;                        /* in expected errors */
    SimTime burst_start;                       /* of the current or the next one */
    Random errors, bursts;
} Noise;

static inline bool noise_is_configured(const NoiseConfig *config)
{
    return config->ber > 0 || config->raw_ber > 0 || config->burst_every > 0;
}

void noise_init(Noise *noise, const NoiseConfig *config, uint64_t stream, SimTime now);
/* Suits the rates to a link as it has trained. `fec` may be NULL. */
void noise_tune(Noise *noise, double gbps, const FecCode *fec);

/* Draws the errors among `bits` that start to leave at `start`. Past bursts are forgotten. Gives
 * the positions of up to `most`, in rising order, and returns how many. */
unsigned noise_draw(Noise *noise, SimTime start, unsigned bits, uint16_t *positions, unsigned most);
/* Whether, even between bursts, `bits` in a row have next to no chance of passing whole. */
bool noise_swamps(const Noise *noise, unsigned bits);
/* The first time from `now` on at which `bits` in a row have a fair chance of passing whole:
 * `now`, the end of a fierce burst, or SIM_NEVER. */
SimTime noise_calm_from(Noise *noise, SimTime now, unsigned bits);
/* Expected errors for each bit, over bursts and the time between them. */
double noise_mean_rate(const Noise *noise);
