/* iblinkinfo gives a line for each port, under a heading for its node:
 *
 *   CA: h0:
 *         0x0000000000100001  1  1[  ] ==( 4X 25.78125 Gbps Active/ LinkUp)==>  2  1[  ] "sw" ( )
 *   Switch: 0x0000000000200000 sw:
 *              2  2[  ] ==(                Down/ Polling)==>        [  ] "" ( )
 *
 * The far end has no GUID, so a cable is found by matching its two lines. With --line there are no
 * headings, and so no kinds of node, but both ends have GUIDs:
 *
 *   0x0000000000100001 "h0"  1  1[  ] ==( ... )==>  0x0000000000200000  2  1[  ] "sw" ( )
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "models/topology/listing.h"
#include "models/topology/readers.h"
#include "sim/error.h"
#include "sim/params.h"

enum { MOST_ADAPTER_PORTS = 2 };

typedef struct {
    uint64_t guid, lid, port;
    const char *description;
} LinkEnd;

typedef struct {
    LinkEnd near, far; /* the far port is 0 if there is no cable */
    NodeKind kind;     /* 0 with --line */
    uint64_t node_guid;
    ListedRate rate;
    int line;
} Row;

typedef struct {
    GArray *rows;
    GStringChunk *texts;
    Row heading; /* what the rows below it start from */
} Reader;

/* It opens with a GUID or a LID. Any other line could have the arrow in a description. */
static bool is_link(const char *text)
{
    const char *opening = g_ascii_isdigit(*text) ? strstr(text, "==(") : NULL;
    return opening && strstr(opening, ")==>");
}

static NodeKind scan_heading(const char **at)
{
    if (!g_str_has_suffix(*at, ":"))
        return 0;
    if (scan_text(at, "Switch:") || scan_word(at, "Switch"))
        return NODE_SWITCH;
    if (scan_text(at, "CA:"))
        return NODE_CA;
    return scan_text(at, "Router:") ? NODE_ROUTER : 0;
}

static bool is_data(const char *text)
{
    return is_link(text) || scan_heading(&text);
}

static const char *keep_text(Reader *reader, const char *start, const char *end)
{
    return g_strstrip(g_string_chunk_insert_len(reader->texts, start, end - start));
}

static void scan_guid(const char **at, uint64_t *guid)
{
    if (scan_text(at, "0x"))
        scan_hex(at, guid);
}

/* A description may hold quotes, so it runs to the last one before `limit`. */
static bool scan_description(Reader *reader, const char **at, const char *limit, LinkEnd *end)
{
    const char *start = *at;
    const char *close = scan_text(&start, "\"") ? memrchr(start, '"', limit - start) : NULL;
    if (!close)
        return false;
    end->description = keep_text(reader, start, close);
    *at = close + 1;
    return true;
}

/* The brackets hold a chassis's own number for the port, if any. */
static bool scan_brackets(const char **at)
{
    uint64_t external;
    if (!scan_text(at, "["))
        return false;
    scan_decimal(at, &external);
    return scan_text(at, "]");
}

static bool scan_address(const char **at, LinkEnd *end)
{
    return scan_decimal(at, &end->lid) && scan_decimal(at, &end->port) && scan_brackets(at) &&
           end->port >= 1 && end->port <= TOPO_MAX_PORTS;
}

static bool read_rate(const char *at, ListedRate *rate, GError **error)
{
    static const double lane_gbps[SPEED_COUNT] = {
        [SPEED_SDR] = 2.5,       [SPEED_DDR] = 5,       [SPEED_QDR] = 10,
        [SPEED_FDR10] = 10.3125, [SPEED_FDR] = 14.0625, [SPEED_EDR] = 25.78125,
        [SPEED_HDR] = 53.125,    [SPEED_NDR] = 106.25};
    uint64_t lanes;
    int width;
    if (!scan_decimal(&at, &lanes) || !scan_text(&at, "X"))
        return fail(error, "a cable's width and speed read: 4X 25.78125 Gbps");
    g_autofree char *width_name = g_strdup_printf("%" PRIu64 "x", lanes);
    if (!parse_choice(width_name, width_names, &width, error))
        return false;
    char *unit;
    double gbps = g_ascii_strtod(at, &unit);
    at = unit;
    if (scan_text(&at, "Gbps") && scan_text(&at, "(FDR10)"))
        gbps = lane_gbps[SPEED_FDR10];
    for (LinkSpeed speed = 0; speed < SPEED_COUNT; speed++) {
        *rate = (ListedRate){true, true, speed, width};
        if (fabs(gbps / lane_gbps[speed] - 1) < 0.01)
            return true;
    }
    return fail(error, "no speed from SDR to NDR has lanes of %g Gbps", gbps);
}

static bool scan_near_end(Reader *reader, const char *at, const char *limit, Row *row)
{
    scan_guid(&at, &row->near.guid);
    if (scan_description(reader, &at, limit, &row->near)) {
        row->kind = 0;
        row->node_guid = row->near.guid;
    } else if (!row->kind) {
        return false;
    }
    if (!row->node_guid) /* an adapter's is not shown, so that of its first port stands in */
        row->node_guid = reader->heading.node_guid = row->near.guid;
    return row->node_guid && scan_address(&at, &row->near);
}

static bool scan_far_end(Reader *reader, const char *at, LinkEnd *far)
{
    const char *ahead = at;
    if (scan_brackets(&ahead))
        return true;
    scan_guid(&at, &far->guid);
    return scan_address(&at, far) && scan_description(reader, &at, at + strlen(at), far);
}

static bool read_line(void *context, const Line *line, GError **error)
{
    Reader *reader = context;
    const char *at = line->text;
    if (!is_link(at)) {
        reader->heading = (Row){.kind = scan_heading(&at)};
        if (reader->heading.kind == NODE_SWITCH)
            scan_guid(&at, &reader->heading.node_guid);
        reader->heading.near.description = keep_text(reader, at, MAX(at, strrchr(line->text, ':')));
        return true;
    }
    const char *opening = strstr(at, "==("), *closing = strstr(opening, ")==>");
    Row row = reader->heading;
    row.line = line->number;
    if (!scan_near_end(reader, at, opening, &row) ||
        !scan_far_end(reader, closing + strlen(")==>"), &row.far))
        return fail(error, "a port's line stands below its node's heading, and reads: "
                           "2 1[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 5 1[ ] \"peer\"");
    if (row.far.port && !read_rate(opening + strlen("==("), &row.rate, error))
        return false;
    g_array_append_val(reader->rows, row);
    return true;
}

static bool has_lid(const LinkEnd *end)
{
    return end->lid && end->lid <= MAX_UNICAST_LID;
}

/* All that both lines of a cable say of one end's node. */
static char *node_key(const Row *row, const LinkEnd *end)
{
    if (!row->kind)
        return g_strdup_printf("0x%016" PRIx64, end->guid);
    if (has_lid(end))
        return g_strdup_printf("LID %" PRIu64, end->lid);
    return g_strdup(end->description);
}

static char *cable_key(const Row *row, const LinkEnd *from, const LinkEnd *to)
{
    g_autofree char *one = node_key(row, from), *other = node_key(row, to);
    return g_strdup_printf("%s\n%" PRIu64 "\n%s\n%" PRIu64, one, from->port, other, to->port);
}

typedef struct {
    Listing *listing;
    GHashTable *by_cable;   /* to a row */
    GHashTable *row_counts; /* by node GUID */
    bool lists_adapters;    /* which --switches-only does not */
} Joiner;

static char *node_id(const Row *row)
{
    return g_strdup_printf("0x%016" PRIx64, row->node_guid);
}

static unsigned row_count(const Joiner *joiner, const Row *row)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(joiner->row_counts, &row->node_guid));
}

/* With --line, only a switch has one GUID for several ports. */
static bool add_node(Joiner *joiner, Row *row, GError **error)
{
    NodeKind kind = row->kind ? row->kind : row_count(joiner, row) > 1 ? NODE_SWITCH : NODE_CA;
    joiner->lists_adapters |= kind == NODE_CA;
    g_autofree char *id = node_id(row);
    uint32_t index = listing_find_node(joiner->listing, id);
    TopoNode node = {kind, 1, .guid = row->node_guid, .description = (char *)row->near.description};
    if (index == TOPO_NONE)
        index = listing_add_node(joiner->listing, id, &node, row->near.lid, row->line, error);
    if (index == TOPO_NONE || !listing_widen_node(joiner->listing, index, row->near.port, error))
        return false;
    if (!row->far.port)
        return true;
    char *key = cable_key(row, &row->near, &row->far);
    const Row *twin = g_hash_table_lookup(joiner->by_cable, key);
    g_hash_table_replace(joiner->by_cable, key, row);
    if (!twin)
        return true;
    if (twin->node_guid == row->node_guid)
        return fail(error, "this port is also on line %d", twin->line);
    return fail(
        error, "neither LIDs nor names tell this cable from that on line %d; use iblinkinfo --line",
        twin->line);
}

static void add_end(Joiner *joiner, const Row *row, const char *id, const LinkEnd *end,
                    const char *peer_id, uint64_t peer_port)
{
    listing_add_end(joiner->listing,
                    &(ListedEnd){listing_find_node(joiner->listing, id), end->port, peer_port,
                                 peer_id, .guid = end->guid, .lid = end->lid, .rate = row->rate,
                                 .measured = true, .line = row->line});
}

/* A locally administered GUID that follows from the adapter's place, so that it is no other port's
 * in a table file, and is the same in the next dump. */
static uint64_t made_up_guid(const Row *row)
{
    return UINT64_C(0x02) << 56 | (row->node_guid << 16) >> 8 | row->near.port;
}

/* Where only switches are listed, an adapter is known by the line of its switch alone. */
static bool add_unlisted_adapter(Joiner *joiner, const Row *row, const char *id, GError **error)
{
    LinkEnd far = row->far;
    far.guid = far.guid ? far.guid : made_up_guid(row);
    g_autofree char *peer_id =
        has_lid(&far) ? node_key(row, &far) : g_strdup_printf("0x%016" PRIx64, far.guid);
    if (joiner->lists_adapters || far.port > MOST_ADAPTER_PORTS ||
        listing_find_node(joiner->listing, peer_id) != TOPO_NONE)
        return fail(error,
                    "no line gives this cable from port %" PRIu64
                    " of \"%s\"; is the text cut short?",
                    far.port, far.description);
    TopoNode node = {NODE_CA, far.port, .guid = far.guid, .description = (char *)far.description};
    if (listing_add_node(joiner->listing, peer_id, &node, 0, row->line, error) == TOPO_NONE)
        return false;
    add_end(joiner, row, id, &row->near, peer_id, far.port);
    add_end(joiner, row, peer_id, &far, id, row->near.port);
    return true;
}

static bool add_cable_end(Joiner *joiner, Row *row, GError **error)
{
    if (!row->far.port)
        return true;
    g_autofree char *id = node_id(row);
    g_autofree char *key = cable_key(row, &row->far, &row->near);
    const Row *other = g_hash_table_lookup(joiner->by_cable, key);
    if (!other)
        return add_unlisted_adapter(joiner, row, id, error);
    g_autofree char *peer_id = node_id(other);
    add_end(joiner, row, id, &row->near, peer_id, row->far.port);
    return true;
}

static Topology *join_rows(const Source *source, GArray *rows, GError **error)
{
    g_autoptr(Listing) listing = listing_new(source);
    g_autoptr(GHashTable) by_cable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) row_counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    Joiner joiner = {listing, by_cable, row_counts, false};
    for (unsigned i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        g_hash_table_insert(row_counts, &row->node_guid,
                            GUINT_TO_POINTER(row_count(&joiner, row) + 1));
    }
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < rows->len; i++) {
            Row *row = &g_array_index(rows, Row, i);
            if ((pass == 0 ? add_node : add_cable_end)(&joiner, row, error))
                continue;
            locate_error(error, source->file, row->line);
            return NULL;
        }
    }
    return listing_finish(listing, error);
}

bool is_link_info(const Source *source)
{
    return source_has_data(source, &(LineFormat){is_link, NULL});
}

Topology *read_link_info(const Source *source, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    Reader reader = {.rows = rows, .texts = texts};
    if (!source_read_lines(source, &(LineFormat){is_data, read_line}, &reader, error))
        return NULL;
    return join_rows(source, rows, error);
}
