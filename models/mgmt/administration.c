#include "models/mgmt/administration.h"

#include "models/mgmt/path_lookup.h"
#include "models/mgmt/policing.h"
#include "models/mgmt/roster.h"

/* Where a PathRecord names one of its two ports. */
typedef struct {
    unsigned by_gid, by_lid;
    Field prefix, guid, lid;
} EndFields;

static const EndFields source_fields = {PATH_BY_SGID, PATH_BY_SLID, PATH_RECORD_SOURCE_PREFIX,
                                        PATH_RECORD_SOURCE_GUID, PATH_RECORD_SLID};
static const EndFields destination_fields = {PATH_BY_DGID, PATH_BY_DLID, PATH_RECORD_DEST_PREFIX,
                                             PATH_RECORD_DEST_GUID, PATH_RECORD_DLID};

/* A port's LIDs start at a multiple of their number, so a LID is its own `choice`. */
static unsigned read_end(const Subnet *subnet, uint64_t components, const EndFields *fields,
                         const uint8_t *record, PathEnd *end)
{
    if (!(components & (fields->by_gid | fields->by_lid)))
        return SA_INSUFFICIENT_COMPONENTS;
    *end = (PathEnd){field_get(record, fields->guid), 0};
    if (components & fields->by_gid && field_get(record, fields->prefix) != DEFAULT_GID_PREFIX)
        return SA_NO_RECORDS;
    if (!(components & fields->by_lid))
        return MAD_OK;
    unsigned lid = field_get(record, fields->lid);
    uint64_t owner = lid <= MAX_UNICAST_LID ? subnet->memory->lid_owners[lid] : 0;
    if (components & fields->by_gid && owner != end->guid)
        return SA_NO_RECORDS;
    *end = (PathEnd){owner, lid};
    return MAD_OK;
}

static void write_end(const EndFields *fields, uint64_t guid, uint16_t lid, uint8_t *record)
{
    field_set(record, fields->prefix, DEFAULT_GID_PREFIX);
    field_set(record, fields->guid, guid);
    field_set(record, fields->lid, lid);
}

static unsigned get_path(const Subnet *subnet, uint64_t components, uint8_t *record)
{
    PathEnd source, destination;
    unsigned status = read_end(subnet, components, &source_fields, record, &source);
    if (status == MAD_OK)
        status = read_end(subnet, components, &destination_fields, record, &destination);
    if (status != MAD_OK)
        return status;
    Path path;
    unsigned mbps;
    if (!path_lookup(subnet, source, destination, &path, &mbps))
        return SA_NO_RECORDS;
    uint16_t pkey = policing_path_key(
        subnet, *subnet_find_port(subnet, source.guid), *subnet_find_port(subnet, destination.guid),
        components & PATH_BY_PKEY ? field_get(record, PATH_RECORD_PKEY) : 0);
    if (!pkey)
        return SA_NO_RECORDS;
    memset(record, 0, PATH_RECORD_BYTES);
    write_end(&source_fields, source.guid, path.slid, record);
    write_end(&destination_fields, destination.guid, path.dlid, record);
    field_set(record, PATH_RECORD_REVERSIBLE, true);
    field_set(record, PATH_RECORD_PKEY, pkey);
    field_set(record, PATH_RECORD_SL, path.sl);
    field_set(record, PATH_RECORD_MTU_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, PATH_RECORD_MTU, code_of_mtu(path.mtu));
    field_set(record, PATH_RECORD_RATE_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, PATH_RECORD_RATE, code_of_rate(mbps));
    field_set(record, PATH_RECORD_LIFETIME_SELECTOR, SELECTOR_EXACTLY);
    field_set(record, PATH_RECORD_LIFETIME, SUBNET_TIMEOUT);
    return MAD_OK;
}

/* Each service turns the request's record into the answer's, and returns a status. */
static const struct {
    unsigned attribute, method, record_bytes;
    unsigned (*serve)(const Subnet *subnet, uint64_t components, uint8_t *record);
} services[] = {
    {SA_PATH_RECORD, METHOD_GET, PATH_RECORD_BYTES, get_path},
    {SA_MEMBER_RECORD, METHOD_SET, MEMBER_RECORD_BYTES, roster_join},
    {SA_MEMBER_RECORD, METHOD_DELETE, MEMBER_RECORD_BYTES, roster_leave},
};

static unsigned serve(const Subnet *subnet, uint8_t *mad)
{
    if (field_get(mad, SMP_BASE_VERSION) != MAD_VERSION ||
        field_get(mad, SMP_CLASS_VERSION) != SA_VERSION)
        return MAD_BAD_VERSION;
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        if (services[i].attribute == field_get(mad, SMP_ATTRIBUTE) &&
            services[i].method == field_get(mad, SMP_METHOD)) {
            field_set(mad, SA_RECORD_WORDS, services[i].record_bytes / 8);
            return services[i].serve(subnet, field_get(mad, SA_COMPONENTS), mad + SA_DATA);
        }
    }
    return MAD_BAD_ATTRIBUTE;
}

bool administration_answer(const Subnet *subnet, uint8_t mad[MAD_BYTES])
{
    if (subnet)
        mad_answer(mad, serve(subnet, mad));
    return subnet;
}
