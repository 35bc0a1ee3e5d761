/* `subnets` and `routers`, which are loaded with the managers. */
#pragma once

#include "tools/scenario/sections.h"

/* Leaves the policy without subnets unless a router joins two, or the scenario lists some. */
bool load_subnets(const Loader *loader, GError **error);
/* After the managers that `sm` and `managers` name: those of `subnets`, and the defaults. */
bool place_subnet_managers(const Loader *loader, GError **error);
/* Refuses what cannot cross a router, and settles whether routers may change its SLs. */
bool check_subnet_traffic(const Loader *loader, GError **error);

/* In sm.c */
bool find_manager_port(const Scenario *scenario, const char *name, PortRef *port, GError **error);
bool add_manager_seat(Scenario *scenario, ManagerSeat seat, GError **error);
