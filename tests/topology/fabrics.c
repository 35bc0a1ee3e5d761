#include "tests/topology/fabrics.h"

#include <inttypes.h>
#include <stdio.h>

#include "models/topology/load.h"
#include "models/topology/names.h"

static Topology *try_to_load(const char *spec, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) unwanted = g_ptr_array_new_with_free_func(g_free);
    return topology_load(spec, (TopologyOrigin){0}, warnings ? warnings : unwanted, error);
}

Topology *load_spec(const char *spec, GPtrArray *warnings)
{
    g_autoptr(GError) error = NULL;
    Topology *topology = try_to_load(spec, warnings, &error);
    assert_no_error(error);
    return topology;
}

Topology *load_saved(const char *text, GPtrArray *warnings)
{
    g_autofree char *path = scratch_file("f", text);
    Topology *topology = load_spec(path, warnings);
    ck_assert_int_eq(remove(path), 0);
    return topology;
}

char *refusal_of(const char *text)
{
    g_autofree char *path = scratch_file("f", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Topology) topology = try_to_load(path, NULL, &error);
    ck_assert_int_eq(remove(path), 0);
    ck_assert_msg(!topology, "accepted: ...%s", text + MAX(strlen(text), 200) - 200);
    ck_assert(g_str_has_prefix(error->message, path));
    return g_strdup(error->message + strlen(path) - strlen("f"));
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *join_sorted(GPtrArray *lines)
{
    g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_add(lines, NULL);
    return g_strjoinv("\n", (char **)lines->pdata);
}

char *cabling_of(const Topology *topology, bool with_rates)
{
    g_autoptr(Names) names = names_new(topology);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < topology->cable_count; i++) {
        const TopoCable *cable = &topology->cables[i];
        g_autofree char *a = port_name(names, cable->ends[0]);
        g_autofree char *b = port_name(names, cable->ends[1]);
        const char *width = with_rates && cable->has_width ? width_names[cable->width] : "";
        const char *speed = with_rates && cable->has_speed ? speed_names[cable->speed] : "";
        bool swap = strcmp(a, b) > 0;
        g_ptr_array_add(lines, g_strchomp(g_strdup_printf("%s %s %s%s", swap ? b : a, swap ? a : b,
                                                          width, speed)));
    }
    return join_sorted(lines);
}

char *everything_in(const Topology *topology)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, cabling_of(topology, true));
    for (uint32_t i = 0; i < topology->node_count; i++) {
        const TopoNode *node = &topology->nodes[i];
        GString *line = g_string_new(NULL);
        g_string_printf(line, "%" PRIx64 " %" PRIx64 " %d %u %x %x '%s'", node->guid,
                        node->system_guid, node->kind, node->port_count, node->vendor_id,
                        node->device_id, node->description);
        for (unsigned number = 0; number <= node->port_count; number++) {
            const TopoPort *port = &node->ports[number];
            if (node->kind == NODE_SWITCH ? number == 0 : port_is_cabled(port))
                g_string_append_printf(line, " [%u] %" PRIx64 " %u", number, port->guid, port->lid);
        }
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return join_sorted(lines);
}

void assert_same_lines(const char *got, const char *expected)
{
    size_t line = 0, at = 0;
    for (; got[at] && got[at] == expected[at]; at++)
        if (got[at] == '\n')
            line = at + 1;
    ck_assert_msg(got[at] == expected[at], "got '%.200s', expected '%.200s'", got + line,
                  expected + line);
}
