/* SMInfo, by which managers learn of each other and agree on a master. */
#pragma once

#include "models/mgmt/subnet.h"

void sm_info_write(const KnownManager *manager, uint8_t *data);
KnownManager sm_info_read(const uint8_t *data);

/* The higher priority wins, and then the lower GUID. */
bool manager_outranks(const KnownManager *manager, const KnownManager *other);

/* Asks the manager at `port` for its SMInfo, which then joins the subnet's `managers`. */
void election_plan_question(Subnet *subnet, PortRef port);
/* The manager to give way to after discovery, or NULL if this one is to be the master. */
const KnownManager *election_winner(const Subnet *subnet);

/* Each plans one request to the subnet's `leader`. */
bool election_begin_poll(Subnet *subnet, GError **error);
bool election_begin_handover(Subnet *subnet, GError **error);
/* Whether it answered that request as a master, or as one that may become it. */
bool election_leader_leads(const Subnet *subnet);
