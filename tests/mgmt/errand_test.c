#include "models/mgmt/errand.h"

#include "models/mgmt/discovery.h"
#include "tests/support/test.h"

/* A discovery whose transport only keeps what it is given. */
typedef struct {
    SmPolicy policy;
    SmMemory memory;
    Subnet *subnet;
    Errand errand;
    uint8_t last[MAD_BYTES];
} Bench;

static void keep(void *bench, uint8_t mad[MAD_BYTES])
{
    memcpy(((Bench *)bench)->last, mad, MAD_BYTES);
}

static Bench *bench_new(void)
{
    static const Phase phases[] = {{discovery_begin, NULL}, {0}};
    Bench *bench = g_new0(Bench, 1);
    params_init(&sm_params, &bench->policy.config);
    bench->subnet = subnet_new(&bench->policy, &bench->memory);
    errand_init(&bench->errand, &bench->policy.config, keep, bench);
    errand_begin(&bench->errand, bench->subnet, phases);
    errand_advance(&bench->errand, 0);
    return bench;
}

static void bench_free(Bench *bench)
{
    errand_clear(&bench->errand);
    subnet_hold(&bench->subnet, NULL);
    params_clear(&sm_params, &bench->policy.config);
    g_free(bench);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

/* Answers as a switch of 36 ports. Returns whether the errand is over. */
static bool answer(Bench *bench, const uint8_t *request)
{
    uint8_t mad[MAD_BYTES];
    memcpy(mad, request, MAD_BYTES);
    field_set(mad + SMP_DATA, NODE_INFO_TYPE, NODE_SWITCH);
    field_set(mad + SMP_DATA, NODE_INFO_PORTS, 36);
    errand_receive(&bench->errand, mad);
    return errand_advance(&bench->errand, 0);
}

TEST(only_a_true_answer_makes_room_for_another_smp)
{
    g_autoptr(Bench) bench = bench_new();
    bench->policy.config.outstanding = 1;
    g_autofree uint8_t *first = g_memdup2(bench->last, MAD_BYTES);
    answer(bench, first);
    ck_assert_uint_eq(bench->errand.mads, 2);
    answer(bench, first);
    ck_assert_uint_eq(bench->errand.mads, 2);
    answer(bench, bench->last);
    ck_assert_uint_eq(bench->errand.mads, 3);
}

TEST(an_smp_is_sent_four_times_at_200_ms_apart_and_then_given_up)
{
    g_autoptr(Bench) bench = bench_new();
    for (unsigned sent = 1; sent <= 4; sent++) {
        SimTime deadline = 200 * SIM_MS * sent;
        errand_expire(&bench->errand, deadline - 1);
        ck_assert_uint_eq(bench->errand.mads, sent);
        ck_assert_int_eq(errand_deadline(&bench->errand), deadline);
        errand_expire(&bench->errand, deadline);
        ck_assert(errand_advance(&bench->errand, deadline) == (sent == 4));
    }
    ck_assert_int_eq(bench->errand.status, ERRAND_DISTURBED);
    assert_contains(bench->errand.error->message, "got no answer");
}

TEST(a_late_answer_to_the_first_try_still_counts)
{
    g_autoptr(Bench) bench = bench_new();
    g_autofree uint8_t *first = g_memdup2(bench->last, MAD_BYTES);
    errand_expire(&bench->errand, 200 * SIM_MS);
    answer(bench, first);
    ck_assert_uint_eq(bench->subnet->graph->node_count, 1);
}

TEST(a_refused_smp_ends_the_errand)
{
    g_autoptr(Bench) bench = bench_new();
    field_set(bench->last, SMP_STATUS, MAD_BAD_VALUE);
    ck_assert(answer(bench, bench->last));
    ck_assert_uint_eq(bench->errand.mads, 1);
    assert_contains(bench->errand.error->message, "Status=0x1c");
}

TEST(an_errand_that_is_called_off_waits_for_its_smps_but_sends_no_more)
{
    g_autoptr(Bench) bench = bench_new();
    errand_call_off(&bench->errand);
    ck_assert(!errand_advance(&bench->errand, 0));
    errand_expire(&bench->errand, 200 * SIM_MS);
    ck_assert(errand_advance(&bench->errand, 200 * SIM_MS));
    ck_assert_uint_eq(bench->errand.mads, 1);
}
