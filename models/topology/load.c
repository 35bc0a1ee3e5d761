#include "models/topology/load.h"

#include <string.h>

#include "models/topology/generators.h"
#include "models/topology/guids.h"
#include "models/topology/readers.h"
#include "models/topology/size_limits.h"
#include "sim/error.h"
#include "sim/text_file.h"

typedef Topology *Reader(const Source *source, GError **error);

/* In the order in which they are tried. */
static const struct {
    bool (*recognises)(const Source *source);
    Reader *read;
} line_formats[] = {
    {is_link_info, read_link_info},
    {is_port_list, read_port_list},
    {is_net_file, read_net_file},
};

static Reader *find_reader(const Source *source, GError **error)
{
    if (is_dot(source))
        return read_dot;
    if (!text_check_lines(source->text, source->file, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(line_formats); i++)
        if (line_formats[i].recognises(source))
            return line_formats[i].read;
    fail_at(error, source->file, source->first_line,
            "no topology here: expected ibnetdiscover's or iblinkinfo's output, an ibsim net file, "
            "or DOT that opens with 'graph {'");
    return NULL;
}

static int last_line(const Source *source)
{
    int line = source->first_line;
    for (const char *at = source->text; (at = strchr(at, '\n')) && *++at;)
        line++;
    return line;
}

static Topology *read_source(const Source *source, GError **error)
{
    Reader *read = find_reader(source, error);
    g_autoptr(Topology) topology = read ? read(source, error) : NULL;
    if (!topology)
        return NULL;
    if (!topology->cable_count) {
        fail_at(error, source->file, last_line(source), "the topology ends without any cable");
        return NULL;
    }
    topology_assign_guids(topology);
    return g_steal_pointer(&topology);
}

static Topology *load_file(const char *path, TopologyOrigin origin, GPtrArray *warnings,
                           GError **error)
{
    g_autofree char *text = text_file_read(path, TOPO_MAX_FILE_MIB, error);
    if (!text) {
        locate_error(error, path, 0);
        if (origin.file)
            locate_error(error, origin.file, origin.line);
        return NULL;
    }
    return read_source(&(Source){path, 1, text, warnings}, error);
}

static Topology *load_text(const char *spec, TopologyOrigin origin, GPtrArray *warnings,
                           GError **error)
{
    g_autofree char *text = g_strdup(spec);
    const char *file = origin.file ? origin.file : "topology";
    return read_source(&(Source){file, MAX(origin.line, 1), text, warnings}, error);
}

static char *resolve_path(const char *name, const char *directory)
{
    if (!directory || g_str_equal(directory, ".") || g_path_is_absolute(name))
        return g_strdup(name);
    return g_build_filename(directory, name, NULL);
}

Topology *topology_load(const char *spec, TopologyOrigin origin, GPtrArray *warnings,
                        GError **error)
{
    g_autofree char *name = g_strstrip(g_strdup(spec));
    g_autofree char *path = resolve_path(name, origin.directory);
    if (is_generator(name)) {
        Topology *topology = topology_generate(name, error);
        if (topology)
            return topology;
        locate_error(error, name, 0);
    } else if (*name && g_file_test(path, G_FILE_TEST_EXISTS)) {
        return load_file(path, origin, warnings, error);
    } else if (strpbrk(name, "{\n")) {
        return load_text(spec, origin, warnings, error);
    } else {
        g_autofree char *hint = suggest_generator(name);
        fail_at(error, *hint ? name : path, 0, "no such file%s%s", *hint ? " or generator" : "",
                hint);
    }
    if (origin.file)
        locate_error(error, origin.file, origin.line);
    return NULL;
}
