#include "tools/summary/profiles.h"

void add_profiles(TextTable *facts, json_t *profiles)
{
    if (!profiles)
        return;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    const char *name;
    json_t *count;
    json_object_foreach(json_object_get(profiles, "hosts"), name, count)
    {
        g_autofree char *hosts = counted(json_integer_value(count), "host", "hosts");
        g_ptr_array_add(parts, g_strdup_printf("%s on %s", name, hosts));
    }
    if (count_at(profiles, "targets"))
        g_ptr_array_add(
            parts, counted(count_at(profiles, "targets"), "storage target", "storage targets"));
    if (text_at(profiles, "switches"))
        g_ptr_array_add(parts, g_strconcat(text_at(profiles, "switches"), " switches", NULL));
    g_ptr_array_add(parts, NULL);
    add_fact(facts, "Profiles", PLAIN, g_strjoinv(", ", (char **)parts->pdata));
}
