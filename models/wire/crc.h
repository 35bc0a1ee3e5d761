/* The three CRCs. Each function appends one to the `length` bytes that it covers, low byte first,
 * and returns the new length. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* End to end, from the LRH to the pad, without the fields that may change on the way. */
size_t crc_append_icrc(uint8_t *packet, size_t length);
/* Link by link: the VCRC of a data packet, from LRH to ICRC, or the LPCRC of a link packet. */
size_t crc_append_vcrc(uint8_t *packet, size_t length);
