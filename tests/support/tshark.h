/* Captures, and what tshark reads in them. */
#pragma once

#include "tests/support/run.h"

#define CHECK_PCAP SHARED "tools/check_pcap.py"
#define FAULTY_PACKET "_ws.malformed || _ws.expert.severity >= warning"

/* Both run to the end, and return the path of the capture. The first takes scenario text. */
char *capture(const char *scenario);
char *capture_run(Run *prepared);

/* A line for each packet that matches. `fields` are set apart by spaces, as are their values. */
char *decode(const char *path, const char *filter, const char *fields);
unsigned count_packets(const char *path, const char *filter);

/* For IP and what it carries: in two passes, with checksums checked, and each field's first value.
 */
char *decode_ip(const char *path, const char *filter, const char *fields);
/* As `capture`, but fails the test if tshark then finds a packet malformed, or warns of one. */
char *capture_sound_ip(const char *scenario);
