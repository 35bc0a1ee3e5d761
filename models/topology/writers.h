/* A graph as text. Each writer appends to `text`, and warns of what its format cannot hold. But
 * for that, the first two give back the same graph when they are read. */
#pragma once

#include "models/topology/graph.h"

/* With the LIDs that the graph has. ibsim takes this as its net file. */
void write_ibnetdiscover(const Topology *topology, GString *text, GPtrArray *warnings);
void write_dot(const Topology *topology, GString *text, GPtrArray *warnings);
/* Slurm's topology.conf, for its tree plugin. */
void write_slurm(const Topology *topology, GString *text, GPtrArray *warnings);

/* A description with spaces for its control characters, as ibnetdiscover prints it. */
char *description_on_one_line(const TopoNode *node);
