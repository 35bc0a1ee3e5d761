/* ibfab examples: lists the examples and lessons inside the program, and copies them out. */
#pragma once

#include "tools/command.h"

Command cmd_examples;
