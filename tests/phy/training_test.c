#include "models/phy/training.h"
#include "tests/support/test.h"

#define RATE(width, speed)                                                                         \
    {                                                                                              \
        SPEED_##speed, WIDTH_##width                                                               \
    }

static const struct {
    LinkRate a, b;
    Medium medium;
    LinkRate agreed;
} pairs[] = {
    {RATE(4X, DDR), RATE(4X, SDR), {CABLE_DAC, 2, 12}, RATE(4X, SDR)},
    {RATE(12X, SDR), RATE(4X, QDR), {CABLE_DAC, 2, 12}, RATE(4X, SDR)},
    {RATE(4X, HDR), RATE(4X, HDR), {CABLE_DAC, 2, 12}, RATE(4X, HDR)},
    {RATE(4X, HDR), RATE(4X, HDR), {CABLE_DAC, 5, 12}, RATE(4X, EDR)},
    {RATE(4X, NDR), RATE(4X, NDR), {CABLE_DAC, 7, 12}, RATE(4X, QDR)},
    {RATE(12X, QDR), RATE(12X, QDR), {CABLE_DAC, 2, 11}, RATE(8X, QDR)},
    {RATE(4X, EDR), RATE(4X, EDR), {CABLE_DAC, 2, 3}, RATE(1X, EDR)},
    {RATE(4X, HDR), RATE(4X, HDR), {CABLE_DAC, 2, 3}, RATE(2X, HDR)},
    {RATE(4X, HDR), RATE(4X, HDR), {CABLE_DAC, 5, 3}, RATE(1X, EDR)},
};

TEST_ROWS(ends_agree_on_the_best_that_both_enable_and_the_cable_carries, G_N_ELEMENTS(pairs))
{
    LinkRate agreed;
    ck_assert(training_agree(pairs[_i].a, pairs[_i].b, pairs[_i].medium, &agreed));
    ck_assert_int_eq(agreed.speed, pairs[_i].agreed.speed);
    ck_assert_int_eq(agreed.width, pairs[_i].agreed.width);
}

TEST(nothing_trains_without_lane_0_or_past_the_reach_of_sdr)
{
    LinkRate edr = RATE(4X, EDR), agreed;
    ck_assert(!training_agree(edr, edr, (Medium){CABLE_DAC, 2, 0}, &agreed));
    ck_assert(!training_agree(edr, edr, (Medium){CABLE_DAC, 15.1, 12}, &agreed));
    ck_assert(!training_agree(edr, edr, (Medium){CABLE_LR, 176e3, 12}, &agreed));
}
