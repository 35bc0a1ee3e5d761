#include "models/workload/replay_ranks.h"

/* A message's tag is its row, or this bit and the first of the waits that it ends. */
#define NOTICE (UINT32_C(1) << 31)

static void end_own_row(Task *task, uint64_t index);
static void take_ack(Task *task, uint64_t index);

static void send_to(Task *task, uint32_t rank, uint32_t size, uint32_t tag, Then then)
{
    void *link = g_hash_table_lookup(config_of(task->program)->links, pair_key(task->index, rank));
    task_send(task, task->program->links->pdata[GPOINTER_TO_UINT(link)],
              (Message){size, OP_SEND, .tag = tag}, then);
}

static void try_to_receive(Task *task, uint32_t index)
{
    const Progress *progress = progress_of(task->program, index);
    if (progress->obstacles == 0 && !progress->lacks_message)
        task_wait_until(task, task_now(task), (Then){end_own_row, index});
}

static void clear_obstacle(Task *task, uint32_t index)
{
    Progress *progress = progress_of(task->program, index);
    const TraceRow *row = trace_row(trace_of(task), index);
    if (--progress->obstacles > 0)
        return;
    progress->begin = task_now(task);
    if (row->type == ROW_SEND)
        send_to(task, row->peer, row->amount, index, (Then){take_ack, index});
    else if (row->type == ROW_COMPUTE)
        task_compute(task, row->amount, (Then){end_own_row, index});
    else
        try_to_receive(task, index);
}

static void end_wait(Task *task, const TraceWait *wait)
{
    if (!wait->is_match) {
        clear_obstacle(task, wait->waiter);
        return;
    }
    progress_of(task->program, wait->waiter)->lacks_message = false;
    try_to_receive(task, wait->waiter);
}

/* At its witness, which tells each rank that cannot know, once. */
static void end_row(Task *task, uint32_t index)
{
    const ReplayTrace *trace = trace_of(task);
    progress_of(task->program, index)->end = task_now(task);
    for (uint32_t i = trace->first_wait[index]; i < trace->first_wait[index + 1]; i++) {
        const TraceWait *wait = trace_wait(trace, i);
        bool is_new_rank = i == trace->first_wait[index] || wait[-1].rank != wait->rank;
        if (wait->rank == task->index) {
            end_wait(task, wait);
        } else if (is_new_rank && needs_notice(trace_row(trace, index), wait->rank)) {
            ((RankState *)task->state)->notices++;
            send_to(task, wait->rank, 0, NOTICE | i, THEN_NOTHING);
        }
    }
}

static void close_row(Task *task)
{
    if (++((RankState *)task->state)->closed == trace_rank(trace_of(task), task->index)->count)
        task_finish(task);
}

static void end_own_row(Task *task, uint64_t index)
{
    end_row(task, index);
    close_row(task);
}

static void take_ack(Task *task, uint64_t index)
{
    const ReplayTrace *trace = trace_of(task);
    bool is_witness = trace_row(trace, index)->peer == task->index;
    for (uint32_t i = trace->first_wait[index]; i < trace->first_wait[index + 1]; i++)
        if (!is_witness && trace_wait(trace, i)->rank == task->index)
            end_wait(task, trace_wait(trace, i));
    close_row(task);
}

static void take_notice(Task *task, uint32_t first)
{
    const ReplayTrace *trace = trace_of(task);
    uint32_t end = trace->first_wait[trace_wait(trace, first)->awaited + 1];
    for (uint32_t i = first; i < end && trace_wait(trace, i)->rank == task->index; i++)
        end_wait(task, trace_wait(trace, i));
}

void replay_on_message(Task *task, Link *link G_GNUC_UNUSED, const Delivery *delivery)
{
    if (delivery->tag & NOTICE)
        take_notice(task, delivery->tag & ~NOTICE);
    else
        end_row(task, delivery->tag);
}

/* A rank has one timer, however many of its rows lie ahead. */
static void follow_schedule(Task *task, uint64_t note G_GNUC_UNUSED)
{
    const ReplayTrace *trace = trace_of(task);
    const TraceRank *rank = trace_rank(trace, task->index);
    for (RankState *state = task->state; state->due < rank->count; state->due++) {
        uint32_t index = trace->schedule[rank->first + state->due];
        SimTime start = task->program->start + trace_row(trace, index)->start;
        if (start > task_now(task)) {
            task_wait_until(task, start, (Then){follow_schedule, 0});
            return;
        }
        clear_obstacle(task, index);
    }
}

void replay_begin(Task *task)
{
    if (trace_rank(trace_of(task), task->index)->count == 0)
        task_finish(task);
    follow_schedule(task, 0);
}
