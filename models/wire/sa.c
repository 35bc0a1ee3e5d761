#include "models/wire/sa.h"

static const unsigned rates_mbps[MOST_RATE_CODE + 1 - LEAST_RATE_CODE] = {
    2500,   10000, 30000,  5000,   20000,  40000, 60000, 80000,  120000, 14000,  56000,   112000,
    168000, 25000, 100000, 200000, 300000, 28000, 50000, 400000, 600000, 800000, 1200000,
};

unsigned mbps_of_code(unsigned code)
{
    return code - LEAST_RATE_CODE < G_N_ELEMENTS(rates_mbps) ? rates_mbps[code - LEAST_RATE_CODE]
                                                             : 0;
}

unsigned code_of_rate(unsigned mbps)
{
    unsigned best = LEAST_RATE_CODE;
    for (unsigned code = best; code <= MOST_RATE_CODE; code++)
        if (mbps_of_code(code) <= mbps && mbps_of_code(code) > mbps_of_code(best))
            best = code;
    return best;
}
