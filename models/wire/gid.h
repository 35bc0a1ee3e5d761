/* GIDs, and their text, which is that of IPv6 addresses. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A port's GID is its subnet's prefix and its GUID. */
typedef struct {
    uint64_t high, low;
} Gid;

/* Leaves `gid` 0 if the text is none. */
bool gid_parse(const char *text, Gid *gid);
char *gid_format(Gid gid);
