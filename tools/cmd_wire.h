/* `ibfab wire`: shows a packet lane by lane and symbol by symbol. */
#pragma once

#include "tools/command.h"

Command cmd_wire;
