/* `sm`: what the subnet managers do, and how they route. */
#include "models/routing/table_file.h"
#include "models/topology/lids.h"
#include "tools/scenario/subnets.h"

/* An engine's layer n is SL n, which needs a VL n of its own on every link. */
static unsigned layers_available(const Scenario *scenario)
{
    unsigned vls = MIN(scenario->links.vls, scenario->sm.config.max_vls), layers = 1;
    for (uint32_t end = 0; end < 2 * scenario->topology->cable_count; end++)
        vls = MIN(vls, scenario->links.ends[end].vls);
    while (layers < vls && scenario->sm.qos.sl2vl[layers] == layers &&
           scenario->sm.qos.sl2vl[0] == 0 && qos_serves_vl(&scenario->sm.qos, layers))
        layers++;
    return layers;
}

static bool load_tables(const Loader *loader, const DocNode *name, GError **error)
{
    Scenario *scenario = loader->scenario;
    RoutingRequest *routing = &scenario->sm.routing;
    g_autoptr(TableFile) file = table_file_load(input_path(loader, name), loader->warnings, error);
    if (!file)
        return false;
    routing->lmc = MAX(routing->lmc, table_file_lmc(file));
    if (!topology_assign_lid_ranges(scenario->topology, routing->lmc, error))
        return false;
    scenario->tables = table_file_routes(file, scenario->topology, loader->warnings, error);
    routing->imported = scenario->tables;
    routing->imported_for = scenario->topology;
    return scenario->tables;
}

static bool load_routing(const Loader *loader, const DocNode *section, GError **error)
{
    Scenario *scenario = loader->scenario;
    const SmConfig *config = &scenario->sm.config;
    scenario->sm.routing =
        (RoutingRequest){.lmc = config->lmc, .data_vls = layers_available(scenario)};
    const DocNode *tables = doc_find(section, "lfts");
    if (tables && doc_find(section, "routing"))
        return fail_in(error, tables->key_place, "give 'routing' or 'lfts', not both");
    if (tables && scenario->sm.subnets && scenario->sm.subnets->count > 1)
        return fail_in(error, tables->key_place,
                       "'lfts' holds the tables of one subnet, and the fabric has %u",
                       scenario->sm.subnets->count);
    if (tables)
        return load_tables(loader, tables, error) || locate_in(error, tables->place);
    g_autofree char *engines = config->routing ? g_strjoinv(",", config->routing) : g_strdup("");
    if (engine_list_parse(engines, &scenario->sm.routing.engines, error))
        return true;
    g_prefix_error(error, "routing: ");
    return locate_in(error, key_place(loader->root, section, "routing"));
}

bool load_manager(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const DocNode *section = doc_find(loader->root, "sm");
    scenario->sm_origin = place_text(key_place(loader->root, section, "routing"));
    SmConfig *config = &scenario->sm.config;
    if (!load_section(loader, "sm", &sm_params, config, error))
        return false;
    if (!doc_find(section, "leaf_hoq_lifetime"))
        config->leaf_hoq_lifetime = config->hoq_lifetime;
    if (!doc_find(section, "leaf_vl_stall_count"))
        config->leaf_vl_stall_count = config->vl_stall_count;
    return load_subnets(loader, error) && place_managers(loader, error) &&
           load_routing(loader, section, error);
}
