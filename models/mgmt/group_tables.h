/* The attributes by which a manager sets up adaptive routing. Real switches have a vendor's own,
 * which are not published, so these numbers and layouts are ours (see docs/routing.md). */
#pragma once

#include "models/mgmt/attributes.h"
#include "models/routing/adaptive_config.h"
#include "models/routing/port_set.h"

enum {
    ATTRIBUTE_ADAPTIVE_INFO = 0xFFE0, /* a Set also puts the other two in force */
    ATTRIBUTE_PORT_GROUPS,            /* the modifier is a block of two groups */
    ATTRIBUTE_GROUP_TABLE,            /* a block of 64 LIDs, with a group for each */
    GROUP_BYTES = sizeof(PortSet),
    GROUPS_IN_BLOCK = SMP_DATA_BYTES / GROUP_BYTES,
};

void adaptive_info_write(const AdaptiveConfig *config, uint8_t *data);
void port_group_write(PortSet group, uint8_t bytes[GROUP_BYTES]);

/* For the agent of a switch that can route adaptively. */
AttributeGet adaptive_info_get, port_groups_get, group_table_get;
AttributeSet adaptive_info_set, port_groups_set, group_table_set;
