/* ibfab run: simulates a scenario. */
#pragma once

#include "tools/command.h"

Command cmd_run;
