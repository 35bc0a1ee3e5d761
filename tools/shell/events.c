/* The commands that do now what a scenario's `events` do at a set time, under the same names. */
#include "sim/error.h"
#include "tools/scenario/sections.h"
#include "tools/shell/commands.h"
#include "tools/shell/entry.h"

static const char *const change_keys[] = {
    "speed=", "width=", "dead_lane=", "ber=", "raw_ber=", NULL};

static bool fill_entry(const Call *call, Document *document, DocNode *entry, GError **error)
{
    DocNode *targets = document_add(document, DOC_LIST, NULL, entry->place);
    doc_put(entry, call->command->name, targets);
    entry_put(document, entry, "at", "0s");
    for (char **word = call->operands; *word; word++) {
        if (call->command->words != change_keys || !strchr(*word, '='))
            doc_append(targets, document_add(document, DOC_TEXT, *word, entry->place));
        else if (!entry_assign(document, entry, *word, error))
            return false;
    }
    return true;
}

static bool apply_events(Call *call, GError **error)
{
    Live *live = call->shell->live;
    DocNode *entry;
    g_autoptr(Document) document = entry_document(call, "events", &entry);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(FabricEvent));
    Scenario scratch = *live->scenario;
    scratch.events = events;
    if (!fill_entry(call, document, entry, error))
        return false;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const char *key = event_params.params[1 + action].name;
        if (doc_find(entry, key) && !g_str_equal(key, call->command->name))
            return fail(error, "'%s' is a command of its own", key);
    }
    if (!load_events(&(Loader){&scratch, document->root, NULL}, error))
        return false;
    for (unsigned i = 0; i < events->len; i++)
        live_apply(live, g_array_index(events, FabricEvent, i));
    return call_advance(call, live_now(live), NULL, NULL, error);
}

/* A manager cannot be installed in a fabric that runs. */
static bool switch_manager(Call *call, GError **error)
{
    Live *live = call->shell->live;
    FabricEvent event = {.action = call->command->variant, .port = call->shell->port};
    if (call->operand_count && !find_login(live->scenario, call->operands[0], &event.port, error))
        return false;
    if (manager_seat_in(live->scenario, event.port.node)) {
        live_apply(live, event);
        return call_advance(call, live_now(live), NULL, NULL, error);
    }
    const Names *names = live->scenario->names;
    g_autoptr(GString) seats = g_string_new(NULL);
    for (size_t i = 0; i < live->scenario->sm.seat_count; i++)
        g_string_append_printf(seats, "%s'%s'", i ? ", " : "",
                               node_name(names, live->scenario->sm.seats[i].port.node));
    return fail(error, "no subnet manager is installed on '%s'; %s%s",
                node_name(names, event.port.node),
                seats->len ? "try " : "list one in the scenario's 'managers'", seats->str);
}

const ShellCommand event_commands[] = {
    {"unplug", "PORT...", 1, ANY_NUMBER, "Pull the cables at these ports, such as leaf0:3",
     .run = apply_events},
    {"plug", "PORT...", 1, ANY_NUMBER, "Put them back", .run = apply_events},
    {"disable", "PORT...", 1, ANY_NUMBER, "Turn these ports off", .run = apply_events},
    {"enable", "PORT...", 1, ANY_NUMBER, "Turn them on again", .run = apply_events},
    {"power_off", "NODE...", 1, ANY_NUMBER, "Take the power from these nodes", .run = apply_events},
    {"power_on", "NODE...", 1, ANY_NUMBER, "Give it back", .run = apply_events},
    {"change", "PORT... KEY=VALUE...", 2, ANY_NUMBER,
     "Set a cable's speed, width, dead_lane, ber or raw_ber", apply_events, .words = change_keys},
    {"start_sm", "[NODE]", 0, 1, "Start the subnet manager that is installed on a node",
     switch_manager, .variant = ACTION_START_SM},
    {"stop_sm", "[NODE]", 0, 1, "Stop it", switch_manager, .variant = ACTION_STOP_SM},
    {0},
};
