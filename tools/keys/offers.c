#include "tools/keys/offers.h"

#include "models/mgmt/config.h"
#include "models/routing/routing.h"
#include "models/topology/generators.h"
#include "tools/scenario/keys.h"
#include "tools/scenario/profiles.h"

GStrv offered_values(const ParamGroup *group, const Param *param)
{
    if (param->type == PARAM_CHOICE)
        return g_strdupv((GStrv)param->choices);
    if (param->type == PARAM_FLAG)
        return g_strdupv((char *[]){"true", "false", NULL});
    if (group == &sm_params && g_str_equal(param->name, "routing"))
        return g_strdupv((GStrv)routing_engine_names);
    if (group == &top_params && g_str_equal(param->name, "topology"))
        return generator_names();
    GPtrArray *names = g_ptr_array_new();
    for (const ProfileKind *kind = profile_kinds; kind < profile_kinds + PROFILE_KIND_COUNT; kind++)
        if (group == kind->params && g_str_equal(param->name, "profile"))
            for (const EmbeddedFile *file = kind->files; file->name; file++)
                g_ptr_array_add(names, profile_name(file));
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
