/* The summary's lines on what a flow's queue pairs met with, beyond its bytes and its rate. */
#pragma once

#include "tools/summary/parts.h"

/* Prints nothing for a flow to which nothing happened. */
void print_transport_notes(Screen screen, const char *name, const json_t *flow);
