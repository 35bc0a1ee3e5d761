#include "tools/run/inputs.h"

#include "sim/error.h"
#include "tools/output/output.h"

bool check_is_no_input(const Scenario *scenario, const char *path, GError **error)
{
    bool is_input = same_file(path, scenario->document->root->place.source);
    for (unsigned i = 0; i < scenario->input_paths->len; i++)
        is_input |= same_file(path, scenario->input_paths->pdata[i]);
    return !is_input || fail(error, "'%s' is an input, and would be overwritten", path);
}
