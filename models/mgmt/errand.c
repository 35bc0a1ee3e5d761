#include "models/mgmt/errand.h"

#include "sim/error.h"

void errand_init(Errand *errand, const SmConfig *config, SmSend *send, void *transport)
{
    g_assert(config->outstanding >= 1 && config->outstanding <= VL15_BUFFER_PACKETS);
    *errand = (Errand){
        .config = config,
        .send = send,
        .transport = transport,
        .round = g_array_new(FALSE, FALSE, sizeof(Request)),
    };
}

void errand_clear(Errand *errand)
{
    g_array_unref(errand->round);
    g_clear_error(&errand->error);
}

static void begin_phase(Errand *errand, const Phase *phase)
{
    errand->phase = phase;
    errand->next_node = 0;
    if (phase->begin && !phase->begin(errand->subnet, &errand->error))
        errand->status = ERRAND_FAILED;
}

void errand_begin(Errand *errand, Subnet *subnet, const Phase *phases)
{
    errand->subnet = subnet;
    errand->status = ERRAND_SOUND;
    errand->outstanding_count = errand->next_request = 0;
    g_array_set_size(errand->round, 0);
    g_array_set_size(subnet->planned, 0);
    g_clear_error(&errand->error);
    begin_phase(errand, phases);
}

void errand_call_off(Errand *errand)
{
    if (errand->status == ERRAND_SOUND)
        errand->status = ERRAND_CALLED_OFF;
}

/* A retry keeps its transaction, so that a late answer to the first try still counts. */
static void send_request(Errand *errand, Outstanding sent, SimTime now)
{
    const RequestKind *kind = sent.request.kind;
    uint8_t mad[MAD_BYTES];
    smp_init(mad, kind->method, kind->attribute, sent.request.modifier);
    if (kind->prepare && !kind->prepare(errand->subnet, &sent.request, mad + SMP_DATA))
        return;
    subnet_route(errand->subnet, &sent.request, mad);
    if (!sent.retries)
        sent.transaction = ++errand->transactions;
    field_set(mad, SMP_TRANSACTION, sent.transaction);
    sent.deadline = now + errand->config->timeout;
    errand->outstanding[errand->outstanding_count++] = sent;
    errand->mads++;
    errand->send(errand->transport, mad);
}

static void begin_round(Errand *errand)
{
    GArray *spent = g_array_set_size(errand->round, 0);
    errand->round = errand->subnet->planned;
    errand->subnet->planned = spent;
    errand->next_request = 0;
}

/* Moves on once a round is sent. False if it must wait, or the errand is over. */
static bool find_work(Errand *errand)
{
    Subnet *subnet = errand->subnet;
    const Phase *phase = errand->phase;
    if (phase->plan_node && errand->next_node < subnet->graph->node_count) {
        phase->plan_node(subnet, errand->next_node++);
        begin_round(errand);
        return true;
    }
    if (errand->outstanding_count > 0 || !(phase->begin || phase->plan_node))
        return false;
    if (subnet->planned->len > 0)
        begin_round(errand);
    else
        begin_phase(errand, phase + 1);
    return true;
}

bool errand_advance(Errand *errand, SimTime now)
{
    while (errand->status == ERRAND_SOUND &&
           errand->outstanding_count < errand->config->outstanding) {
        if (errand->next_request < errand->round->len) {
            Request request = g_array_index(errand->round, Request, errand->next_request++);
            send_request(errand, (Outstanding){.request = request}, now);
        } else if (!find_work(errand)) {
            break;
        }
    }
    return errand->outstanding_count == 0;
}

static Outstanding take_outstanding(Errand *errand, unsigned index)
{
    Outstanding taken = errand->outstanding[index];
    errand->outstanding[index] = errand->outstanding[--errand->outstanding_count];
    return taken;
}

static void disturb(Errand *errand, const Request *request, const char *fate, const char *detail)
{
    uint32_t node = request->target.node;
    errand->status = ERRAND_DISTURBED;
    fail(&errand->error, "the subnet manager's SMP for %s:%u %s%s",
         node == TOPO_NONE ? "its own node" : errand->subnet->graph->nodes[node].description,
         request->target.port, fate, detail);
}

void errand_receive(Errand *errand, const uint8_t mad[MAD_BYTES])
{
    uint64_t transaction = field_get(mad, SMP_TRANSACTION);
    unsigned index = 0;
    while (index < errand->outstanding_count &&
           errand->outstanding[index].transaction != transaction)
        index++;
    if (index == errand->outstanding_count ||
        errand->outstanding[index].request.kind->attribute != field_get(mad, SMP_ATTRIBUTE))
        return;
    Request request = take_outstanding(errand, index).request;
    if (errand->status != ERRAND_SOUND)
        return;
    if (field_get(mad, SMP_STATUS) != MAD_OK) {
        g_autofree char *header = layout_format(mad, LAYOUT_SMP);
        disturb(errand, &request, "was refused: ", header);
    } else if (request.kind->learn &&
               !request.kind->learn(errand->subnet, &request, mad + SMP_DATA, &errand->error)) {
        errand->status = ERRAND_FAILED;
    }
}

SimTime errand_deadline(const Errand *errand)
{
    SimTime deadline = SIM_NEVER;
    for (unsigned i = 0; i < errand->outstanding_count; i++)
        deadline = MIN(deadline, errand->outstanding[i].deadline);
    return deadline;
}

/* Oldest first, as SMPs that share a route must keep their order. */
static unsigned oldest_expired(const Errand *errand, SimTime now)
{
    unsigned oldest = errand->outstanding_count;
    for (unsigned i = 0; i < errand->outstanding_count; i++)
        if (errand->outstanding[i].deadline <= now &&
            (oldest == errand->outstanding_count ||
             errand->outstanding[i].transaction < errand->outstanding[oldest].transaction))
            oldest = i;
    return oldest;
}

void errand_expire(Errand *errand, SimTime now)
{
    for (unsigned index; (index = oldest_expired(errand, now)) < errand->outstanding_count;) {
        Outstanding late = take_outstanding(errand, index);
        if (errand->status != ERRAND_SOUND)
            continue;
        if (late.retries++ < errand->config->retries)
            send_request(errand, late, now);
        else
            disturb(errand, &late.request, "got no answer", "");
    }
}
