/* What the steps of loading share: warnings, patterns of ports, paths and plain sections. */
#include "sim/error.h"
#include "tools/scenario/sections.h"

void warn_in(const Loader *loader, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *where = place_text(place);
    g_ptr_array_add(loader->warnings, g_strdup_printf("%s: %s", where, cause));
}

typedef bool NameMatcher(const Names *names, const char *pattern, GArray *ports, GError **error);

/* A short pattern can name every port, and each becomes an event, an override or a member. */
static bool match_one(Scenario *scenario, NameMatcher *match, const char *pattern, GArray *ports,
                      GError **error)
{
    unsigned before = ports->len;
    if (!match(scenario->names, pattern, ports, error))
        return false;
    scenario->named_ports += ports->len - before;
    return scenario->named_ports <= MOST_NAMED_PORTS ||
           fail(error, "the lists so far name more than the limit of %d ports", MOST_NAMED_PORTS);
}

static bool match_each(const Loader *loader, NameMatcher *match, const DocNode *patterns,
                       GArray *ports, GError **error)
{
    if (patterns->kind == DOC_TEXT)
        return match_one(loader->scenario, match, patterns->text, ports, error) ||
               locate_in(error, patterns->place);
    for (unsigned i = 0; i < patterns->count; i++)
        if (!match_each(loader, match, patterns->children[i], ports, error))
            return false;
    return true;
}

bool match_ports(const Loader *loader, const DocNode *patterns, GArray *ports, GError **error)
{
    if (patterns->kind != DOC_TEXT && patterns->count == 0)
        return fail_in(error, patterns->place, "the list of ports is empty");
    return match_each(loader, names_match_ports, patterns, ports, error);
}

bool match_hosts(const Loader *loader, const DocNode *patterns, GArray *ports, GError **error)
{
    return match_each(loader, names_match_hosts, patterns, ports, error);
}

const char *input_path(const Loader *loader, const DocNode *name)
{
    g_autofree char *directory = g_path_get_dirname(name->place.line ? name->place.source : "");
    char *path = g_path_is_absolute(name->text) || g_str_equal(directory, ".")
                     ? g_strdup(name->text)
                     : g_build_filename(directory, name->text, NULL);
    g_ptr_array_add(loader->scenario->input_paths, path);
    return path;
}

bool load_section(const Loader *loader, const char *name, const ParamGroup *group, void *settings,
                  GError **error)
{
    params_init(group, settings);
    return load_keys(doc_find(loader->root, name), &(Binding){group, settings, 0}, 1, error);
}
