/* `ibfab topo`: summarises a topology, or converts or draws it. */
#pragma once

#include "tools/command.h"

Command cmd_topo;
