#include "models/phy/rate.h"

#include <math.h>
#include <stddef.h>

const char *const speed_names[] = {"SDR", "DDR", "QDR", "FDR10", "FDR", "EDR", "HDR", "NDR", NULL};
const char *const width_names[] = {"1x", "2x", "4x", "8x", "12x", NULL};

/* Of every `line_bits` that a lane signals, `data_bits` are data. HDR and NDR carry 20 transcoded
 * blocks of 256 data bits in each RS(544,514) codeword of 5,440 bits. */
static const struct {
    double lane_gbps;
    LineCoding coding;
    unsigned data_bits, line_bits;
} speeds[SPEED_COUNT] = {
    [SPEED_SDR] = {2.5, CODING_8B10B, 8, 10},
    [SPEED_DDR] = {5, CODING_8B10B, 8, 10},
    [SPEED_QDR] = {10, CODING_8B10B, 8, 10},
    [SPEED_FDR10] = {10.3125, CODING_64B66B, 64, 66},
    [SPEED_FDR] = {14.0625, CODING_64B66B, 64, 66},
    [SPEED_EDR] = {25.78125, CODING_64B66B, 64, 66},
    [SPEED_HDR] = {53.125, CODING_64B66B, 5120, 5440},
    [SPEED_NDR] = {106.25, CODING_64B66B, 5120, 5440},
};

LineCoding speed_coding(LinkSpeed speed)
{
    return speeds[speed].coding;
}

unsigned width_lanes(LinkWidth width)
{
    static const unsigned lanes[WIDTH_COUNT] = {1, 2, 4, 8, 12};
    return lanes[width];
}

double link_data_gbps(LinkSpeed speed, LinkWidth width)
{
    return width_lanes(width) * speeds[speed].lane_gbps * speeds[speed].data_bits /
           speeds[speed].line_bits;
}

unsigned slot_bytes(LinkSpeed speed, LinkWidth width)
{
    return speed_coding(speed) == CODING_8B10B ? width_lanes(width) : BLOCK_BYTES;
}

FineTime slot_time(LinkSpeed speed, LinkWidth width)
{
    double picoseconds = 8.0 * slot_bytes(speed, width) * SIM_NS / link_data_gbps(speed, width);
    return (FineTime)ceil(ldexp(picoseconds, FINE_TIME_BITS));
}
