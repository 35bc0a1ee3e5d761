/* How large a topology's text may be, beyond what graph.h says of any graph. */
#pragma once

#include "models/topology/graph.h"

enum {
    TOPO_MAX_FILE_MIB = 256,
    TOPO_MAX_ALL_PORTS = 1 << 24,
    DOT_MAX_TOKENS = 10000000,
    DOT_MAX_WORD_KIB = 64,
    DOT_MAX_CABLES = 1000000,
    DOT_MAX_DEPTH = 32,
    DOT_MAX_SUBGRAPHS = TOPO_MAX_NODES,
    DOT_MAX_ATTRIBUTES = 256, /* different names */
};

/* The error gives the cause alone. */
bool check_graph_size(uint64_t nodes, uint64_t ports, GError **error);
