#include "tools/summary/groups.h"

static json_int_t count_members(const json_t *group, const char *status)
{
    json_int_t count = 0;
    const char *host;
    json_t *member;
    json_object_foreach(json_object_get(group, "members"), host, member)
    {
        count += g_str_equal(text_at(member, "status"), status);
    }
    return count;
}

static void add_group(TextTable *table, const char *name, const json_t *group)
{
    json_int_t refused = count_members(group, "refused");
    text_table_add(table, PLAIN, g_strdup(name));
    text_table_add(table, PLAIN, g_strdup(text_at(group, "mgid")));
    text_table_add(table, PLAIN, g_strdup_printf("0x%04x", (unsigned)count_at(group, "mlid")));
    text_table_add(table, PLAIN, g_strdup_printf("%d", (int)count_at(group, "mtu")));
    text_table_add(table, PLAIN, rate_at(group, "gbps"));
    text_table_add(table, PLAIN, grouped(count_members(group, "joined")));
    text_table_add(table, PLAIN, grouped(count_members(group, "left")));
    text_table_add(table, refused ? DOUBTFUL : PLAIN, grouped(refused));
}

/* Returns the count of faults so far, shown or not. */
static size_t print_faults_of(Screen screen, const char *name, const json_t *group, size_t count)
{
    const char *host;
    json_t *member;
    json_object_foreach(json_object_get(group, "members"), host, member)
    {
        if (!text_at(member, "error") || count++ >= MOST_LISTED)
            continue;
        screen_print_line(screen, DOUBTFUL, "  %s could not join %s: %s", host, name,
                          text_at(member, "error"));
    }
    return count;
}

void print_groups(Screen screen, json_t *groups)
{
    static const char *const titles[] = {"Group", "MGID",    "MLID", "MTU",
                                         "Rate",  "Members", "Left", "Refused"};
    TextTable table = titled_table(screen, "lllrrrrr", titles);
    size_t shown = 0, faults = 0;
    const char *name;
    json_t *group;
    json_object_foreach(groups, name, group)
    {
        if (shown++ < MOST_LISTED)
            add_group(&table, name, group);
    }
    text_table_finish(&table, screen);
    print_remainder(screen, shown, MOST_LISTED);
    json_object_foreach(groups, name, group)
    {
        faults = print_faults_of(screen, name, group, faults);
    }
    print_remainder(screen, faults, MOST_LISTED);
}

void print_copies(Screen screen, const char *name, const json_t *flow)
{
    json_t *members = json_object_get(flow, "members"), *member;
    json_int_t sent = count_at(flow, "packets"), served = 0, least = sent;
    const char *host, *worst = NULL;
    json_object_foreach(members, host, member)
    {
        served += count_at(member, "messages") == sent;
        if (count_at(member, "messages") < least) {
            least = count_at(member, "messages");
            worst = host;
        }
    }
    if (sent == 0)
        return;
    g_autofree char *messages = counted(sent, "message", "messages");
    g_autofree char *fewest = grouped(least);
    screen_print(screen, PLAIN, "  %s sent %s; %d of %zu members got each once", name, messages,
                 (int)served, json_object_size(members));
    if (worst)
        screen_print(screen, PLAIN, ", and %s got the fewest, %s", worst, fewest);
    fputc('\n', screen.stream);
}
