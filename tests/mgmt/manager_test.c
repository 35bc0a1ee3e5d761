#include "models/mgmt/manager.h"
#include "tests/support/test.h"

/* A transport that only keeps what it is given. */
typedef struct {
    unsigned sent;
    uint8_t last[MAD_BYTES];
} Outbox;

static void keep(void *transport, uint8_t mad[MAD_BYTES], G_GNUC_UNUSED SimTime now)
{
    Outbox *outbox = transport;
    outbox->sent++;
    memcpy(outbox->last, mad, MAD_BYTES);
}

static Manager *start(Outbox *outbox)
{
    Manager *manager = manager_new(&(SmPolicy){.config.outstanding = 3, .vls = 1}, keep, outbox);
    manager_start(manager, 0);
    return manager;
}

static void assert_failure_and_free(Manager *manager, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!manager_outcome(manager, &(SmOutcome){0}, &error));
    assert_contains(error->message, cause);
    manager_free(manager);
}

TEST(only_a_true_answer_makes_room_for_another_smp)
{
    Outbox outbox = {0};
    Manager *manager = start(&outbox);
    uint8_t answer[MAD_BYTES];
    memcpy(answer, outbox.last, MAD_BYTES);
    field_set(answer + SMP_DATA, NODE_INFO_TYPE, NODE_SWITCH);
    field_set(answer + SMP_DATA, NODE_INFO_PORTS, 36);
    manager_receive(manager, answer, 0);
    ck_assert_uint_eq(outbox.sent, 1 + 3);
    manager_receive(manager, answer, 0);
    ck_assert_uint_eq(outbox.sent, 1 + 3);
    memcpy(answer, outbox.last, MAD_BYTES);
    manager_receive(manager, answer, 0);
    ck_assert_uint_eq(outbox.sent, 1 + 3 + 1);
    assert_failure_and_free(manager, "got no answer");
}

TEST(a_refused_smp_ends_bring_up)
{
    Outbox outbox = {0};
    Manager *manager = start(&outbox);
    field_set(outbox.last, SMP_STATUS, MAD_BAD_VALUE);
    manager_receive(manager, outbox.last, 0);
    ck_assert_uint_eq(outbox.sent, 1);
    assert_failure_and_free(manager, "Status=0x1c");
}
