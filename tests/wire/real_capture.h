/* The packets of a capture from real hardware, each from the LRH to the VCRC. */
#pragma once

#include "tests/support/test.h"

#define REAL_CAPTURE SHARED "captures/infiniband.pcap"

/* Holds GByteArray. */
GPtrArray *real_capture_read(void);
