/* A record is some settings, a node's line, and a line for each cabled port:
 *
 *   caguid=0x100000
 *   Ca  1 "H-0000000000100000"  # "h0"
 *   [1](100001)  "S-0000000000200000"[1]  # lid 1 lmc 0 "leaf0" lid 2 4xEDR
 */
#include <inttypes.h>
#include <string.h>

#include "models/topology/listing.h"
#include "models/topology/readers.h"
#include "sim/error.h"

/* ibsim's enabled widths, speeds and extended speeds, as the bit masks of PortInfo. */
typedef struct {
    uint64_t width, speed, extended_speed;
} RateMasks;

typedef struct {
    uint64_t vendor_id, device_id, system_guid, guid; /* of the next node */
    RateMasks masks;                                  /* of all later ports */
} Settings;

typedef struct {
    const Source *source;
    Listing *listing;
    Settings settings;
    int settings_line; /* of a setting that still waits for its node, or 0 */
    uint32_t node;     /* whose ports are being listed */
    bool warned_of_width;
} Reader;

enum { WIDTH_MASK_MAX = 31, SPEED_MASK_MAX = 7, EXTENDED_MASK_MAX = 15, GUID_DIGITS = 16 };

typedef struct {
    const char *word;
    size_t offset;
    uint64_t max;
} Key;

static const Key setting_keys[] = {
    {"vendid", offsetof(Settings, vendor_id), 0xFFFFFF},
    {"devid", offsetof(Settings, device_id), UINT16_MAX},
    {"sysimgguid", offsetof(Settings, system_guid), UINT64_MAX},
    {"switchguid", offsetof(Settings, guid), UINT64_MAX},
    {"switchguids", offsetof(Settings, guid), UINT64_MAX},
    {"caguid", offsetof(Settings, guid), UINT64_MAX},
    {"hcaguids", offsetof(Settings, guid), UINT64_MAX},
    {"rtguid", offsetof(Settings, guid), UINT64_MAX},
    {"width", offsetof(Settings, masks.width), WIDTH_MASK_MAX},
    {"speed", offsetof(Settings, masks.speed), SPEED_MASK_MAX},
    {"extspeed", offsetof(Settings, masks.extended_speed), EXTENDED_MASK_MAX},
    {0},
};

static const Key port_options[] = {
    {"w", offsetof(RateMasks, width), WIDTH_MASK_MAX},
    {"s", offsetof(RateMasks, speed), SPEED_MASK_MAX},
    {"e", offsetof(RateMasks, extended_speed), EXTENDED_MASK_MAX},
    {0},
};

static const Key *scan_key(const char **at, const Key *keys)
{
    for (const Key *key = keys; key->word; key++)
        if (scan_word(at, key->word))
            return key;
    return NULL;
}

static bool scan_value(const char **at, const Key *key, void *fields, GError **error)
{
    uint64_t *value = G_STRUCT_MEMBER_P(fields, key->offset);
    if (scan_text(at, "=") && scan_number(at, value) && *value <= key->max)
        return true;
    return fail(error, "expected %s=N, with N from 0 to 0x%" PRIx64, key->word, key->max);
}

/* `(2c9030002847e)` after a port. */
static bool scan_optional_guid(const char **at, uint64_t *guid)
{
    return !scan_text(at, "(") || (scan_hex(at, guid) && scan_text(at, ")"));
}

static bool read_setting(Reader *reader, const Line *line, GError **error)
{
    const char *at = line->text;
    const Key *key = scan_key(&at, setting_keys);
    uint64_t port_guid;
    if (!scan_value(&at, key, &reader->settings, error))
        return false;
    if (!scan_optional_guid(&at, &port_guid) || !scan_end(&at))
        return fail(error, "unexpected text after the value of %s", key->word);
    reader->settings_line = line->number;
    reader->node = TOPO_NONE;
    return true;
}

static char *scan_quoted(const char **at)
{
    const char *close = scan_text(at, "\"") ? strchr(*at, '"') : NULL;
    if (!close)
        return NULL;
    char *text = g_strndup(*at, close - *at);
    *at = close + 1;
    return text;
}

static NodeKind scan_kind(const char **at)
{
    if (scan_word(at, "Switch"))
        return NODE_SWITCH;
    if (scan_word(at, "Ca") || scan_word(at, "Hca"))
        return NODE_CA;
    return scan_word(at, "Rt") ? NODE_ROUTER : 0;
}

/* The GUID in a name such as "S-0008f10400410015", or 0. */
static uint64_t guid_in_id(const char *id)
{
    guint64 guid = 0;
    if (strlen(id) == strlen("S-") + GUID_DIGITS && strchr("SHR", id[0]) && id[1] == '-')
        g_ascii_string_to_unsigned(id + 2, 16, 0, UINT64_MAX, &guid, NULL);
    return guid;
}

/* A description may hold quotes, so it runs to the last one. Without one, the name serves. */
static char *scan_description(const char **at, const char *id)
{
    if (!scan_text(at, "#") || !scan_text(at, "\""))
        return g_strdup(id);
    const char *close = strrchr(*at, '"');
    if (!close)
        return NULL;
    char *description = g_strndup(*at, close - *at);
    *at = close + 1;
    return description;
}

static bool read_node(Reader *reader, const Line *line, GError **error)
{
    const char *at = line->text;
    NodeKind kind = scan_kind(&at);
    uint64_t ports = 0, lid = 0;
    g_autofree char *id = scan_decimal(&at, &ports) ? scan_quoted(&at) : NULL;
    if (!id || !scan_end(&at))
        return fail(error, "a node's line reads: Switch 8 \"name\"");
    if (ports < 1 || ports > TOPO_MAX_PORTS)
        return fail(error, "a node has 1 to %d ports, not %" PRIu64, TOPO_MAX_PORTS, ports);
    g_autofree char *description = scan_description(&at, id);
    if (!description)
        return fail(error, "the description has no closing quote");
    at = strcasestr(at, "lid");
    if (at && scan_word(&at, "lid"))
        scan_decimal(&at, &lid);
    const Settings *settings = &reader->settings;
    TopoNode node = {
        .kind = kind,
        .port_count = ports,
        .guid = settings->guid ? settings->guid : guid_in_id(id),
        .system_guid = settings->system_guid,
        .vendor_id = settings->vendor_id,
        .device_id = settings->device_id,
        .description = description,
    };
    reader->settings = (Settings){.masks = settings->masks};
    reader->settings_line = 0;
    reader->node = listing_add_node(reader->listing, id, &node, lid, line->number, error);
    return reader->node != TOPO_NONE;
}

/* `[13][ext 6](2c9030002847e)`. The number on a chassis's panel is of no use here. */
static bool scan_port(const char **at, uint64_t *port, uint64_t *guid)
{
    uint64_t external;
    if (!scan_text(at, "[") || !scan_decimal(at, port) || !scan_text(at, "]"))
        return false;
    if (scan_text(at, "[ext") && !(scan_decimal(at, &external) && scan_text(at, "]")))
        return false;
    return scan_optional_guid(at, guid);
}

static LinkWidth widest(uint64_t mask)
{
    static const LinkWidth by_bit[] = {WIDTH_1X, WIDTH_4X, WIDTH_8X, WIDTH_12X, WIDTH_2X};
    LinkWidth width = WIDTH_1X;
    for (size_t bit = 0; bit < G_N_ELEMENTS(by_bit); bit++)
        if (mask >> bit & 1)
            width = MAX(width, by_bit[bit]);
    return width;
}

static ListedRate rate_from_masks(Reader *reader, RateMasks masks, int line)
{
    ListedRate rate = {masks.speed || masks.extended_speed, masks.width != 0,
                       .width = widest(masks.width)};
    if (masks.extended_speed)
        rate.speed = SPEED_FDR + g_bit_nth_msf(masks.extended_speed, -1);
    else if (masks.speed)
        rate.speed = SPEED_SDR + g_bit_nth_msf(masks.speed, -1);
    if (masks.width != 4)
        return rate;
    rate.width = WIDTH_4X;
    if (!reader->warned_of_width)
        source_warn(reader->source, line,
                    "taking width 4 as 4x, as ibsim's examples do; ibsim itself reads a bit mask, "
                    "in which 2 is 4x and 4 is 8x");
    reader->warned_of_width = true;
    return rate;
}

/* `# lid 1 lmc 0 "leaf0" lid 2 4xEDR` in a dump; in a typed file, anything. */
static bool read_remarks(const char *at, ListedEnd *end, GError **error)
{
    const char *last_quote = strrchr(at, '"');
    uint64_t peer_lid;
    if (scan_text(&at, "#") && scan_word(&at, "lid") && scan_decimal(&at, &end->lid) &&
        scan_word(&at, "lmc"))
        scan_decimal(&at, &end->lmc);
    if (last_quote)
        at = last_quote + 1;
    end->measured = scan_word(&at, "lid") && scan_decimal(&at, &peer_lid);
    if (!end->measured || scan_end(&at))
        return true;
    if (!scan_rate(&at, &end->rate, error))
        return false;
    if (strstr(at, "(default speed)"))
        end->rate.has_speed = false;
    if (strstr(at, "(default width)"))
        end->rate.has_width = false;
    return true;
}

static bool read_port(Reader *reader, const Line *line, GError **error)
{
    if (reader->node == TOPO_NONE)
        return fail(error, "this port belongs to no node: a line such as Switch 8 \"name\" must "
                           "come before it");
    ListedEnd end = {.node = reader->node,
                     .peer_port = 1,
                     .line = line->number,
                     .unterminated = line->unterminated};
    const char *at = line->text;
    g_autofree char *peer_id = scan_port(&at, &end.port, &end.guid) ? scan_quoted(&at) : NULL;
    const char *ahead = at;
    if (!peer_id || (scan_text(&ahead, "[") && !scan_port(&at, &end.peer_port, &end.peer_guid)))
        return fail(error, "a port's line reads: [1] \"peer\"[2]");
    RateMasks masks = reader->settings.masks;
    while (!scan_end(&at)) {
        const Key *option = scan_key(&at, port_options);
        if (!option)
            return fail(error,
                        "unexpected text after the peer; a link's options are w=, s= and e=");
        if (!scan_value(&at, option, &masks, error))
            return false;
    }
    end.peer_id = peer_id;
    end.rate = rate_from_masks(reader, masks, line->number);
    if (!read_remarks(at, &end, error))
        return false;
    listing_add_end(reader->listing, &end);
    return true;
}

static bool is_port(const char *at)
{
    uint64_t number;
    return scan_text(&at, "[") && scan_decimal(&at, &number) && (!*at || scan_text(&at, "]"));
}

static bool is_node(const char *at)
{
    uint64_t ports;
    return scan_kind(&at) &&
           (scan_decimal(&at, &ports) ? strchr(at, '"') != NULL : scan_text(&at, "\""));
}

static bool is_setting(const char *at)
{
    return scan_key(&at, setting_keys) && (scan_text(&at, "=") || scan_text(&at, "+"));
}

static bool is_heading(const char *at)
{
    uint64_t chassis;
    return scan_word(&at, "Non-Chassis Nodes") || scan_text(&at, "Hostname:") ||
           (scan_word(&at, "Chassis") && scan_decimal(&at, &chassis));
}

static bool read_heading(Reader *reader, const Line *line G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED)
{
    reader->node = TOPO_NONE;
    return true;
}

/* These change the fabric, so they must not pass for a banner or a prompt. */
static bool is_directive(const char *at)
{
    return scan_text(&at, "@[") || scan_word(&at, "do") ||
           ((scan_word(&at, "include") || scan_word(&at, "module")) && strchr(at, '"'));
}

static bool refuse_directive(Reader *reader G_GNUC_UNUSED, const Line *line G_GNUC_UNUSED,
                             GError **error)
{
    return fail(error, "ibsim's include, module, do and @ lines are not supported; run "
                       "ibnetdiscover on ibsim, and load what it prints");
}

typedef struct {
    bool (*matches)(const char *text);
    bool (*read)(Reader *reader, const Line *line, GError **error);
} LineKind;

static const LineKind *line_kind(const char *text)
{
    static const LineKind kinds[] = {
        {is_port, read_port},       {is_setting, read_setting},       {is_node, read_node},
        {is_heading, read_heading}, {is_directive, refuse_directive},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].matches(text))
            return &kinds[i];
    return NULL;
}

static bool is_data(const char *text)
{
    return line_kind(text) != NULL;
}

static bool read_line(void *reader, const Line *line, GError **error)
{
    return line_kind(line->text)->read(reader, line, error);
}

static const LineFormat format = {is_data, read_line};

bool is_net_file(const Source *source)
{
    return source_has_data(source, &format);
}

Topology *read_net_file(const Source *source, GError **error)
{
    g_autoptr(Listing) listing = listing_new(source);
    Reader reader = {.source = source, .listing = listing, .node = TOPO_NONE};
    if (!source_read_lines(source, &format, &reader, error))
        return NULL;
    if (reader.settings_line) {
        fail_at(error, source->file, reader.settings_line,
                "no node follows this line; is the file cut short?");
        return NULL;
    }
    return listing_finish(listing, error);
}
