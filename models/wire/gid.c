#include "models/wire/gid.h"

#include <arpa/inet.h>
#include <glib.h>

bool gid_parse(const char *text, Gid *gid)
{
    Gid bytes = {0};
    bool is_gid = inet_pton(AF_INET6, text, &bytes) == 1;
    *gid = (Gid){GUINT64_FROM_BE(bytes.high), GUINT64_FROM_BE(bytes.low)};
    return is_gid;
}

char *gid_format(Gid gid)
{
    Gid bytes = {GUINT64_TO_BE(gid.high), GUINT64_TO_BE(gid.low)};
    char text[INET6_ADDRSTRLEN];
    return g_strdup(inet_ntop(AF_INET6, &bytes, text, sizeof text));
}
