/* Nodes and cables keep the order in which they were typed. Ports that have no number take the
 * lowest that no cable states. */
#include <inttypes.h>

#include "models/topology/dot_attributes.h"
#include "models/topology/dot_text.h"
#include "models/topology/readers.h"
#include "models/topology/size_limits.h"
#include "sim/error.h"

typedef struct {
    Agnode_t *object;
    DotNode stated;
    uint64_t highest_port;
    uint64_t taken[(TOPO_MAX_PORTS + 64) / 64]; /* a bit for each port */
} Node;

typedef struct {
    Agedge_t *object;
    DotEdge stated;
    uint32_t nodes[2];
} Edge;

typedef struct {
    const Source *source;
    const DotText *dot;
    GArray *nodes, *edges;
} Reader;

static bool locate_at(const Reader *reader, void *object, GError **error)
{
    return locate_error(error, reader->source->file, dot_object_line(reader->dot, object));
}

static bool read_attributes(const Reader *reader, void *object, int kind, void *stated,
                            GError **error)
{
    Agraph_t *graph = reader->dot->graph;
    for (Agsym_t *key = agnxtattr(graph, kind, NULL); key; key = agnxtattr(graph, kind, key)) {
        const char *value = agxget(object, key);
        if (*value && !dot_apply_attribute(kind, key->name, value, stated, error))
            return locate_error(error, reader->source->file,
                                dot_attribute_line(reader->dot, object, key->name, value));
    }
    return true;
}

static bool check_graph_attributes(const Reader *reader, Agraph_t *graph, GError **error)
{
    if (!read_attributes(reader, graph, AGRAPH, NULL, error))
        return false;
    for (Agraph_t *inner = agfstsubg(graph); inner; inner = agnxtsubg(inner))
        if (!check_graph_attributes(reader, inner, error))
            return false;
    return true;
}

static bool fail_untyped(const Reader *reader, Agnode_t *object, GError **error)
{
    g_autofree const char **names = g_new0(const char *, reader->nodes->len + 1);
    for (unsigned i = 0; i < reader->nodes->len; i++)
        names[i] = agnameof(g_array_index(reader->nodes, Node, i).object);
    g_autofree char *hint = suggest(agnameof(object), names);
    return fail(error, "node '%s' is not defined with [type=switch] or [type=hca]%s",
                agnameof(object), hint);
}

static bool check_node(const Reader *reader, const Node *node, GError **error)
{
    if (!node->stated.kind)
        return fail_untyped(reader, node->object, error);
    if (node->stated.lid && node->stated.kind != NODE_SWITCH)
        return fail(error, "only a switch has a lid; give this port's as taillid or headlid");
    return true;
}

static bool read_nodes(Reader *reader, GHashTable *indices, GError **error)
{
    Agraph_t *graph = reader->dot->graph;
    for (Agnode_t *object = agfstnode(graph); object; object = agnxtnode(graph, object)) {
        Node node = {.object = object};
        if (!read_attributes(reader, object, AGNODE, &node.stated, error))
            return false;
        if (!check_node(reader, &node, error))
            return locate_at(reader, object, error);
        g_hash_table_insert(indices, object, GUINT_TO_POINTER(reader->nodes->len));
        g_array_append_val(reader->nodes, node);
    }
    return true;
}

static int compare_typed_order(const void *a, const void *b)
{
    return (int)AGSEQ(((const Edge *)a)->object) - (int)AGSEQ(((const Edge *)b)->object);
}

static bool read_edges(Reader *reader, GHashTable *indices, GError **error)
{
    Agraph_t *graph = reader->dot->graph;
    for (uint32_t tail = 0; tail < reader->nodes->len; tail++) {
        Agnode_t *node = g_array_index(reader->nodes, Node, tail).object;
        for (Agedge_t *object = agfstout(graph, node); object; object = agnxtout(graph, object)) {
            uint32_t head = GPOINTER_TO_UINT(g_hash_table_lookup(indices, aghead(object)));
            Edge edge = {.object = object, .nodes = {tail, head}};
            if (!read_attributes(reader, object, AGEDGE, &edge.stated, error))
                return false;
            g_array_append_val(reader->edges, edge);
        }
    }
    g_array_sort(reader->edges, compare_typed_order);
    return true;
}

static bool is_taken(const Node *node, uint64_t port)
{
    return node->taken[port / 64] >> port % 64 & 1;
}

/* A `port` of 0 becomes the lowest free one. */
static bool take_port(Node *node, uint64_t *port, GError **error)
{
    const char *name = agnameof(node->object);
    uint64_t radix = node->stated.ports ? node->stated.ports : TOPO_MAX_PORTS;
    if (*port > radix)
        return fail(error, "'%s' has no port %" PRIu64 ": it has ports 1 to %" PRIu64, name, *port,
                    radix);
    if (is_taken(node, *port))
        return fail(error, "port %" PRIu64 " of '%s' is cabled twice", *port, name);
    while (*port <= radix && (!*port || is_taken(node, *port)))
        ++*port;
    if (*port > radix)
        return fail(error, "'%s' has no free port for this cable: it has %" PRIu64, name, radix);
    node->taken[*port / 64] |= UINT64_C(1) << *port % 64;
    node->highest_port = MAX(node->highest_port, *port);
    return true;
}

static bool take_ports(Reader *reader, bool numbered, GError **error)
{
    for (unsigned i = 0; i < reader->edges->len; i++) {
        Edge *edge = &g_array_index(reader->edges, Edge, i);
        for (int end = 0; end < 2; end++) {
            uint64_t *port = &edge->stated.ports[end];
            if ((*port != 0) == numbered &&
                !take_port(&g_array_index(reader->nodes, Node, edge->nodes[end]), port, error))
                return locate_at(reader, edge->object, error);
        }
    }
    return true;
}

static uint8_t port_count(const Node *node)
{
    return node->stated.ports ? node->stated.ports : MAX(node->highest_port, 1);
}

static bool check_size(const Reader *reader, GError **error)
{
    for (unsigned i = 0, ports = 0; i < reader->nodes->len; i++) {
        const Node *node = &g_array_index(reader->nodes, Node, i);
        if (!check_graph_size(i + 1, ports += port_count(node), error))
            return locate_at(reader, node->object, error);
    }
    return true;
}

static void add_node(Topology *topology, const Node *node)
{
    const DotNode *stated = &node->stated;
    /* cgraph leaves a doubled backslash for its users to undo. */
    g_autoptr(GString) description =
        g_string_new(stated->description ? stated->description : agnameof(node->object));
    g_string_replace(description, "\\\\", "\\", 0);
    uint32_t index =
        topology_add_node(topology, stated->kind, port_count(node), stated->guid, description->str);
    TopoNode *added = &topology->nodes[index];
    added->system_guid = stated->system_guid;
    added->vendor_id = stated->vendor_id;
    added->is_target = stated->is_target;
    added->device_id = stated->device_id;
    added->ports[0].lid = stated->lid;
}

static bool add_cable(Topology *topology, const Edge *edge, GError **error)
{
    TopoCable cable = edge->stated.cable;
    for (int end = 0; end < 2; end++) {
        cable.ends[end] = (PortRef){edge->nodes[end], edge->stated.ports[end]};
        TopoPort *port = topology_port(topology, cable.ends[end]);
        port->guid = edge->stated.guids[end];
        port->lid = edge->stated.lids[end];
        if ((port->guid || port->lid) && topology->nodes[edge->nodes[end]].kind == NODE_SWITCH)
            return fail(error, "a switch has one GUID and one LID; give them on the node");
    }
    *topology_connect(topology, cable.ends[0], cable.ends[1]) = cable;
    return true;
}

static bool build(const Reader *reader, Topology *topology, GError **error)
{
    g_autoptr(GHashTable) guids = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < reader->nodes->len; i++) {
        Node *node = &g_array_index(reader->nodes, Node, i);
        if (node->stated.guid && !g_hash_table_add(guids, &node->stated.guid))
            return fail_at(error, reader->source->file, dot_object_line(reader->dot, node->object),
                           "GUID 0x%016" PRIx64 " also belongs to another node", node->stated.guid);
        add_node(topology, node);
    }
    for (unsigned i = 0; i < reader->edges->len; i++) {
        const Edge *edge = &g_array_index(reader->edges, Edge, i);
        if (!add_cable(topology, edge, error))
            return locate_at(reader, edge->object, error);
    }
    return true;
}

Topology *read_dot(const Source *source, GError **error)
{
    g_autoptr(DotText) dot = dot_text_parse(source, error);
    if (!dot)
        return NULL;
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(Topology) topology = topology_new();
    Reader reader = {source, dot, nodes, edges};
    if (!check_graph_attributes(&reader, dot->graph, error) ||
        !read_nodes(&reader, indices, error) || !read_edges(&reader, indices, error) ||
        !take_ports(&reader, true, error) || !take_ports(&reader, false, error) ||
        !check_size(&reader, error) || !build(&reader, topology, error))
        return NULL;
    return g_steal_pointer(&topology);
}
