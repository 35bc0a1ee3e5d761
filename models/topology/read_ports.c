/* `ibnetdiscover -p` gives a line for each port, with its peer if it has a cable:
 *
 *   CA  139  1 0x0002c903004e26b1 4x QDR - SW  142 36 0x0008f10500108c9e ( 'a HCA-1' - 'sw' )
 *   SW  142 35 0x0008f10500108c9e 4x ???                                   'sw'
 *
 * The GUIDs are those of ports, so each port of an adapter becomes a node of its own.
 */
#include <inttypes.h>
#include <string.h>

#include "models/topology/listing.h"
#include "models/topology/readers.h"
#include "sim/error.h"

typedef struct {
    NodeKind kind;
    uint64_t lid, number, guid;
    char id[sizeof "0x0123456789abcdef"];
} ListedPort;

static NodeKind scan_kind(const char **at)
{
    if (scan_word(at, "SW"))
        return NODE_SWITCH;
    if (scan_word(at, "CA"))
        return NODE_CA;
    return scan_word(at, "RT") ? NODE_ROUTER : 0;
}

static bool scan_port(const char **at, ListedPort *port)
{
    port->kind = scan_kind(at);
    if (!port->kind || !scan_decimal(at, &port->lid) || !scan_decimal(at, &port->number) ||
        !scan_hex(at, &port->guid))
        return false;
    g_snprintf(port->id, sizeof port->id, "0x%016" PRIx64, port->guid);
    return true;
}

/* The port's description, from `'own'` or `( 'own' - 'peer' )`; NULL if the line is not whole. */
static char *scan_description(const char *at, bool cabled)
{
    if ((cabled && !scan_text(&at, "(")) || !scan_text(&at, "'"))
        return NULL;
    const char *last = strrchr(at, '\'');
    const char *close = cabled ? strstr(at, "' - '") : last;
    if (!close)
        return NULL;
    const char *rest = last + 1;
    if ((cabled && !scan_text(&rest, ")")) || !scan_end(&rest))
        return NULL;
    return g_strndup(at, close - at);
}

static bool fail_to_parse(GError **error)
{
    return fail(error, "a port's line reads: CA 3 1 0x2 4x QDR - SW 4 1 0x5 ( 'name' - 'peer' )");
}

static bool read_line(void *reader, const Line *line, GError **error)
{
    Listing *listing = reader;
    const char *at = line->text;
    ListedPort port, peer = {0};
    ListedEnd end = {.measured = true, .line = line->number};
    if (!scan_port(&at, &port))
        return fail_to_parse(error);
    if (!scan_rate(&at, &end.rate, error))
        return false;
    bool cabled = scan_text(&at, "-");
    if (cabled && !scan_port(&at, &peer))
        return fail_to_parse(error);
    g_autofree char *description = scan_description(at, cabled);
    if (!description)
        return fail_to_parse(error);
    if (port.number > TOPO_MAX_PORTS)
        return fail(error, "a node has at most %d ports", TOPO_MAX_PORTS);

    TopoNode node = {port.kind, .port_count = 1, .guid = port.guid, .description = description};
    end.node = listing_find_node(listing, port.id);
    if (end.node == TOPO_NONE)
        end.node = listing_add_node(listing, port.id, &node, port.lid, line->number, error);
    if (end.node == TOPO_NONE || !listing_widen_node(listing, end.node, port.number, error))
        return false;
    end.port = port.number;
    end.guid = port.guid;
    end.lid = port.lid;
    end.peer_id = peer.id;
    end.peer_port = peer.number;
    if (cabled)
        listing_add_end(listing, &end);
    return true;
}

static bool is_data(const char *at)
{
    uint64_t lid, port;
    return scan_kind(&at) && scan_decimal(&at, &lid) && scan_decimal(&at, &port);
}

static const LineFormat format = {is_data, read_line};

bool is_port_list(const Source *source)
{
    return source_has_data(source, &format);
}

Topology *read_port_list(const Source *source, GError **error)
{
    g_autoptr(Listing) listing = listing_new(source);
    if (!source_read_lines(source, &format, listing, error))
        return NULL;
    return listing_finish(listing, error);
}
