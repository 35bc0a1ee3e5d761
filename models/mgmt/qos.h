/* Fits the QoS policy to each link, and plans the SL-to-VL maps and arbitration tables. */
#pragma once

#include "models/mgmt/subnet.h"

/* Hands each override to its node, once discovery is over. Sends nothing. */
bool qos_begin(Subnet *subnet, GError **error);
void qos_plan(Subnet *subnet, uint32_t node);

/* The data VLs in use on a cabled port: the least of the policy and the two ends. */
unsigned qos_link_vls(const Subnet *subnet, PortRef port);
/* The tables whose arbitration part holds for an output port. */
const QosTables *qos_arbitration(const Subnet *subnet, PortRef port);
