#include <math.h>

#include "models/phy/encoder.h"
#include "models/wire/packet.h"
#include "tests/support/test.h"

static const uint8_t zeros[MAX_PACKET_BYTES];

static const Cell *cell_at(const Encoder *encoder, unsigned index)
{
    return &g_array_index(encoder->cells, Cell, index);
}

static void assert_charged_time(LinkSpeed speed, LinkWidth width, FecMode fec, unsigned length)
{
    static const double lane_gbps[] = {2.5, 5, 10, 10.3125, 14.0625, 25.78125, 53.125, 106.25};
    LineFormat format = line_format(speed, width, fec);
    g_autoptr(Encoder) encoder = encoder_new(format);
    encode_packet(encoder, length == 6 ? SEND_LINK_PACKET : SEND_DATA_PACKET, zeros, length);
    unsigned cells = encoder->cells->len, slots = packet_slots(length, slot_bytes(speed, width));
    double line_ps = cells * line_bits_per_cell(&format) / format.lanes / lane_gbps[speed] * SIM_NS;
    double charged_ps = ldexp(slots * slot_time(speed, width), -FINE_TIME_BITS);
    ck_assert_msg(cells == slots * (speed <= SPEED_QDR ? format.lanes : 1) &&
                      fabs(line_ps - charged_ps) < 1e-5,
                  "%u bytes: %u cells in %f ps, but %u slots in %f ps", length, cells, line_ps,
                  slots, charged_ps);
}

TEST_ROWS(the_packet_path_charges_the_time_of_the_encoders_bits, SPEED_COUNT)
{
    for (LinkWidth width = 0; width < WIDTH_COUNT; width++)
        for (FecMode fec = FEC_OFF; fec <= FEC_RS; fec++)
            for (unsigned length = 6; fec_allowed(_i, fec) && length <= MAX_PACKET_BYTES;
                 length += length < 300 || length > 4096 ? 4 : 100)
                assert_charged_time(_i, width, fec, length);
}

TEST(bytes_go_to_the_lanes_in_turn_and_pad_fills_the_last_row)
{
    static const Symbol row[12] = {0x15C, 1, 2, 3, 4, 5, 6, 0x1FD, 0x1F7, 0x1F7, 0x1F7, 0x1F7};
    g_autoptr(Encoder) encoder = encoder_new(line_format(SPEED_SDR, WIDTH_12X, FEC_AUTO));
    encode_packet(encoder, SEND_LINK_PACKET, (const uint8_t[]){1, 2, 3, 4, 5, 6}, 6);
    ck_assert_uint_eq(encoder->cells->len, 12);
    for (unsigned lane = 0; lane < 12; lane++)
        ck_assert_uint_eq(cell_at(encoder, lane)->plain, row[lane]);
}

TEST(each_lane_keeps_its_own_disparity)
{
    g_autoptr(Encoder) encoder = encoder_new(line_format(SPEED_SDR, WIDTH_4X, FEC_AUTO));
    encode_set(encoder, SET_SKIP);
    ck_assert_uint_eq(encoder->cells->len, 16);
    for (unsigned i = 0; i < 16; i++) /* 001111 1010, then 110000 1011 three times */
        ck_assert_uint_eq(cell_at(encoder, i)->coded, i < 4 ? 0x0FA : 0x30B);
}

TEST_ROWS(a_training_sequence_is_a_comma_the_lanes_number_and_14_identifiers, 2)
{
    g_autoptr(Encoder) encoder = encoder_new(line_format(SPEED_SDR, WIDTH_12X, FEC_AUTO));
    encode_set(encoder, _i ? SET_TS2 : SET_TS1);
    ck_assert_uint_eq(encoder->cells->len, 16 * 12);
    ck_assert_uint_eq(cell_at(encoder, 11)->plain, 0x1BC);
    ck_assert_uint_eq(cell_at(encoder, 12 + 5)->plain, 0x0F);
    ck_assert_uint_eq(cell_at(encoder, 12 + 11)->plain, 0x1E);
    for (unsigned i = 24; i < 16 * 12; i++)
        ck_assert_uint_eq(cell_at(encoder, i)->plain, _i ? 0x45 : 0x4A);
}

TEST(idles_are_alike_on_all_lanes_and_have_the_full_period_of_11_bits)
{
    g_autoptr(Encoder) encoder = encoder_new(line_format(SPEED_SDR, WIDTH_2X, FEC_AUTO));
    encode_idles(encoder, 2 * 2047);
    unsigned seen[256] = {0};
    for (unsigned row = 0; row < 2047; row++) {
        uint64_t idle = cell_at(encoder, 2 * row)->plain;
        ck_assert(idle < 256 && idle == cell_at(encoder, 2 * (row + 2047) + 1)->plain);
        seen[idle]++;
    }
    for (unsigned byte = 0; byte < 256; byte++)
        ck_assert_uint_eq(seen[byte], byte ? 8 : 7);
}

TEST(lanes_scramble_apart_except_under_rs_fec)
{
    g_autoptr(Encoder) apart = encoder_new(line_format(SPEED_EDR, WIDTH_2X, FEC_OFF));
    g_autoptr(Encoder) shared = encoder_new(line_format(SPEED_EDR, WIDTH_2X, FEC_RS));
    encode_idles(apart, 2);
    encode_idles(shared, 1);
    ck_assert_uint_eq(cell_at(apart, 1)->coded, 0x7BFFF0800000001E);
    ck_assert_uint_eq(cell_at(apart, 2)->coded, 0x85CFF0FFFFF8401E);
    ck_assert_uint_eq(cell_at(shared, 1)->coded, 0x85CFF0FFFFF8401E);
}
