#include "models/phy/fec_repair.h"
#include "tests/support/test.h"

static const struct {
    LinkSpeed speed;
    FecMode fec;
    unsigned first, step, count, left;
} errors[] = {
    {SPEED_EDR, FEC_OFF, 0, 1, 1, 1},
    {SPEED_EDR, FEC_RS, 0, 1, 70, 0},     /* seven whole symbols */
    {SPEED_EDR, FEC_RS, 1, 1, 70, 70},    /* parts of eight */
    {SPEED_EDR, FEC_RS, 5210, 10, 14, 0}, /* seven in each of two codewords */
    {SPEED_EDR, FEC_RS, 5200, 10, 15, 8},
    {SPEED_HDR, FEC_RS, 0, 100, 15, 0},
    {SPEED_HDR, FEC_RS, 0, 100, 16, 16},
    {SPEED_FDR, FEC_FIRE, 5, 1, 11, 0},
    {SPEED_FDR, FEC_FIRE, 5, 11, 2, 2},
    {SPEED_FDR, FEC_FIRE, 5, 66, 5, 2}, /* one on each lane, and a second on lane 0 */
};

TEST_ROWS(a_codeword_is_repaired_whole_or_not_at_all, G_N_ELEMENTS(errors))
{
    LineFormat format = line_format(errors[_i].speed, WIDTH_4X, errors[_i].fec);
    g_autoptr(GArray) bad = g_array_new(FALSE, FALSE, sizeof(LineBit));
    for (unsigned i = 0; i < errors[_i].count; i++)
        g_array_append_vals(bad, &(LineBit){errors[_i].first + i * errors[_i].step}, 1);
    g_autoptr(GArray) left = fec_repair(&format, bad);
    ck_assert_uint_eq(left->len, errors[_i].left);
}
