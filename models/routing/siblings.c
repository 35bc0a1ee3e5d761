#include "models/routing/siblings.h"

#include <string.h>

void siblings_count(Siblings *siblings, const SwitchGraph *graph, const Routes *routes, uint32_t at,
                    uint16_t lid, unsigned earlier)
{
    const uint8_t *table = routes->tables[graph->switches[at].node];
    memset(siblings, 0, sizeof *siblings);
    for (unsigned back = 1; back <= earlier; back++)
        siblings->sharing[table[lid - back]]++;
    for (EACH_TRUNK(trunk, graph, at)) {
        const SwitchExit *exits = &graph->exits[graph->trunks[trunk].first_exit];
        unsigned count = graph->trunks[trunk].exit_count, on_trunk = 0;
        for (unsigned i = 0; i < count; i++)
            on_trunk += siblings->sharing[exits[i].port];
        for (unsigned i = 0; i < count; i++)
            siblings->sharing[exits[i].port] += on_trunk << 8;
    }
}
