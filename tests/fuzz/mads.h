/* Bytes from the wire. A pcap file goes to `ibfab wire`. In any other input the first byte chooses
 * a fabric, and each later part is a datagram that a client sends to `ibfab serve`, behind a byte
 * that says who sends it, to which socket, and how much time passes then. */
#pragma once

#include <glib.h>

/* That byte is the sum of a client, a span of time and, for the control socket, TO_CONTROL. */
enum { AT_H0, AT_H1, AT_H2, AT_SW0, CLIENTS };
enum { THEN_MICROSECONDS = CLIENTS, THEN_MILLISECONDS = 2 * CLIENTS, THEN_SECONDS = 3 * CLIENTS };
enum { TO_CONTROL = 0x80 };

void add_mad_seeds(GPtrArray *seeds);
