#include "models/topology/names.h"

#include <inttypes.h>
#include <string.h>

#include "models/topology/hostlist.h"
#include "sim/error.h"

enum { CANDIDATES_SHOWN = 8 };

typedef struct {
    const char *shown;
    const char *description, *first_word; /* without outer spaces */
} NodeNames;

struct Names {
    const Topology *topology;
    NodeNames *nodes;
    GStringChunk *text;
    GHashTable *by_guid, *by_description, *by_first_word; /* each to a GArray of node indices */
};

static void index_node(GHashTable *index, const void *key, uint32_t node)
{
    GArray *nodes = g_hash_table_lookup(index, key);
    if (!nodes) {
        nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_hash_table_insert(index, (void *)key, nodes);
    }
    g_array_append_val(nodes, node);
}

/* The nodes that `name` could mean, or NULL. */
static const GArray *candidates(const Names *names, const char *name)
{
    g_autofree char *key = g_strstrip(g_strdup(name));
    const GArray *nodes = NULL;
    guint64 guid;
    if (g_ascii_strncasecmp(key, "0x", 2) == 0 &&
        g_ascii_string_to_unsigned(key + 2, 16, 0, UINT64_MAX, &guid, NULL))
        nodes = g_hash_table_lookup(names->by_guid, &guid);
    if (!nodes)
        nodes = g_hash_table_lookup(names->by_description, key);
    return nodes ? nodes : g_hash_table_lookup(names->by_first_word, key);
}

static const char *choose_name(Names *names, uint32_t index)
{
    const TopoNode *node = &names->topology->nodes[index];
    const GArray *meant = candidates(names, node->description);
    if (*names->nodes[index].description && meant->len == 1 &&
        g_array_index(meant, uint32_t, 0) == index)
        return node->description;
    g_autofree char *guid = g_strdup_printf("0x%016" PRIx64, node->guid);
    return g_string_chunk_insert(names->text, guid);
}

Names *names_new(const Topology *topology)
{
    GDestroyNotify free_nodes = (GDestroyNotify)g_array_unref;
    Names *names = g_new(Names, 1);
    *names = (Names){
        .topology = topology,
        .nodes = g_new(NodeNames, topology->node_count),
        .text = g_string_chunk_new(4096),
        .by_guid = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_nodes),
        .by_description = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_nodes),
        .by_first_word = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_nodes),
    };
    for (uint32_t i = 0; i < topology->node_count; i++) {
        char *text = g_strstrip(g_string_chunk_insert(names->text, topology->nodes[i].description));
        char *word = g_string_chunk_insert_len(names->text, text, (gssize)strcspn(text, " \t"));
        names->nodes[i] = (NodeNames){.description = text, .first_word = word};
        index_node(names->by_guid, &topology->nodes[i].guid, i);
        index_node(names->by_description, text, i);
        index_node(names->by_first_word, word, i);
    }
    for (uint32_t i = 0; i < topology->node_count; i++)
        names->nodes[i].shown = choose_name(names, i);
    return names;
}

void names_free(Names *names)
{
    if (!names)
        return;
    g_hash_table_unref(names->by_guid);
    g_hash_table_unref(names->by_description);
    g_hash_table_unref(names->by_first_word);
    g_string_chunk_free(names->text);
    g_free(names->nodes);
    g_free(names);
}

const char *node_name(const Names *names, uint32_t node)
{
    return names->nodes[node].shown;
}

char *port_name(const Names *names, PortRef port)
{
    return g_strdup_printf("%s:%u", node_name(names, port.node), port.port);
}

static bool fail_unknown(const Names *names, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t i = 0; i < names->topology->node_count; i++) {
        g_ptr_array_add(known, (char *)names->nodes[i].shown);
        g_ptr_array_add(known, (char *)names->nodes[i].first_word);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = suggest(name, (const char *const *)known->pdata);
    return fail(error, "unknown node '%s'%s", name, hint);
}

static bool fail_ambiguous(const Names *names, const char *name, const GArray *nodes,
                           GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(nodes->len, CANDIDATES_SHOWN); i++)
        g_string_append_printf(list, "%s'%s'", i ? ", " : "",
                               node_name(names, g_array_index(nodes, uint32_t, i)));
    if (nodes->len > CANDIDATES_SHOWN)
        g_string_append_printf(list, " and %u more", nodes->len - CANDIDATES_SHOWN);
    return fail(error, "'%s' is ambiguous: it could be %s", name, list->str);
}

bool names_find_node(const Names *names, const char *name, uint32_t *node, GError **error)
{
    const GArray *nodes = candidates(names, name);
    if (!nodes)
        return fail_unknown(names, name, error);
    if (nodes->len > 1)
        return fail_ambiguous(names, name, nodes, error);
    *node = g_array_index(nodes, uint32_t, 0);
    return true;
}

/* Cuts `text` at its last colon and returns the ports that follow, or NULL where the colon is part
 * of a description. */
static char *split_ports(const Names *names, char *text)
{
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789*[],- ")])
        return NULL;
    bool is_node = candidates(names, text) != NULL;
    *colon = '\0';
    if (!is_node || candidates(names, text))
        return g_strstrip(colon + 1);
    *colon = ':';
    return NULL;
}

/* One search for the ports that a pattern names. */
typedef struct {
    const Names *names;
    bool hosts_only;
    const char *ports; /* as typed; NULL if the pattern names none */
    bool wanted[TOPO_MAX_PORTS + 1];
    bool *seen; /* by node */
    GArray *found;
} Search;

static bool want_ports(Search *search, GError **error)
{
    if (!search->ports || g_str_equal(search->ports, "*")) {
        memset(search->wanted, true, sizeof search->wanted);
        return true;
    }
    g_autoptr(GPtrArray) numbers = hostlist_expand(search->ports, error);
    for (unsigned i = 0; numbers && i < numbers->len; i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(numbers->pdata[i], 10, 1, TOPO_MAX_PORTS, &number, NULL))
            return fail(error, "'%s' is not a port; write a number from 1 to %d, [1-4] or *",
                        (char *)numbers->pdata[i], TOPO_MAX_PORTS);
        search->wanted[number] = true;
    }
    return numbers != NULL;
}

/* Returns whether the node has any wanted port. */
static bool take_ports(Search *search, uint32_t index)
{
    const TopoNode *node = &search->names->topology->nodes[index];
    bool any = false;
    for (unsigned number = 1; number <= node->port_count; number++) {
        if (!search->wanted[number] || !port_is_cabled(&node->ports[number]))
            continue;
        any = true;
        PortRef port = {index, number};
        if (!search->seen[index])
            g_array_append_val(search->found, port);
        if (search->hosts_only && !search->ports)
            break;
    }
    search->seen[index] = true;
    return any;
}

static bool take_named(Search *search, const char *name, GError **error)
{
    uint32_t index = 0;
    if (!names_find_node(search->names, name, &index, error))
        return false;
    const TopoNode *node = &search->names->topology->nodes[index];
    if (search->hosts_only && !node_is_host(node))
        return fail(error, "'%s' is %s, not a host", name,
                    node->kind == NODE_CA       ? "an aggregation node"
                    : node->kind == NODE_SWITCH ? "a switch"
                                                : "a router");
    if (take_ports(search, index))
        return true;
    if (!search->ports)
        return fail(error, "'%s' has no cable", name);
    return fail(error, "'%s' has no cable on port %s; it has %u port%s", name, search->ports,
                node->port_count, node->port_count == 1 ? "" : "s");
}

static bool take_glob(Search *search, const char *glob, GError **error)
{
    const Names *names = search->names;
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(glob);
    size_t stem = strcspn(glob, "*?");
    bool any = false;
    for (uint32_t i = 0; i < names->topology->node_count; i++)
        if (strncmp(names->nodes[i].description, glob, stem) == 0 &&
            (!search->hosts_only || node_is_host(&names->topology->nodes[i])) &&
            (g_pattern_spec_match_string(pattern, names->nodes[i].description) ||
             g_pattern_spec_match_string(pattern, names->nodes[i].first_word)))
            any |= take_ports(search, i);
    return any || fail(error, "'%s%s%s' matches no cabled %s", glob, search->ports ? ":" : "",
                       search->ports ? search->ports : "", search->hosts_only ? "host" : "port");
}

static bool match(const Names *names, const char *pattern, bool hosts_only, GArray *found,
                  GError **error)
{
    if (found->len > MOST_NAMED_PORTS)
        return fail(error, "this list names more than the limit of %d ports", MOST_NAMED_PORTS);
    g_autofree char *nodes = g_strdup(pattern);
    g_autofree bool *seen = g_new0(bool, names->topology->node_count);
    Search search = {names, hosts_only, split_ports(names, nodes), .seen = seen, .found = found};
    if (!want_ports(&search, error))
        return false;
    if (candidates(names, nodes))
        return take_named(&search, nodes, error);
    g_autoptr(GPtrArray) items = hostlist_expand(nodes, error);
    for (unsigned i = 0; items && i < items->len; i++) {
        const char *item = items->pdata[i];
        if (!(strpbrk(item, "*?") ? take_glob : take_named)(&search, item, error))
            return false;
    }
    return items != NULL;
}

bool names_match_hosts(const Names *names, const char *pattern, GArray *ports, GError **error)
{
    return match(names, pattern, true, ports, error);
}

bool names_match_ports(const Names *names, const char *pattern, GArray *ports, GError **error)
{
    return match(names, pattern, false, ports, error);
}

bool names_find_host(const Names *names, const char *name, PortRef *port, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    if (!names_match_hosts(names, name, ports, error))
        return false;
    if (ports->len > 1)
        return fail(error, "'%s' names %u host ports where one is needed", name, ports->len);
    *port = g_array_index(ports, PortRef, 0);
    return true;
}

GArray *topology_hosts(const Topology *topology)
{
    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(PortRef));
    for (uint32_t i = 0; i < topology->node_count; i++) {
        PortRef port = {i, node_first_cabled_port(&topology->nodes[i])};
        if (port.port && node_is_host(&topology->nodes[i]))
            g_array_append_val(hosts, port);
    }
    return hosts;
}
