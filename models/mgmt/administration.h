/* Subnet administration: the records that the master serves on QP1. */
#pragma once

#include "models/mgmt/subnet.h"
#include "models/wire/sa.h"

/* Turns a request into its answer. False, for no answer, while `subnet` is NULL. */
bool administration_answer(const Subnet *subnet, uint8_t mad[MAD_BYTES]);
