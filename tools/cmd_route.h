/* `ibfab route`: computes or loads forwarding tables, and judges them. */
#pragma once

#include "tools/command.h"

Command cmd_route;
