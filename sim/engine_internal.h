/* What engine.c, which runs the windows, shares with engine_mail.c, which carries events between
 * shards and ranks. */
#pragma once

#include "sim/census.h"
#include "sim/crew.h"
#include "sim/engine.h"

struct Engine {
    Model model;
    Shard *shards;
    unsigned shard_count;
    SimTime now;
    uint64_t windows;
    GArray *watches;
    Sampler *sampler;
    Census *census;
    bool is_halted;

    /* Two sets, each by sender and then receiver. A window fills one and empties the other. */
    Mailbox *mailboxes[2];
    size_t mailbox_stride;
    SimTime window_start, window_end;
    Crew *crew; /* NULL on one thread */
    size_t busy;
    pthread_mutex_t shared;

    Ranks *ranks; /* NULL in one process */
    Mailbox *received;
};

static inline Mailbox *boxes_of(const Engine *engine, uint64_t window, unsigned sender)
{
    return engine->mailboxes[window % 2] + sender * engine->mailbox_stride;
}

/* Takes what the other shards have put in the mailboxes of `window`. */
void collect_mail(const Engine *engine, uint64_t window, Shard *shard);
/* So that a control step finds every packet in some shard. */
void deliver_all_mail(const Engine *engine);
/* Of its own events, and of those that it has mailed. */
SimTime next_bucket_of(const Shard *shard);
/* Trades mail with the other ranks, and returns the next bucket of any. */
SimTime meet_ranks(const Engine *engine);
/* Drops what control steps have scheduled for other ranks, which have done the same themselves. */
void forget_elsewhere(const Engine *engine);
