/* What a manager asks ports to police: partitions, and how long a packet may wait at the head of a
 * queue. With no partitions in the policy it sends no P_Key table. */
#pragma once

#include "models/mgmt/subnet.h"

/* The P_Key table of each adapter port, and the same one for the switch port that faces it. */
void policing_plan_tables(Subnet *subnet, uint32_t node);
/* Adds enforcement and lifetimes to the PortInfo that arms a port. */
void policing_put_port_info(const Subnet *subnet, PortRef port, uint8_t *data);

/* The P_Key that a port holds for the partition of `pkey`, or 0. */
uint16_t policing_key(const Subnet *subnet, PortRef port, uint16_t pkey);
/* The key with which `from` can talk to `to` in the partition of `pkey` or, if that is 0, in the
 * first that serves. 0 if there is none. */
uint16_t policing_path_key(const Subnet *subnet, PortRef from, PortRef to, uint16_t pkey);
