#include "models/transport/placement.h"

#include "models/transport/stamp.h"

/* A request for no bytes touches no memory, so nothing is checked. */
bool region_allows(const MemoryRegion *region, const Packet *request, uint32_t length,
                   Access access)
{
    uint64_t end = (uint64_t)(request->reth.address - REGION_ADDRESS) + length;
    return length == 0 || (region && (region->key == request->reth.key || region->takes_any_key) &&
                           region->access & access && end <= region->length);
}

/* A send needs its receive from the first packet on, and a write with immediate data at the last.
 */
Placement check_message_bounds(QueuePair *qp, const Packet *packet)
{
    Responder *responder = &qp->responder;
    unsigned traits = opcodes[packet->opcode].traits;
    if (traits & HAS_RETH &&
        !region_allows(responder->region, packet, packet->reth.length, ACCESS_WRITE))
        return NO_ACCESS;
    bool needs_receive = traits & TAKES_RECEIVE || !(traits & HAS_RETH);
    if (needs_receive && qp->settings->counts_receives && responder->receives_posted == 0)
        return NO_RECEIVE;
    if (traits & STARTS_MESSAGE) {
        responder->placed = 0;
        responder->room = traits & HAS_RETH ? packet->reth.length : qp->settings->receive_size;
    }
    return PLACED;
}

/* Messages are numbered from 1. RC misses none. The others may, and a reroute may reorder them,
 * but none comes twice in a row. */
void check_stamp(QueuePair *qp, const Packet *packet)
{
    Responder *responder = &qp->responder;
    if (opcodes[packet->opcode].traits & STARTS_MESSAGE) {
        bool is_repeat = packet->immediate == responder->last_stamped;
        responder->last_stamped = qp->settings->transport == TRANSPORT_RC
                                      ? responder->msn + 1
                                      : packet->immediate + is_repeat;
    }
    responder->corrupt += !stamp_matches(packet, responder->last_stamped, responder->placed);
}

void finish_message(QueuePair *qp, const Packet *packet)
{
    Responder *responder = &qp->responder;
    bool takes_receive = opcodes[packet->opcode].traits & TAKES_RECEIVE;
    if (takes_receive) {
        responder->receives++;
        responder->receives_posted -= qp->settings->counts_receives;
    }
    qp_deliver(qp,
               &(Delivery){packet_posted(packet), packet->arrived, responder->placed,
                           packet->immediate, 0, takes_receive},
               true);
}
