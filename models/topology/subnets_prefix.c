/* A subnet's prefix as text. */
#include <string.h>

#include "models/topology/subnets.h"
#include "models/wire/gid.h"
#include "sim/error.h"

static bool read_prefix(const char *text, uint64_t *prefix)
{
    if (g_ascii_strncasecmp(text, "0x", 2) == 0)
        return g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, prefix, NULL);
    g_autofree char *address = g_strndup(text, strlen(text) - 3 * g_str_has_suffix(text, "/64"));
    Gid gid;
    bool is_gid = gid_parse(address, &gid);
    *prefix = gid.high;
    return is_gid && gid.low == 0;
}

bool prefix_parse(const char *text, uint64_t *prefix, GError **error)
{
    enum { LINK_LOCAL_BITS = 0xFE80 >> 6, MULTICAST_BITS = 0xFF };
    if (!read_prefix(text, prefix) || *prefix == 0)
        return fail(error,
                    "'%s' is not a prefix of 64 bits, such as fec0:0:0:1:: or "
                    "0xfec0000000000001",
                    text);
    if (*prefix >> 54 == LINK_LOCAL_BITS || *prefix >> 56 == MULTICAST_BITS)
        return fail(error,
                    "'%s' is %s, and no router forwards to it; take one such as fec0:0:0:1::", text,
                    *prefix >> 56 == MULTICAST_BITS ? "for multicast" : "link-local");
    return true;
}

char *prefix_format(uint64_t prefix)
{
    return gid_format((Gid){prefix, 0});
}
