#include <math.h>

#include "models/phy/fec.h"
#include "tests/support/test.h"

static const struct {
    LinkSpeed speed;
    FecMode mode;
    bool allowed;
    const char *code;
} choices[] = {
    {SPEED_QDR, FEC_OFF, true, NULL},           {SPEED_QDR, FEC_RS, false, NULL},
    {SPEED_FDR10, FEC_FIRE, false, NULL},       {SPEED_FDR, FEC_FIRE, true, "Fire(2112,2080)"},
    {SPEED_FDR, FEC_RS, true, "RS(528,514)"},   {SPEED_EDR, FEC_AUTO, true, NULL},
    {SPEED_EDR, FEC_FIRE, false, NULL},         {SPEED_EDR, FEC_RS, true, "RS(528,514)"},
    {SPEED_HDR, FEC_OFF, false, "RS(544,514)"}, {SPEED_NDR, FEC_AUTO, true, "RS(544,514)"},
};

TEST_ROWS(each_speed_runs_only_its_own_codes, G_N_ELEMENTS(choices))
{
    const FecCode *code = fec_code(choices[_i].speed, choices[_i].mode);
    ck_assert_int_eq(fec_allowed(choices[_i].speed, choices[_i].mode), choices[_i].allowed);
    ck_assert_pstr_eq(code ? code->name : NULL, choices[_i].code);
}

TEST(latency_is_the_time_to_gather_a_codeword_and_decode_it)
{
    /* 5,280 bits on 4 lanes of 25.78125 Gb/s; 5,440 on 1 of 106.25; 2,112 on 1 of 14.0625. */
    ck_assert_int_eq(fec_latency(fec_code(SPEED_EDR, FEC_RS), SPEED_EDR, WIDTH_4X), 51200 + 50000);
    ck_assert_int_eq(fec_latency(fec_code(SPEED_NDR, FEC_RS), SPEED_NDR, WIDTH_1X), 51200 + 50000);
    ck_assert_int_eq(fec_latency(fec_code(SPEED_FDR, FEC_FIRE), SPEED_FDR, WIDTH_4X), 150187);
    ck_assert_int_eq(fec_latency(NULL, SPEED_EDR, WIDTH_4X), 0);
}

/* The binomial sums, worked in 400-digit decimal arithmetic. */
static const struct {
    LinkSpeed speed;
    FecMode mode;
    double raw_ber;
    FecOdds odds;
} exact[] = {
    {SPEED_HDR, FEC_RS, 1e-18, {5.44e-15, 2.250295265e-242, 5.44e-15}},
    {SPEED_HDR, FEC_RS, 2.4e-4, {7.290325828e-01, 8.151573399e-13, 1.3056}},
    {SPEED_HDR, FEC_RS, 3e-3, {4.550786698e-01, 5.449212504e-01, 5.842529121}},
    {SPEED_EDR, FEC_RS, 5e-5, {2.320315287e-01, 4.397087762e-10, 2.639999965e-01}},
    {SPEED_FDR, FEC_FIRE, 1e-6, {2.107556806e-03, 2.215544941e-06, 2.107567344e-03}},
};

TEST_ROWS(odds_equal_exact_arithmetic, G_N_ELEMENTS(exact))
{
    FecOdds odds = fec_odds(fec_code(exact[_i].speed, exact[_i].mode), exact[_i].raw_ber);
    ck_assert_double_eq_tol(odds.corrected / exact[_i].odds.corrected, 1, 1e-8);
    ck_assert_double_eq_tol(odds.uncorrectable / exact[_i].odds.uncorrectable, 1, 1e-8);
    ck_assert_double_eq_tol(odds.corrected_bits / exact[_i].odds.corrected_bits, 1, 1e-8);
}

/* A codeword that just fails has one bad bit more than the code corrects. */
static double ber_after(const FecCode *code, double raw_ber)
{
    return fec_odds(code, raw_ber).uncorrectable * (code->symbols_corrected + 1) /
           code->codeword_bits;
}

TEST(the_limits_that_ethernet_quotes_for_the_same_codes_hold)
{
    const FecCode *rs528 = fec_code(SPEED_EDR, FEC_RS), *rs544 = fec_code(SPEED_HDR, FEC_RS);
    ck_assert_double_lt(ber_after(rs528, 5e-5), 1e-12);
    ck_assert_double_gt(ber_after(rs528, 6e-5), 1e-12);
    ck_assert_double_lt(ber_after(rs544, 2e-4), 1e-15);
    ck_assert_double_gt(ber_after(rs544, 2.4e-4), 1e-15);
    ck_assert_double_lt(ber_after(rs544, 2.4e-4), 1e-12);
}

TEST(clean_corrected_and_lost_codewords_add_up_at_every_error_rate)
{
    const FecCode *code = fec_code(SPEED_NDR, FEC_RS);
    for (int step = 0; step <= 60; step++) {
        double raw_ber = ldexp(1, -step);
        FecOdds odds = fec_odds(code, raw_ber);
        double spoiled = -expm1(code->codeword_bits * log1p(-raw_ber));
        ck_assert_double_eq_tol((odds.corrected + odds.uncorrectable) / spoiled, 1, 1e-9);
    }
    ck_assert_double_eq(fec_odds(code, 0).corrected + fec_odds(code, 0).uncorrectable, 0);
}
