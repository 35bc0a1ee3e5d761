#include "models/phy/noise.h"

#include <float.h>
#include <glib.h>
#include <math.h>

/* With this many errors to expect, one try in 400 passes whole. Even at SDR a recovery has time for
 * ten times as many, so a link that can train does not flap from steady noise. */
#define HOPELESS_ERRORS 6

static double draw_exponential(Random *random)
{
    return -log(ldexp((double)(random_next(random) >> 11) + 0.5, -53));
}

static SimTime draw_gap(Noise *noise)
{
    SimTime mean = noise->config.burst_every - noise->config.burst_length;
    return (SimTime)(draw_exponential(&noise->bursts) * mean);
}

void noise_init(Noise *noise, const NoiseConfig *config, uint64_t stream, SimTime now)
{
    *noise =
        (Noise){*config, .errors = random_stream(stream, 0), .bursts = random_stream(stream, 1)};
    noise->until_error = draw_exponential(&noise->errors);
    noise->burst_start = config->burst_every ? now + draw_gap(noise) : SIM_NEVER;
}

/* The rate at which `trials` tries in a row all pass with chance 1 - `chance`. */
static double rate_for(double chance, double trials)
{
    return -log1p(-fmin(chance, 1 - DBL_EPSILON)) / trials;
}

static double rate_after(const FecCode *fec, double raw_ber)
{
    return fec ? rate_for(fec_odds(fec, raw_ber).uncorrectable, 8.0 * fec->data_bytes)
               : rate_for(raw_ber, 1);
}

static double mean_over_bursts(const NoiseConfig *config, double steady, double burst)
{
    double share = config->burst_every ? (double)config->burst_length / config->burst_every : 0;
    return (1 - share) * steady + share * burst;
}

static void tune_codewords(Noise *noise, const FecCode *fec, double burst_raw_ber)
{
    const NoiseConfig *config = &noise->config;
    double bits = 8.0 * fec->data_bytes;
    FecOdds steady = fec_odds(fec, config->raw_ber), burst = fec_odds(fec, burst_raw_ber);
    noise->spread_bits = config->ber == 0 ? bits - 1 : 0;
    noise->corrected_rate = mean_over_bursts(config, steady.corrected, burst.corrected) / bits;
    noise->uncorrectable_rate = mean_over_bursts(config, -expm1(-noise->steady_rate * bits),
                                                 -expm1(-noise->burst_rate * bits)) /
                                bits;
}

void noise_tune(Noise *noise, double gbps, const FecCode *fec)
{
    const NoiseConfig *config = &noise->config;
    double burst_raw_ber = fmin(config->raw_ber + config->burst_ber, 0.5);
    noise->bits_per_ps = gbps / SIM_NS;
    noise->steady_rate = rate_for(config->ber, 1) + rate_after(fec, config->raw_ber);
    noise->burst_rate = rate_for(config->ber, 1) + rate_after(fec, burst_raw_ber);
    noise->spread_bits = noise->corrected_rate = noise->uncorrectable_rate = 0;
    if (fec)
        tune_codewords(noise, fec, burst_raw_ber);
}

double noise_mean_rate(const Noise *noise)
{
    return mean_over_bursts(&noise->config, noise->steady_rate, noise->burst_rate);
}

/* The rate at `now`, and when it next changes. */
static double rate_at(Noise *noise, SimTime now, SimTime *change)
{
    SimTime length = noise->config.burst_length;
    if (now >= noise->burst_start && now - noise->burst_start >= length) {
        /* Bursts have no memory, so after a long silence there is no need to play them all. */
        SimTime ended = MAX(noise->burst_start + length, now - 32 * noise->config.burst_every);
        while ((noise->burst_start = ended + draw_gap(noise)) + length <= now)
            ended = noise->burst_start + length;
    }
    bool in_burst = now >= noise->burst_start;
    *change = noise->burst_start + (in_burst ? length : 0);
    return in_burst ? noise->burst_rate : noise->steady_rate;
}

static bool is_hopeless(const Noise *noise, double rate, unsigned bits)
{
    return rate * (bits + noise->spread_bits) > HOPELESS_ERRORS;
}

bool noise_swamps(const Noise *noise, unsigned bits)
{
    const NoiseConfig *config = &noise->config;
    double bits_between_bursts = (config->burst_every - config->burst_length) * noise->bits_per_ps;
    return is_hopeless(noise, noise->steady_rate, bits) ||
           (config->burst_every && is_hopeless(noise, noise->burst_rate, bits) &&
            bits > HOPELESS_ERRORS * bits_between_bursts);
}

SimTime noise_calm_from(Noise *noise, SimTime now, unsigned bits)
{
    if (noise_swamps(noise, bits))
        return SIM_NEVER;
    SimTime change;
    return is_hopeless(noise, rate_at(noise, now, &change), bits) ? change : now;
}

unsigned noise_draw(Noise *noise, SimTime start, unsigned bits, uint16_t *positions, unsigned most)
{
    double exposure = (bits + noise->spread_bits) / bits;
    unsigned count = 0;
    double at = 0;
    for (SimTime now = start; at < bits && count < most;) {
        double rate = exposure * rate_at(noise, now, &now);
        double end = fmin(bits, (double)(now - start) * noise->bits_per_ps);
        while (count < most && noise->until_error < rate * (end - at)) {
            at += noise->until_error / rate;
            noise->until_error = draw_exponential(&noise->errors);
            if (count == 0 || positions[count - 1] != (uint16_t)at)
                positions[count++] = (uint16_t)fmin(at, bits - 1);
        }
        if (count < most)
            noise->until_error -= rate * (end - at);
        at = end;
    }
    return count;
}
