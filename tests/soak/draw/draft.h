/* A random scenario as it is being written. No expression may draw twice, as the order in which
 * arguments are evaluated is open. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/random.h"

typedef enum {
    WITH_GENERATOR,
    WITH_RING, /* and a flood that can lock it */
    WITH_ROUTERS,
    WITH_COUPLING,
    WITH_ENGINES,
    WITH_MANAGERS,
    WITH_LIFETIMES,
    WITH_LOSSY_LINKS,
    WITH_ADAPTIVE_ROUTING,
    WITH_CONGESTION_CONTROL,
    WITH_REAL_HOSTS,
    WITH_PARTITIONS,
    WITH_MULTICAST,
    WITH_ALL_VERBS,
    WITH_MISTAKES,
    WITH_WORKLOADS,
    WITH_AGGREGATION,
    WITH_FLOOD,
    WITH_NOISE,
    WITH_FAILURES,
    WITH_UNTIL,
    WITH_EXPLANATION,
    FEATURE_COUNT
} Feature;

enum { MOST_MANAGERS = 3 };

typedef struct {
    Random random;
    bool has[FEATURE_COUNT];
    GString *text, *trace;
    unsigned vls;
    bool extended_credits;

    /* From the topology on. The arrays hold names, in quotes. */
    GPtrArray *hosts, *host_ports, *nodes, *ports, *switch_ports;
    GPtrArray *two_port_hosts;
    GPtrArray *neighbours; /* the hosts of the first subnet */
    const char *managers[MOST_MANAGERS];
    unsigned manager_count;
} Draft;

#define put(...) g_string_append_printf(draft->text, __VA_ARGS__)

unsigned below(Draft *draft, unsigned bound);
bool one_in(Draft *draft, unsigned chances);
/* One of the choices, which `|` sets apart. */
const char *one_of(Draft *draft, const char *choices);
const char *any_of(Draft *draft, const GPtrArray *names);
/* Needs two names at least. */
const char *other_than(Draft *draft, const GPtrArray *names, const char *taken);

/* Both append to a mapping in braces. An empty choice leaves the key to its default. */
void put_key(Draft *draft, const char *key, const char *choices);
/* A list of `least` names or more. */
void put_some_of(Draft *draft, const char *key, const GPtrArray *names, unsigned least);

/* The parts of a scenario, in the order in which they are drawn. */
void draw_topology(Draft *draft);
void draw_links(Draft *draft);
void draw_nodes(Draft *draft);
void draw_management(Draft *draft);
void draw_traffic(Draft *draft);
void draw_events(Draft *draft);

/* Within `overrides`. */
void draw_bad_cables(Draft *draft);
/* Within an entry of `traffic`. */
void draw_workload(Draft *draft);
void draw_coupling(Draft *draft);
