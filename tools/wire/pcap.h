/* Reads one packet from a capture of ERF records: ibfab's own, or one from real hardware. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Appends the packet's bytes, whose length is one that a link can carry. Packets count from 1, as
 * in Wireshark. */
bool wire_pcap_read(const char *path, int64_t number, GByteArray *bytes, bool *link_packet,
                    GError **error);
