/* The roots of congestion, their causes and their victims, summed over the periods of a run. */
#pragma once

#include "models/workload/workload.h"
#include "tools/explain/flow_path.h"

/* What one direction of a connection delivered in part of a period. */
typedef struct {
    const Endpoint *sender, *receiver;
    SimTime from, to;
    uint64_t bytes;
} Activity;

typedef struct {
    const Port *port;
    uint16_t vls;
    bool is_slower;       /* than a port that feeds it */
    bool feeds_slow_host; /* whose bus or storage held it back */
    SimTime from, to, duration;
    uint64_t bytes;
    double harm;                 /* the durations of its victims and causes, summed */
    GPtrArray *causes, *victims; /* of Party */
} Root;

/* A cause or a victim of one root. */
typedef struct {
    GPtrArray *list; /* the root's, in which it stands */
    const Endpoint *sender, *receiver;
    SimTime duration;
    uint64_t bytes;
    Hop held_at; /* a victim's last lane in the tree */
} Party;

typedef struct {
    GPtrArray *roots;
    GHashTable *roots_by_port, *parties;
} CongestionTally;

CongestionTally *congestion_tally_new(void);
void congestion_tally_free(CongestionTally *tally);

Root *tally_root(CongestionTally *tally, const Port *port, unsigned vls, bool is_slower,
                 SimTime from, SimTime to);
void tally_cause(CongestionTally *tally, Root *root, const Activity *activity);
void tally_victim(CongestionTally *tally, Root *root, const Activity *activity, Hop held_at);

/* Puts roots in order of harm, causes of bytes and victims of duration. */
void congestion_tally_rank(CongestionTally *tally);
