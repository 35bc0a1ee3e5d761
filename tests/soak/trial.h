/* One scenario, run and held to every invariant that its premises leave standing. */
#pragma once

#include <jansson.h>

#include "tests/soak/breach.h"
#include "tests/soak/premises.h"
#include "tools/run/simulation.h"

typedef struct Audit Audit;
typedef struct Receipts Receipts;

/* How far a run is compared with others of the same scenario. Each takes in those before it. */
typedef enum { NOT_REPEATED, ON_OTHER_SHARDS, ON_EVERY_SPLIT } Repetition;

typedef struct {
    Scenario *scenario;
    Premises premises;
    Simulation *simulation;
    Fabric *fabric;
    Audit *audit;
    Receipts *receipts;

    /* After the run */
    json_t *results;
    bool is_idle;    /* no event is left */
    bool is_at_rest; /* and no packet is stuck for a stated cause */
    uint64_t routes_walked;
    Repetition repetition;
} Trial;

/* For the tests of the soak itself: spoils a simulation that has not run yet. */
typedef void Sabotage(Simulation *simulation);

/* The scenario's seed decides on how many shards it runs, and whether it is run again on other
 * splits; `thorough` runs it on all of them. Returns only if every invariant held. */
Trial *trial_run(const char *path, bool thorough, Sabotage *sabotage);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static inline unsigned trial_shards(uint64_t seed)
{
    return 1 + seed % 3;
}

static inline bool trial_has(const Trial *trial, unsigned hazards)
{
    return trial->premises.hazards & hazards;
}

/* A number in the results, by its keys with dots between them. NaN, which fails every check,
 * if it is not there. */
double number_in(const json_t *json, const char *path);
/* For the message of a breach, and so never freed. */
const char *name_of(const Trial *trial, const Port *port);

/* The checks after the run, each in a file of its own. */
void check_ports(const Trial *trial);
void check_end(const Trial *trial);
void check_flows(const Trial *trial);
void check_subnets(Trial *trial);

/* What a packet meets on its way by the forwarding tables as they stand. */
typedef struct {
    const Port *end; /* the adapter's or router's port that it reaches, or NULL */
    double slowest_gbps;
    SimTime flight;
} Way;

Way follow_tables(const Trial *trial, const Port *from, uint16_t dlid);
