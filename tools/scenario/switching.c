/* `adaptive_routing` and `congestion_control`. Each is off unless its section is there. */
#include "sim/error.h"
#include "sim/units.h"
#include "tools/scenario/sections.h"

static bool parse_sl(char *text, int64_t *sl)
{
    g_strstrip(text);
    return parse_count(g_ascii_strncasecmp(text, "SL", 2) == 0 ? text + 2 : text, sl, NULL) &&
           *sl >= 0 && *sl < SL_COUNT;
}

static bool add_sls(const char *range, uint16_t *mask, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    int64_t first, last;
    if (!ends[0] || !parse_sl(ends[0], &first) || !parse_sl(ends[1] ? ends[1] : ends[0], &last) ||
        last < first)
        return fail(error, "'%s' is not an SL from 0 to 15, or a range such as 2-3", range);
    *mask |= (2U << last) - (1U << first);
    return true;
}

/* No list stands for all SLs. */
static bool load_sls(const DocNode *section, const char *key, GStrv items, uint16_t *mask,
                     GError **error)
{
    const DocNode *node = doc_find(section, key);
    *mask = node ? 0 : UINT16_MAX;
    if (!node)
        return true;
    g_autofree char *text = items ? g_strjoinv(",", items) : g_strdup("");
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    for (char **range = ranges; *range; range++) {
        if (*g_strstrip(*range) && !add_sls(*range, mask, error)) {
            g_prefix_error(error, "%s: ", key);
            return locate_in(error, node->place);
        }
    }
    return *mask || fail_in(error, node->place, "'%s' names no SL; leave it out for all", key);
}

static bool load_adaptive_routing(const Loader *loader, GError **error)
{
    static const char name[] = "adaptive_routing";
    const DocNode *section = doc_find(loader->root, name);
    if (!section)
        return true;
    AdaptiveKeys keys = {0};
    bool loaded = load_section(loader, name, &adaptive_params, &keys, error) &&
                  load_sls(section, "sls", keys.sls, &keys.config.sls, error);
    if (keys.config.mode == ADAPT_NEVER)
        keys.config.sls = 0;
    if (loaded && keys.config.mode == ADAPT_BY_PACKET && doc_find(section, "flowlet_gap"))
        warn_in(loader, key_place(loader->root, section, "flowlet_gap"),
                "'flowlet_gap' does nothing without 'mode: flowlet'");
    loader->scenario->switches.adaptive = loader->scenario->sm.routing.adaptive = keys.config;
    params_clear(&adaptive_params, &keys);
    return loaded;
}

static bool load_congestion_control(const Loader *loader, GError **error)
{
    static const char name[] = "congestion_control";
    const DocNode *section = doc_find(loader->root, name);
    if (!section)
        return true;
    CcKeys keys = {0};
    const char *key = NULL;
    bool loaded =
        load_section(loader, name, &cc_params, &keys, error) &&
        load_sls(section, "control_map", keys.control_map, &keys.config.control_map, error) &&
        (cc_settle_table(&keys, doc_find(section, "ccti_limit"), &key, error) ||
         locate_in(error, key_place(loader->root, section, key)));
    loader->scenario->switches.cc = keys.config;
    params_clear(&cc_params, &keys);
    return loaded;
}

bool load_switching(const Loader *loader, GError **error)
{
    return load_adaptive_routing(loader, error) && load_congestion_control(loader, error);
}
