#include "tools/flow_path.h"

static const Port *output_for(const Node *node, unsigned input, unsigned dlid)
{
    unsigned number = dlid < node->lft_size ? node->lft[dlid] : 0;
    return number >= 1 && number <= node->port_count && number != input ? node_port(node, number)
                                                                        : NULL;
}

unsigned flow_path(const Network *network, const QueuePair *qp, Hop hops[MOST_HOPS])
{
    unsigned count = 0, input = 0;
    for (const Port *port = qp->port; port && port->state == PORT_ACTIVE && count < MOST_HOPS;) {
        unsigned vl = port_vl_for(port, input, qp->path.sl);
        if (vl == MANAGEMENT_VL)
            break;
        hops[count++] = (Hop){port, vl};
        input = port->peer_number;
        port = output_for(&network->nodes[port->peer_node], input, qp->path.dlid);
    }
    return count;
}
