/* Path lookup over the manager's own tables. */
#pragma once

#include "models/mgmt/subnet.h"
#include "models/transport/path.h"

/* Fails unless the routes lead both there and back. The MTU is the least on either way. */
bool path_lookup(const Subnet *subnet, uint64_t source_guid, uint64_t destination_guid, Path *path);
