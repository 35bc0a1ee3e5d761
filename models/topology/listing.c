#include "models/topology/listing.h"

#include <inttypes.h>
#include <string.h>

#include "models/topology/lids.h"
#include "models/topology/size_limits.h"
#include "sim/error.h"
#include "sim/params.h"

typedef struct {
    const char *id;
    int line;
} ListedNode;

struct Listing {
    const Source *source;
    Topology *topology;
    GArray *nodes, *ends;
    uint64_t port_count; /* of all nodes */
    GStringChunk *ids;
    GHashTable *by_id, *by_guid; /* to a node's index plus one */
};

Listing *listing_new(const Source *source)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){
        .source = source,
        .topology = topology_new(),
        .nodes = g_array_new(FALSE, FALSE, sizeof(ListedNode)),
        .ends = g_array_new(FALSE, FALSE, sizeof(ListedEnd)),
        .ids = g_string_chunk_new(4096),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .by_guid = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    return listing;
}

void listing_free(Listing *listing)
{
    topology_free(listing->topology);
    g_array_unref(listing->nodes);
    g_array_unref(listing->ends);
    g_string_chunk_free(listing->ids);
    g_hash_table_unref(listing->by_id);
    g_hash_table_unref(listing->by_guid);
    g_free(listing);
}

static const ListedNode *listed_node(const Listing *listing, uint32_t node)
{
    return &g_array_index(listing->nodes, ListedNode, node);
}

static uint32_t look_up(GHashTable *index, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(index, key)) - 1;
}

uint32_t listing_find_node(const Listing *listing, const char *id)
{
    return look_up(listing->by_id, id);
}

/* A port that the subnet manager has not reached shows 0 or 65535. */
static uint16_t unicast_lid(uint64_t lid)
{
    return lid <= MAX_UNICAST_LID ? lid : 0;
}

static bool check_new_node(const Listing *listing, const char *id, uint64_t guid, GError **error)
{
    uint32_t earlier = listing_find_node(listing, id);
    if (earlier != TOPO_NONE)
        return fail(error, "\"%s\" is already defined, on line %d", id,
                    listed_node(listing, earlier)->line);
    earlier = look_up(listing->by_guid, &guid);
    if (guid && earlier != TOPO_NONE)
        return fail(error, "GUID 0x%016" PRIx64 " also belongs to the node on line %d", guid,
                    listed_node(listing, earlier)->line);
    return true;
}

uint32_t listing_add_node(Listing *listing, const char *id, const TopoNode *node, uint64_t lid,
                          int line, GError **error)
{
    listing->port_count += node->port_count;
    if (!check_new_node(listing, id, node->guid, error) ||
        !check_graph_size(listing->nodes->len + 1, listing->port_count, error))
        return TOPO_NONE;
    uint32_t index = topology_add_node(listing->topology, node->kind, node->port_count, node->guid,
                                       node->description);
    TopoNode *added = &listing->topology->nodes[index];
    added->system_guid = node->system_guid;
    added->vendor_id = node->vendor_id;
    added->device_id = node->device_id;
    if (node->kind == NODE_SWITCH)
        added->ports[0].lid = unicast_lid(lid);
    ListedNode listed = {g_string_chunk_insert(listing->ids, id), line};
    g_array_append_val(listing->nodes, listed);
    g_hash_table_insert(listing->by_id, (char *)listed.id, GUINT_TO_POINTER(index + 1));
    g_hash_table_insert(listing->by_guid, g_memdup2(&node->guid, sizeof node->guid),
                        GUINT_TO_POINTER(index + 1));
    return index;
}

bool listing_widen_node(Listing *listing, uint32_t index, uint8_t port_count, GError **error)
{
    TopoNode *node = &listing->topology->nodes[index];
    if (port_count <= node->port_count)
        return true;
    listing->port_count += port_count - node->port_count;
    node->ports = g_renew(TopoPort, node->ports, port_count + 1);
    while (node->port_count < port_count)
        node->ports[++node->port_count] = (TopoPort){.cable = TOPO_NONE, .peer.node = TOPO_NONE};
    return check_graph_size(listing->nodes->len, listing->port_count, error);
}

void listing_add_end(Listing *listing, const ListedEnd *end)
{
    ListedEnd kept = *end;
    kept.peer_id = g_string_chunk_insert(listing->ids, end->peer_id);
    g_array_append_val(listing->ends, kept);
}

static void *port_key(uint32_t node, uint64_t port)
{
    return GUINT_TO_POINTER(node * (TOPO_MAX_PORTS + 1) + port);
}

static bool check_port(const Listing *listing, uint32_t node, uint64_t port, GError **error)
{
    unsigned count = listing->topology->nodes[node].port_count;
    if (port >= 1 && port <= count)
        return true;
    return fail(error, "\"%s\" has no port %" PRIu64 ": line %d gives it ports 1 to %u",
                listed_node(listing, node)->id, port, listed_node(listing, node)->line, count);
}

static bool fail_undefined(const Listing *listing, const ListedEnd *end, GError **error)
{
    if (end->measured)
        return fail(error, "node \"%s\" is not defined; is the dump cut short?", end->peer_id);
    g_autofree const char **ids = g_new0(const char *, listing->nodes->len + 1);
    for (uint32_t i = 0; i < listing->nodes->len; i++)
        ids[i] = listed_node(listing, i)->id;
    g_autofree char *hint = suggest(end->peer_id, ids);
    return fail(error, "node \"%s\" is not defined%s", end->peer_id, hint);
}

/* Checks an end on its own, and enters it in `by_port`. */
static bool enter_end(const Listing *listing, ListedEnd *end, GHashTable *by_port, GError **error)
{
    if (!check_port(listing, end->node, end->port, error))
        return false;
    const ListedEnd *earlier = g_hash_table_lookup(by_port, port_key(end->node, end->port));
    if (earlier)
        return fail(error, "port %" PRIu64 " of \"%s\" is cabled twice, here and on line %d",
                    end->port, listed_node(listing, end->node)->id, earlier->line);
    uint32_t peer = listing_find_node(listing, end->peer_id);
    if (peer == TOPO_NONE)
        return fail_undefined(listing, end, error);
    if (peer == end->node && end->peer_port == end->port)
        return fail(error, "a cable cannot join a port to itself");
    g_hash_table_insert(by_port, port_key(end->node, end->port), end);
    return true;
}

/* A dump that stops inside its last line may still parse: `4xFDR10` less two bytes does. */
static bool is_cut_short(const ListedEnd *end, const ListedEnd *other)
{
    return end->unterminated && other->measured &&
           (!end->measured || end->rate.has_width != other->rate.has_width ||
            end->rate.has_speed != other->rate.has_speed || end->rate.speed != other->rate.speed);
}

static bool check_agreement(const Listing *listing, const ListedEnd *end, const ListedEnd *other,
                            GError **error)
{
    if (!other)
        return fail(error,
                    "\"%s\" does not list this cable at its port %" PRIu64
                    "; is the file cut short?",
                    end->peer_id, end->peer_port);
    if (listing_find_node(listing, other->peer_id) != end->node || other->peer_port != end->port)
        return fail(error,
                    "port %" PRIu64 " of \"%s\" is cabled twice: the ends disagree, as line %d "
                    "joins it to \"%s\"[%" PRIu64 "]",
                    end->peer_port, end->peer_id, other->line, other->peer_id, other->peer_port);
    if (end->guid && other->peer_guid && end->guid != other->peer_guid)
        return fail(error, "this port's GUID is 0x%016" PRIx64 " on line %d", other->peer_guid,
                    other->line);
    if (is_cut_short(end, other))
        return fail(error, "the dump is cut short in this line");
    return true;
}

/* Each end states the most that it can do, so the lower of the two holds. */
static void agree_on_rate(const Listing *listing, const ListedEnd *end, const ListedEnd *other,
                          TopoCable *cable)
{
    const ListedRate *a = &end->rate, *b = &other->rate;
    cable->has_speed = a->has_speed || b->has_speed;
    cable->has_width = a->has_width || b->has_width;
    cable->speed = !b->has_speed || (a->has_speed && a->speed < b->speed) ? a->speed : b->speed;
    cable->width = !b->has_width || (a->has_width && a->width < b->width) ? a->width : b->width;
    if (a->has_speed && b->has_speed && a->speed != b->speed)
        source_warn(listing->source, end->line, "the cable is %s here and %s on line %d; taking %s",
                    speed_names[a->speed], speed_names[b->speed], other->line,
                    speed_names[cable->speed]);
    if (a->has_width && b->has_width && a->width != b->width)
        source_warn(listing->source, end->line, "the cable is %s here and %s on line %d; taking %s",
                    width_names[a->width], width_names[b->width], other->line,
                    width_names[cable->width]);
}

static bool join_end(Listing *listing, const ListedEnd *end, GHashTable *by_port, GError **error)
{
    uint32_t peer = listing_find_node(listing, end->peer_id);
    if (!check_port(listing, peer, end->peer_port, error))
        return false;
    const ListedEnd *other = g_hash_table_lookup(by_port, port_key(peer, end->peer_port));
    if (!check_agreement(listing, end, other, error))
        return false;
    PortRef here = {end->node, end->port};
    TopoPort *port = topology_port(listing->topology, here);
    if (listing->topology->nodes[end->node].kind != NODE_SWITCH) {
        port->guid = end->guid ? end->guid : other->peer_guid;
        port->lid = unicast_lid(end->lid);
        port->lmc = MIN(end->lmc, MAX_LMC);
    }
    if (!port_is_cabled(port))
        agree_on_rate(listing, end, other,
                      topology_connect(listing->topology, here, (PortRef){peer, end->peer_port}));
    return true;
}

Topology *listing_finish(Listing *listing, GError **error)
{
    g_autoptr(GHashTable) by_port = g_hash_table_new(NULL, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < listing->ends->len; i++) {
            ListedEnd *end = &g_array_index(listing->ends, ListedEnd, i);
            if (pass == 0 ? enter_end(listing, end, by_port, error)
                          : join_end(listing, end, by_port, error))
                continue;
            locate_error(error, listing->source->file, end->line);
            return NULL;
        }
    }
    return g_steal_pointer(&listing->topology);
}

static bool scan_choice(const char **at, size_t length, const char *const *choices, bool *stated,
                        int *index, GError **error)
{
    g_autofree char *word = g_strndup(*at, length);
    *at += length;
    *stated = *word != '?';
    return !*stated || parse_choice(word, choices, index, error);
}

bool scan_rate(const char **at, ListedRate *rate, GError **error)
{
    int width = 0, speed = 0;
    scan_text(at, "");
    size_t length = strspn(*at, "0123456789?");
    length += g_ascii_tolower((*at)[length]) == 'x';
    if (!scan_choice(at, length, width_names, &rate->has_width, &width, error))
        return false;
    scan_text(at, "");
    if (!scan_choice(at, strcspn(*at, " \t\u00A0"), speed_names, &rate->has_speed, &speed, error))
        return false;
    rate->width = width;
    rate->speed = speed;
    return true;
}
