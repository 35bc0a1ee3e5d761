/* OpenSM's partitions.conf: `name=pkey,flags : members and multicast groups ;`. */
#pragma once

#include "models/mgmt/groups.h"
#include "models/mgmt/partitions.h"

/* Adds the file's partitions and multicast groups. The topology serves only to warn of GUIDs that
 * it lacks. Warnings are appended as owned strings. */
bool partition_file_read(const char *path, const Topology *topology, Partitions *partitions,
                         GArray *groups, GPtrArray *warnings, GError **error);
