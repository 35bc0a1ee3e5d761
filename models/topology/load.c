#include "models/topology/load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "models/topology/generators.h"
#include "models/topology/guids.h"
#include "models/topology/readers.h"
#include "sim/error.h"

enum { MAX_FILE_MIB = 256 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* In the order in which they are tried. */
static const struct {
    bool (*recognises)(const Source *source);
    Topology *(*read)(const Source *source, GError **error);
} formats[] = {
    {is_dot, read_dot},
    {is_link_info, read_link_info},
    {is_port_list, read_port_list},
    {is_net_file, read_net_file},
};

static int last_line(const Source *source)
{
    int line = source->first_line;
    for (const char *at = source->text; (at = strchr(at, '\n')) && *++at;)
        line++;
    return line;
}

static Topology *read_source(const Source *source, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!formats[i].recognises(source))
            continue;
        g_autoptr(Topology) topology = formats[i].read(source, error);
        if (!topology)
            return NULL;
        if (!topology->cable_count) {
            fail_at(error, source->file, last_line(source), "the topology ends without any cable");
            return NULL;
        }
        topology_assign_guids(topology);
        return g_steal_pointer(&topology);
    }
    fail_at(error, source->file, source->first_line,
            "no topology here: expected ibnetdiscover's or iblinkinfo's output, an ibsim net file, "
            "or DOT that "
            "opens with 'graph {'");
    return NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Reads piece by piece, so that a pipe works and an endless or binary file is refused early. */
static bool read_text(const char *path, GString *text, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    char piece[BUFSIZ];
    for (size_t length; file && (length = fread(piece, 1, sizeof piece, file));) {
        if (memchr(piece, '\0', length))
            return fail(error, "not plain text: unpack it, or save it as UTF-8");
        if (text->len + length > (size_t)MAX_FILE_MIB << 20)
            return fail(error, "larger than %d MiB", MAX_FILE_MIB);
        g_string_append_len(text, piece, (gssize)length);
    }
    return (file && !ferror(file)) || fail(error, "cannot read: %s", g_strerror(errno));
}

static Topology *load_file(const char *path, TopologyOrigin origin, GPtrArray *warnings,
                           GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_text(path, text, error)) {
        locate_error(error, path, 0);
        if (origin.file)
            locate_error(error, origin.file, origin.line);
        return NULL;
    }
    size_t mark = g_str_has_prefix(text->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return read_source(&(Source){path, 1, text->str + mark, warnings}, error);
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
