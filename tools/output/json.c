#include "tools/output/json.h"

void json_write(json_t *json, FILE *stream)
{
    json_dumpf(json, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
}

bool write_json(json_t *json, Output *output, GError **error)
{
    json_write(json, output_stream(output));
    return output_commit(output, error);
}
