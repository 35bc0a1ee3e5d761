/* `subnets` and `routers`, which are loaded with the managers. */
#pragma once

#include "tools/scenario/sections.h"

/* Leaves the policy without subnets unless a router joins two, or the scenario lists some. */
bool load_subnets(const Loader *loader, GError **error);
/* Refuses what cannot cross a router, and settles whether routers may change its SLs. */
bool check_subnet_traffic(const Loader *loader, GError **error);

/* The subnet that an entry of `subnets` describes. */
bool find_subnet(const Loader *loader, const DocNode *entry, uint32_t *subnet, GError **error);
/* Whether a manager's node is given as `none`. `name` may be NULL. */
bool says_none(const DocNode *name);
/* Each coupling link is a subnet of its own. */
bool has_coupling_links(const Loader *loader);
