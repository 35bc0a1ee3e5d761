/* What the results of several commands share: the size of a fabric, and a port's name. */
#pragma once

#include <jansson.h>

#include "models/topology/names.h"
#include "models/topology/subnets.h"

json_t *fabric_json(const Topology *topology);
json_t *subnet_size_json(const SubnetEntry *subnet);
json_t *port_name_json(const Names *names, PortRef port);
