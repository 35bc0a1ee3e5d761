#include "models/mgmt/management.h"

#include "models/mgmt/agent.h"
#include "models/mgmt/path_lookup.h"
#include "models/mgmt/smi.h"

struct Management {
    Network *network;
    Agent *agents; /* by node */
    Manager *manager;
    PortRef manager_port;
};

/* Where an SMP goes after a node has dealt with it. */
typedef struct {
    uint8_t output; /* 0: it ends here */
    bool answered;  /* the node's agent has turned it round */
} NextHop;

typedef SmiAction SmiRule(uint8_t mad[MAD_BYTES], SmiPlace place, uint8_t *output);

static inline NextHop visit(Management *management, const Node *node, uint8_t port, SmiRule *rule,
                            uint8_t *mad, SimTime now)
{
    SmiPlace place = {node->kind == NODE_SWITCH, node->port_count, port};
    uint8_t output = 0;
    SmiAction action = rule(mad, place, &output);
    bool answered =
        action == SMI_TO_AGENT && agent_answer(&management->agents[node->id], port, mad);
    if (answered)
        action = smi_originate(mad, place, &output);
    if (action == SMI_TO_MANAGER && node->id == management->manager_port.node)
        manager_receive(management->manager, mad, now);
    return (NextHop){action == SMI_SEND ? output : 0, answered};
}

static Node *manager_node(const Management *management)
{
    return &management->network->nodes[management->manager_port.node];
}

static unsigned leave_manager(Management *management, uint8_t *mad, SimTime now)
{
    return visit(management, manager_node(management), management->manager_port.port, smi_originate,
                 mad, now)
        .output;
}

static void send_in_band(void *transport, uint8_t mad[MAD_BYTES], SimTime now)
{
    unsigned output = leave_manager(transport, mad, now);
    if (!output)
        return;
    Node *node = manager_node(transport);
    Packet *packet = node_new_smp(node);
    memcpy(packet->mad, mad, MAD_BYTES);
    node_send_smp(node, output, packet);
}

static void receive_in_band(void *context, Node *node, Packet *packet)
{
    NextHop next = visit(context, node, packet->input, smi_receive, packet->mad, node->shard->now);
    if (!next.output) {
        node_free_smp(node, packet);
        return;
    }
    if (next.answered)
        node_adopt_smp(node, packet);
    node_send_smp(node, next.output, packet);
}

static void send_instantly(void *transport, uint8_t mad[MAD_BYTES], SimTime now)
{
    Management *management = transport;
    const Node *node = manager_node(management);
    for (unsigned output = leave_manager(management, mad, now); output;) {
        const Port *port = node_port(node, output);
        if (port->state == PORT_DOWN)
            return;
        node = &management->network->nodes[port->peer_node];
        output = visit(management, node, port->peer_number, smi_receive, mad, now).output;
    }
}

static SmSend *const transports[] = {[SM_IN_BAND] = send_in_band, [SM_INSTANT] = send_instantly};

Management *management_new(Network *network, const Topology *hardware, PortRef manager_port,
                           const SmPolicy *policy)
{
    Management *management = g_new(Management, 1);
    *management = (Management){
        .network = network,
        .agents = g_new(Agent, network->node_count),
        .manager = manager_new(policy, transports[policy->config.transport], management),
        .manager_port = manager_port,
    };
    for (uint32_t node = 0; node < network->node_count; node++)
        agent_init(&management->agents[node], &network->nodes[node], &hardware->nodes[node]);
    management->agents[manager_port.node].manager_port = network_port(network, manager_port);
    network->on_smp = receive_in_band;
    network->smp_context = management;
    return management;
}

void management_free(Management *management)
{
    if (!management)
        return;
    manager_free(management->manager);
    g_free(management->agents);
    g_free(management);
}

void management_start(Management *management, SimTime now)
{
    manager_start(management->manager, now);
}

bool management_outcome(const Management *management, SmOutcome *outcome, GError **error)
{
    return manager_outcome(management->manager, outcome, error);
}

bool management_path(const Management *management, uint64_t source_port_guid,
                     uint64_t destination_port_guid, Path *path)
{
    return path_lookup(manager_subnet(management->manager), source_port_guid, destination_port_guid,
                       path);
}

bool management_reached(const Management *management, uint64_t port_guid)
{
    return subnet_find_port(manager_subnet(management->manager), port_guid) != NULL;
}
