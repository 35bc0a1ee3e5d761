#include "tests/support/json_path.h"

#include "tests/support/test.h"

json_t *value_at(json_t *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(json, *step);
    ck_assert_msg(json, "no %s", path);
    return json;
}
