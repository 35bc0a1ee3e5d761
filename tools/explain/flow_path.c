#include "tools/explain/flow_path.h"

#include "models/node/adaptive_choice.h"
#include "models/node/router.h"

static const Port *output_for(const Node *node, unsigned input, unsigned dlid)
{
    unsigned number = dlid < node->lft_size ? node->lft[dlid] : 0;
    return number >= 1 && number <= node->port_count && number != input ? node_port(node, number)
                                                                        : NULL;
}

/* Once `is_spread`, it stays so. */
static const Port *cross_switch(const Node *node, unsigned input, const QueuePair *qp, Path leg,
                                bool *is_spread)
{
    const Port *port = output_for(node, input, leg.dlid);
    if (!port || !node->adaptive)
        return port;
    Packet packet = {.input = input,
                     .sl = leg.sl,
                     .flags = qp->packet_flags,
                     .dlid = leg.dlid,
                     .slid = leg.slid,
                     .dest_qp = qp->peer_number};
    bool spreads_here;
    port = adaptive_usual_port(node, port, &packet, &spreads_here);
    *is_spread |= spreads_here;
    return port;
}

/* Gives `leg` the next subnet's LID and SL. */
static const Port *cross_router(const Network *network, uint32_t node, Path *leg)
{
    RouterHop hop = router_next_hop(network->routers, node, leg->route);
    if (hop.output) {
        leg->dlid = hop.next->lid;
        leg->sl = router_hop_sl(network->routers, hop, leg->sl);
    }
    return hop.output;
}

unsigned flow_path(const Network *network, const QueuePair *qp, Hop hops[MOST_HOPS])
{
    unsigned count = 0, input = 0;
    Path leg = qp->path;
    bool is_spread = false;
    for (const Port *port = qp->port; port && port->state == PORT_ACTIVE && count < MOST_HOPS;) {
        unsigned vl = port_vl_for(port, input, leg.sl);
        if (vl == MANAGEMENT_VL)
            break;
        hops[count++] = (Hop){port, vl, is_spread && port->peer_cuts_through};
        input = port->peer_number;
        const Node *node = &network->nodes[port->peer_node];
        port = node->kind == NODE_ROUTER && leg.route
                   ? cross_router(network, node->id, &leg)
                   : cross_switch(node, input, qp, leg, &is_spread);
    }
    return count;
}
