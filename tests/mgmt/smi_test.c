#include "models/mgmt/smi.h"
#include "tests/wire/real_capture.h"

static uint8_t *mad_of(const GByteArray *packet)
{
    return packet->data + LRH_BYTES + BTH_BYTES + DETH_BYTES;
}

/* The capture shows the first cable of an exchange from port 2 of a host, through ports 6 and 3
 * of a switch, to port 1 of another host, which answers with its SMInfo. */
TEST_WITH(an_exchange_equals_one_on_real_hardware, REAL_CAPTURE)
{
    g_autoptr(GPtrArray) packets = real_capture_read();
    const uint8_t *request = mad_of(packets->pdata[0]), *answer = mad_of(packets->pdata[1]);
    const SmiPlace asker = {false, 2, 2}, answerer = {false, 2, 1};
    uint8_t mad[MAD_BYTES], output;
    smp_init(mad, METHOD_GET, field_get(request, SMP_ATTRIBUTE), 0);
    field_set(mad, SMP_TRANSACTION, 0x0001509C000125C8);
    field_set(mad, SMP_HOP_COUNT, 2);
    mad[SMP_INITIAL_PATH + 1] = 2;
    mad[SMP_INITIAL_PATH + 2] = 3;

    ck_assert_int_eq(smi_originate(mad, asker, &output), SMI_SEND);
    ck_assert_uint_eq(output, 2);
    ck_assert_mem_eq(mad, request, MAD_BYTES);
    ck_assert_int_eq(smi_receive(mad, (SmiPlace){true, 8, 6}, &output), SMI_SEND);
    ck_assert_uint_eq(output, 3);
    ck_assert_int_eq(smi_receive(mad, answerer, &output), SMI_TO_AGENT);

    field_set(mad, SMP_METHOD, METHOD_GET_RESPONSE);
    field_set(mad, SMP_RETURNING, true);
    memcpy(mad + SMP_DATA, answer + SMP_DATA, SMP_DATA_BYTES);
    ck_assert_int_eq(smi_originate(mad, answerer, &output), SMI_SEND);
    ck_assert_uint_eq(output, 1);
    ck_assert_int_eq(smi_receive(mad, (SmiPlace){true, 8, 3}, &output), SMI_SEND);
    ck_assert_uint_eq(output, 6);
    ck_assert_mem_eq(mad, answer, MAD_BYTES);
    ck_assert_int_eq(smi_receive(mad, asker, &output), SMI_TO_MANAGER);
}

/* Each SMP is at port 1 of a node with 4 ports. */
static const struct {
    bool is_switch, is_own, returning;
    uint8_t pointer, count, next_port;
    SmiAction action;
} cases[] = {
    {.is_own = true, .action = SMI_TO_AGENT},
    {.is_own = true, .returning = true, .pointer = 1, .action = SMI_TO_MANAGER},
    {.is_own = true, .count = 1, .next_port = 2, .action = SMI_DROP},
    {.is_own = true, .is_switch = true, .count = 1, .next_port = 2, .action = SMI_SEND},
    {.pointer = 1, .count = 2, .next_port = 2, .action = SMI_DROP},
    {.returning = true, .pointer = 2, .count = 2, .next_port = 2, .action = SMI_DROP},
    {.is_switch = true, .pointer = 1, .count = 63, .next_port = 4, .action = SMI_SEND},
    {.is_switch = true, .pointer = 1, .count = 64, .next_port = 4, .action = SMI_DROP},
    {.is_switch = true, .pointer = 1, .count = 2, .next_port = 5, .action = SMI_DROP},
    {.is_switch = true, .pointer = 1, .count = 2, .next_port = 0, .action = SMI_DROP},
    {.is_switch = true, .pointer = 0, .count = 2, .next_port = 2, .action = SMI_DROP},
    {.is_switch = true, .pointer = 200, .count = 2, .next_port = 2, .action = SMI_DROP},
};

TEST_ROWS(only_switches_forward_and_only_along_a_sound_path, G_N_ELEMENTS(cases))
{
    uint8_t mad[MAD_BYTES], output;
    smp_init(mad, METHOD_GET, ATTRIBUTE_NODE_INFO, 0);
    field_set(mad, SMP_RETURNING, cases[_i].returning);
    field_set(mad, SMP_HOP_POINTER, cases[_i].pointer);
    field_set(mad, SMP_HOP_COUNT, cases[_i].count);
    memset(mad + SMP_INITIAL_PATH, cases[_i].next_port, MAD_BYTES - SMP_INITIAL_PATH);
    SmiPlace place = {cases[_i].is_switch, 4, 1};
    ck_assert_int_eq((cases[_i].is_own ? smi_originate : smi_receive)(mad, place, &output),
                     cases[_i].action);
}
