#include "tools/explain/latency_source.h"

void source_free(Source *source)
{
    stopwatch_clear(&source->arbitration);
    stopwatch_clear(&source->credits);
    g_free(source);
}

void source_note(Source *source, const QueuePair *qp, const Packet *packet, SimTime start,
                 const Stopwatch *starved)
{
    const Requester *requester = &qp->requester;
    bool is_resent = requester->retransmits != source->retransmits;
    bool is_answer = opcodes[packet->opcode].traits & IS_RESPONSE;
    /* It waited for a NAK, a timer or a request. */
    bool follows_silence = (is_resent || is_answer) && !source->next_is_queued;
    SimTime fetched = packet_posted(packet) + (qp->host ? qp->host->send_latency : 0);
    SimTime from = follows_silence ? start : MAX(source->eligible, fetched);
    from = MIN(from, start);
    SimTime for_credits = stopwatch_at(starved, start) - stopwatch_at(starved, from);
    stopwatch_run(&source->credits, from, from + for_credits);
    stopwatch_run(&source->arbitration, from + for_credits, start);

    source->eligible = MAX(qp->port->free_at, requester->not_before);
    if (qp->host)
        source->eligible = MAX(source->eligible, qp->host->port_free[qp->port->number]);
    source->next_is_queued = is_answer ? qp->responder.is_replying : requester->queued != NULL;
    source->retransmits = requester->retransmits;
    if (is_resent)
        return;
    if (opcode_delivers(packet->opcode)) {
        source->last_sending = source->sending;
        source->sending = 0;
    } else {
        source->sending += qp->port->free_at - start;
    }
}

/* The link time of the latest message serves for one that is resent. */
Split source_split(const Source *source, const Packet *packet, SimTime start)
{
    SimTime posted = packet_posted(packet);
    SimTime arbitration = source->arbitration.total - stopwatch_at(&source->arbitration, posted);
    SimTime credits = source->credits.total - stopwatch_at(&source->credits, posted);
    SimTime rest = start - posted - arbitration - credits;
    SimTime sending = MIN(source->last_sending, rest);
    return (Split){.parts = {[PART_HOST] = rest - sending,
                             [PART_SERIALISATION] = sending,
                             [PART_ARBITRATION] = arbitration,
                             [PART_CREDITS] = credits}};
}

void source_list_times(const Source *source, const QueuePair *qp, GArray *times)
{
    if (source)
        g_array_append_val(times, source->eligible);
    if (qp->requester.queued)
        g_array_append_vals(times, &(SimTime){packet_posted(qp->requester.queued)}, 1);
    qp_list_reply_times(qp, times);
    for (const WorkRequest *request = qp->requester.oldest; request; request = request->next)
        g_array_append_val(times, request->posted);
}
