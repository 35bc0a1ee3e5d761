/* How users name nodes, ports and hosts, and how results name them back. A node is named by its
 * description, the description's first word where that is unique, or its GUID. Errors give the
 * cause, with candidates or a suggestion, and no file or line. */
#pragma once

#include "models/topology/graph.h"

enum { MOST_NAMED_PORTS = 1 << 21 }; /* in one list, with repeats */

typedef struct Names Names;

/* The topology must outlive its names. */
Names *names_new(const Topology *topology);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

/* The description where it is unique, else the GUID. */
const char *node_name(const Names *names, uint32_t node);
char *port_name(const Names *names, PortRef port);

bool names_find_node(const Names *names, const char *name, uint32_t *node, GError **error);
/* `host` means its lowest cabled port; `host:2` that port, which must be cabled. */
bool names_find_host(const Names *names, const char *name, PortRef *port, GError **error);

/* Both append to a GArray of PortRef. A pattern may hold globs and Slurm ranges (`h[0-7]`), and
 * one that matches nothing is an error. */
bool names_match_hosts(const Names *names, const char *pattern, GArray *ports, GError **error);
/* Cabled ports: `leaf0:3`, `spine*:[1-4]`, `spine0:*`, or a node alone for all of its own. */
bool names_match_ports(const Names *names, const char *pattern, GArray *ports, GError **error);

/* The lowest cabled port of every cabled host, in the topology's order. */
GArray *topology_hosts(const Topology *topology);
