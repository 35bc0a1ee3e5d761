#include "models/mgmt/manager.h"

#include "models/link/port.h"
#include "models/mgmt/discovery.h"
#include "models/mgmt/qos.h"
#include "models/mgmt/setup.h"
#include "sim/error.h"

/* A phase plans one node's requests at a time, so that the millions of a large subnet never exist
 * at once. Either step may be NULL. */
static const struct {
    bool (*begin)(Subnet *subnet, GError **error);
    void (*plan_node)(Subnet *subnet, uint32_t node);
} phases[] = {
    {discovery_begin, NULL},   {setup_route, setup_plan_forwarding}, {qos_begin, qos_plan},
    {NULL, setup_plan_arming}, {NULL, setup_plan_activation},
};

typedef struct {
    uint64_t transaction;
    Request request;
} Outstanding;

struct Manager {
    Subnet subnet;
    SmSend *send;
    void *transport;

    unsigned phases_begun;
    uint32_t next_node; /* to be planned in this phase */
    GArray *round;      /* Request; being sent, while the subnet's `planned` gathers the next */
    unsigned next_request;
    Outstanding outstanding[VL15_BUFFER_PACKETS];
    unsigned outstanding_count;
    bool sending; /* an answer that comes during a send must not start another */

    SmOutcome outcome;
    GError *error;
};

Manager *manager_new(const SmPolicy *policy, SmSend *send, void *transport)
{
    g_assert(policy->config.outstanding >= 1 && policy->config.outstanding <= VL15_BUFFER_PACKETS);
    Manager *manager = g_new(Manager, 1);
    *manager = (Manager){
        .send = send,
        .transport = transport,
        .round = g_array_new(FALSE, FALSE, sizeof(Request)),
    };
    subnet_init(&manager->subnet, policy);
    return manager;
}

void manager_free(Manager *manager)
{
    subnet_clear(&manager->subnet);
    g_array_unref(manager->round);
    g_clear_error(&manager->error);
    g_free(manager);
}

static void send_request(Manager *manager, Request request, SimTime now)
{
    const RequestKind *kind = request.kind;
    uint8_t mad[MAD_BYTES];
    smp_init(mad, kind->method, kind->attribute, request.modifier);
    if (kind->prepare && !kind->prepare(&manager->subnet, &request, mad + SMP_DATA))
        return;
    subnet_route(&manager->subnet, &request, mad);
    uint64_t transaction = ++manager->outcome.mads;
    field_set(mad, SMP_TRANSACTION, transaction);
    manager->outstanding[manager->outstanding_count++] = (Outstanding){transaction, request};
    manager->send(manager->transport, mad, now);
}

static void begin_phase(Manager *manager)
{
    unsigned phase = manager->phases_begun++;
    manager->next_node = 0;
    if (phases[phase].begin)
        phases[phase].begin(&manager->subnet, &manager->error);
}

static void begin_round(Manager *manager)
{
    GArray *spent = g_array_set_size(manager->round, 0);
    manager->round = manager->subnet.planned;
    manager->subnet.planned = spent;
    manager->next_request = 0;
}

/* Moves on once a round is sent. False if there is nothing to do but wait, or the sweep is over. */
static bool find_work(Manager *manager, SimTime now)
{
    Subnet *subnet = &manager->subnet;
    unsigned phase = manager->phases_begun - 1;
    if (phases[phase].plan_node && manager->next_node < subnet->graph->node_count) {
        phases[phase].plan_node(subnet, manager->next_node++);
        begin_round(manager);
    } else if (manager->outstanding_count > 0) {
        return false;
    } else if (subnet->planned->len > 0) {
        begin_round(manager);
    } else if (manager->phases_begun < G_N_ELEMENTS(phases)) {
        begin_phase(manager);
    } else {
        manager->outcome.up_time = now;
        manager->outcome.sweeps++;
        return false;
    }
    return true;
}

static void fill_window(Manager *manager, SimTime now)
{
    if (manager->sending)
        return;
    manager->sending = true;
    while (!manager->error &&
           manager->outstanding_count < manager->subnet.policy.config.outstanding) {
        if (manager->next_request < manager->round->len)
            send_request(manager, g_array_index(manager->round, Request, manager->next_request++),
                         now);
        else if (!find_work(manager, now))
            break;
    }
    manager->sending = false;
}

void manager_start(Manager *manager, SimTime now)
{
    begin_phase(manager);
    fill_window(manager, now);
}

static bool take_request(Manager *manager, uint64_t transaction, Request *request)
{
    for (unsigned i = 0; i < manager->outstanding_count; i++) {
        if (manager->outstanding[i].transaction == transaction) {
            *request = manager->outstanding[i].request;
            manager->outstanding[i] = manager->outstanding[--manager->outstanding_count];
            return true;
        }
    }
    return false;
}

static const char *target_name(const Manager *manager, const Request *request)
{
    uint32_t node = request->target.node;
    return node == TOPO_NONE ? "its own node" : manager->subnet.graph->nodes[node].description;
}

void manager_receive(Manager *manager, const uint8_t mad[MAD_BYTES], SimTime now)
{
    Request request;
    if (manager->error || !take_request(manager, field_get(mad, SMP_TRANSACTION), &request))
        return;
    if (field_get(mad, SMP_STATUS) != MAD_OK) {
        g_autofree char *header = layout_format(mad, LAYOUT_SMP);
        fail(&manager->error, "the subnet manager's SMP for %s:%u was refused: %s",
             target_name(manager, &request), request.target.port, header);
    } else if (request.kind->learn) {
        request.kind->learn(&manager->subnet, &request, mad + SMP_DATA, &manager->error);
    }
    fill_window(manager, now);
}

bool manager_outcome(const Manager *manager, SmOutcome *outcome, GError **error)
{
    *outcome = manager->outcome;
    if (manager->error)
        return fail(error, "%s", manager->error->message);
    if (manager->outstanding_count > 0) {
        const Request *request = &manager->outstanding[0].request;
        return fail(error, "the subnet manager's SMP for %s:%u got no answer",
                    target_name(manager, request), request->target.port);
    }
    return manager->outcome.sweeps > 0 || fail(error, "the subnet manager has not started");
}

const Subnet *manager_subnet(const Manager *manager)
{
    return &manager->subnet;
}
