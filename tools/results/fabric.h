/* The `fabric` object that the results of several commands share. */
#pragma once

#include <jansson.h>

#include "models/topology/subnets.h"

json_t *fabric_json(const Topology *topology);
json_t *subnet_size_json(const SubnetEntry *subnet);
