/* `sm`: where the subnet managers run, and how they route. */
#include "sim/error.h"
#include "tools/scenario_sections.h"

static bool place_manager(Scenario *scenario, GError **error)
{
    const char *name = scenario->sm.config.node;
    if (!name) {
        g_autoptr(GArray) hosts = topology_hosts(scenario->topology);
        if (hosts->len == 0)
            return fail(error, "no cabled host can run the subnet manager; name a switch, as in "
                               "'sm: {node: sw0}'");
        scenario->manager = g_array_index(hosts, PortRef, 0);
        return true;
    }
    bool on_switch = names_find_node(scenario->names, name, &scenario->manager.node, NULL) &&
                     scenario->topology->nodes[scenario->manager.node].kind == NODE_SWITCH;
    return on_switch || names_find_host(scenario->names, name, &scenario->manager, error);
}

bool load_manager(const Loader *loader, GError **error)
{
    Scenario *scenario = loader->scenario;
    const DocNode *section = doc_find(loader->root, "sm");
    scenario->sm_origin = place_text(key_place(loader->root, section, "routing"));
    if (!load_section(loader, "sm", &sm_params, &scenario->sm.config, error))
        return false;
    return place_manager(scenario, error) ||
           locate_in(error, key_place(loader->root, section, "node"));
}
