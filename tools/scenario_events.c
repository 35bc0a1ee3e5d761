/* `events`: a list of things done to the fabric, each at its time. */
#include "tools/scenario_sections.h"

static bool add_events(const Loader *loader, const DocNode *entry, SimTime at, GError **error)
{
    if (!doc_find(entry, "at"))
        return fail_in(error, entry->place, "an event needs 'at', such as 'at: 200us'");
    if (entry->count < 2)
        return fail_in(error, entry->place,
                       "this event does nothing; add 'unplug: \"leaf0:3\"' or the like");
    if (at > loader->scenario->until)
        warn_in(loader, entry->place, "this event comes after 'until', so it never happens");
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const DocNode *targets = doc_find(entry, event_params.params[1 + action].name);
        g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
        if (targets && !match_ports(loader, targets, ports, error))
            return false;
        for (unsigned i = 0; i < ports->len; i++)
            g_array_append_vals(loader->scenario->events,
                                &(FabricEvent){at, action, g_array_index(ports, PortRef, i)}, 1);
    }
    return true;
}

bool load_events(const Loader *loader, GError **error)
{
    const DocNode *list = doc_find(loader->root, "events");
    bool loaded = true;
    for (unsigned i = 0; loaded && list && i < list->count; i++) {
        EventConfig config = {0};
        loaded = load_keys(list->children[i], &(Binding){&event_params, &config, 0}, 1, error) &&
                 add_events(loader, list->children[i], config.at, error);
        params_clear(&event_params, &config);
    }
    return loaded;
}
