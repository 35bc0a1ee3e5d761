/* `vls`: a port's virtual lanes and their credits. No MAD shows these, so it looks inside. */
#include "sim/units.h"
#include "tools/output/text_table.h"
#include "tools/shell/commands.h"

static unsigned queue_length(const PacketQueue *queue)
{
    unsigned length = 0;
    for (const Packet *packet = queue->head; packet; packet = packet->next)
        length++;
    return length;
}

/* As ranges: "0-3,8". A switch may map by input port too; this is the map for its own packets. */
static char *service_levels(const Port *port, unsigned vl)
{
    GString *list = g_string_new(NULL);
    for (unsigned first = 0, last; first < SL_COUNT; first = last + 1) {
        last = first;
        if (port_vl_for(port, 0, first) != vl)
            continue;
        while (last + 1 < SL_COUNT && port_vl_for(port, 0, last + 1) == vl)
            last++;
        g_string_append_printf(list, "%s%u", list->len ? "," : "", first);
        if (last > first)
            g_string_append_printf(list, "-%u", last);
    }
    return g_string_free(list->len ? list : g_string_append_c(list, '-'), FALSE);
}

static unsigned weight_of(const Port *port, TablePriority table, unsigned vl)
{
    const ArbitrationEntry *entries = port->cold->arbitration.entries[table];
    unsigned weight = 0;
    for (unsigned i = 0; i < ARBITRATION_ENTRIES; i++)
        weight += entries[i].vl == vl ? entries[i].weight : 0;
    return weight;
}

static const char *lane_state(const Port *port, unsigned vl)
{
    if (!(port->waiting_vls >> vl & 1))
        return "empty";
    if (!(arbiter_served(&port->arbiter) >> vl & 1))
        return "never served";
    return port->ready_vls >> vl & 1 ? "ready" : "waits for credits";
}

static void add_lane(TextTable *table, const Port *port, unsigned vl)
{
    const Lane *lane = &port->lanes[vl];
    const Credits *credits = &lane->credits;
    const unsigned numbers[] = {weight_of(port, TABLE_HIGH, vl),
                                weight_of(port, TABLE_LOW, vl),
                                queue_length(&lane->queue),
                                credits->fctbs,
                                credits->fccl,
                                credits_available(credits),
                                credits->abr & credits->mask,
                                credits->free_blocks,
                                credits->capacity};
    text_table_add(table, PLAIN, g_strdup_printf("%u", vl));
    text_table_add(table, PLAIN, service_levels(port, vl));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        text_table_add(table, PLAIN, g_strdup_printf("%u", numbers[i]));
    bool is_blocked = (port->waiting_vls & ~port->ready_vls) >> vl & 1;
    text_table_add(table, is_blocked ? DOUBTFUL : PLAIN, g_strdup(lane_state(port, vl)));
}

static void show_port(const Call *call, PortRef ref)
{
    static const char *const titles[] = {"VL",   "SLs",     "High", "Low",  "Queued", "FCTBS",
                                         "FCCL", "Credits", "ABR",  "Free", "Buffer", "State"};
    const Live *live = call->shell->live;
    const Port *port = fabric_port(live->fabric, ref);
    g_autofree char *name = port_name(live->scenario->names, ref);
    g_autofree char *peer =
        port_name(live->scenario->names, topology_port(live->scenario->topology, ref)->peer);
    g_autofree char *waited = format_time(port_wait_time(port, live_now(live)));
    Screen screen = screen_of(call->out);
    screen_print(screen, HEADING, "%s -> %s", name, peer);
    fprintf(call->out, ": %s, and has waited %s to send\n", port_state_name(port->state), waited);
    if (port->state == PORT_DOWN)
        return;
    TextTable table = text_table_headed("rlrrrrrrrrrl", titles);
    for (unsigned vl = 0; vl < port->cold->operational_vls; vl++)
        if (port_data_vls(port) >> vl & 1)
            add_lane(&table, port, vl);
    text_table_finish(&table, screen);
}

static bool show_lanes(Call *call, GError **error)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(PortRef));
    for (char **pattern = call->operands; *pattern; pattern++)
        if (!names_match_ports(call->shell->live->scenario->names, *pattern, ports, error))
            return false;
    for (unsigned i = 0; i < ports->len; i++) {
        fputs(i ? "\n" : "", call->out);
        show_port(call, g_array_index(ports, PortRef, i));
    }
    return true;
}

const ShellCommand lane_commands[] = {
    {"vls", "PORT...", 1, ANY_NUMBER, "Show the VLs of these ports, with their queues and credits",
     .run = show_lanes},
    {.name = "credits"},
    {0},
};
