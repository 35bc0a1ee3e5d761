#include "tools/output/json.h"

bool write_json(json_t *json, Output *output, GError **error)
{
    json_dumpf(json, output_stream(output), JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', output_stream(output));
    return output_commit(output, error);
}
