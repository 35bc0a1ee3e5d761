/* The multicast groups that a manager is told to offer. Every manager has the same list, and a
 * group's place in it gives its MLID, so that MLIDs outlive a change of master. */
#pragma once

#include "models/node/multicast.h"
#include "models/wire/gid.h"
#include "models/wire/sa.h"

typedef struct {
    Gid mgid;
    uint16_t mlid, pkey;
    uint8_t mtu_code, rate_code, sl, traffic_class;
    uint32_t qkey, flow_label;
} Group;

/* OpenSM's defaults: 2048 bytes and 10 Gb/s. */
enum { DEFAULT_GROUP_MTU_CODE = 4, DEFAULT_GROUP_RATE_CODE = 3 };
enum { LINK_LOCAL_SCOPE = 2, IPOIB_QKEY = 0x0B1B };

#define IPOIB_BROADCAST_MGID ((Gid){UINT64_C(0xFF12401B00000000), UINT32_MAX})

/* `groups` is an array of Group. Adding one gives it its MLID, and moves the others. */
const Group *groups_add(GArray *groups, Group group, GError **error);
const Group *groups_find(const GArray *groups, Gid mgid);
/* Puts the group's part into the GRH of a multicast packet, and leaves that of any other. */
void groups_complete_route(const GArray *groups, const Packet *packet, GlobalRoute *route);

bool mgid_parse(const char *text, Gid *mgid, GError **error);

static inline unsigned mgid_scope(Gid mgid)
{
    return mgid.high >> 48 & 0xF;
}

static inline Gid mgid_with_scope(Gid mgid, uint64_t scope)
{
    return (Gid){(mgid.high & ~(UINT64_C(0xF) << 48)) | scope << 48, mgid.low};
}

/* The MGID of an IPv4 or IPv6 group holds a signature, and then a P_Key. */
static inline bool mgid_is_for_ip(Gid mgid)
{
    uint16_t signature = mgid.high >> 32;
    return signature == 0x401B || signature == 0x601B;
}

static inline uint16_t mgid_pkey(Gid mgid)
{
    return mgid.high >> 16;
}

static inline Gid mgid_with_pkey(Gid mgid, uint64_t pkey)
{
    return (Gid){(mgid.high & ~(UINT64_C(0xFFFF) << 16)) | pkey << 16, mgid.low};
}
