/* `capture`: which ports, VLs, flows and times are recorded. */
#include "sim/error.h"
#include "sim/units.h"
#include "tools/scenario/sections.h"

typedef struct {
    CaptureConfig *config;
    const GArray *traffic;
    GHashTable *job_by_name; /* to its place in `config->jobs` */
} Choice;

typedef bool ItemLoader(const Choice *choice, const char *text, GError **error);

static bool add_vl(const Choice *choice, const char *text, GError **error)
{
    int64_t vl;
    if (!parse_count(text, &vl, NULL) || vl < 0 || vl > MANAGEMENT_VL)
        return fail(error, "'%s' is no VL; list numbers from 0 to 15, as in [0, 15]", text);
    choice->config->vl_mask |= 1U << vl;
    return true;
}

static bool add_flow(const Choice *choice, const char *text, GError **error)
{
    bool *job = g_hash_table_lookup(choice->job_by_name, text);
    if (job)
        return *job = true;
    g_autofree const char **names = g_new0(const char *, choice->traffic->len + 1);
    for (unsigned i = 0; i < choice->traffic->len; i++)
        names[i] = g_array_index(choice->traffic, Traffic, i).name;
    g_autofree char *hint = suggest(text, names);
    return fail(error, "no entry of 'traffic' is named '%s'%s", text, hint);
}

static bool load_items(const Choice *choice, const DocNode *node, ItemLoader *load, GError **error)
{
    if (node->kind == DOC_TEXT)
        return load(choice, node->text, error) || locate_in(error, node->place);
    for (unsigned i = 0; i < node->count; i++)
        if (!load_items(choice, node->children[i], load, error))
            return false;
    return node->count || fail_in(error, node->place, "the list is empty");
}

bool load_capture(const Loader *loader, GError **error)
{
    CaptureConfig *config = &loader->scenario->capture;
    if (!load_section(loader, "capture", &capture_params, config, error))
        return false;
    const DocNode *section = doc_find(loader->root, "capture");
    const DocNode *ports = doc_find(section, "ports"), *vls = doc_find(section, "vls");
    const DocNode *flows = doc_find(section, "flows");
    config->port_refs = g_array_new(FALSE, FALSE, sizeof(PortRef));
    config->vl_mask = vls ? 0 : UINT16_MAX;
    config->jobs = flows ? g_new0(bool, loader->scenario->traffic->len) : NULL;
    config->opens = doc_find(section, "start") ? config->start : -1;
    config->closes = config->duration ? config->start + config->duration : SIM_NEVER;
    g_autoptr(GHashTable) job_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Choice choice = {config, loader->scenario->traffic, job_by_name};
    for (unsigned i = 0; flows && i < choice.traffic->len; i++)
        g_hash_table_insert(job_by_name, g_array_index(choice.traffic, Traffic, i).name,
                            &config->jobs[i]);
    return (!ports || match_ports(loader, ports, config->port_refs, error)) &&
           (!vls || load_items(&choice, vls, add_vl, error)) &&
           (!flows || load_items(&choice, flows, add_flow, error));
}
