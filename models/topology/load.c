#include "models/topology/load.h"

#include "models/topology/generators.h"
#include "sim/error.h"

Topology *topology_load(const char *spec, TopologyOrigin origin, GPtrArray *warnings G_GNUC_UNUSED,
                        GError **error)
{
    Topology *topology = NULL;
    if (is_generator(spec))
        topology = topology_generate(spec, error);
    else
        fail(error, "'%s' is not a generator", spec);
    if (!topology)
        locate_error(error, origin.file ? origin.file : spec, origin.line);
    return topology;
}
