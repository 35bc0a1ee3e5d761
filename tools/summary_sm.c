#include "tools/summary_sm.h"

void add_subnet(TextTable *facts, const json_t *sm)
{
    g_autofree char *time = time_at(sm, "subnet_up_ns");
    g_autofree char *mads = counted(count_at(sm, "mads"), "MAD", "MADs");
    add_fact(facts, "Subnet", PLAIN,
             g_strdup_printf("up in %s with %s routing; manager on %s, %s (%s)", time,
                             text_at(sm, "routing"), text_at(sm, "node"), mads,
                             text_at(sm, "transport")));
    const json_t *unreached = json_object_get(sm, "unreached");
    if (json_array_size(unreached))
        add_fact(facts, "Unreached", DOUBTFUL, some_of(unreached, ", ", describe_name));
}
