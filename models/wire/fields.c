#include "models/wire/fields.h"

#include <inttypes.h>

static const struct {
    Layout layout;
    const char *name;
} labels[] = {
#define FIELD_ROW(layout, field, offset, width, name) {LAYOUT_##layout, name},
#include "models/wire/field_table.h"
#undef FIELD_ROW
};

const char *field_name(Field field)
{
    return labels[field].name;
}

Layout field_layout(Field field)
{
    return labels[field].layout;
}

char *layout_format(const uint8_t *bytes, Layout layout)
{
    GString *text = g_string_new(NULL);
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (labels[field].layout == layout)
            g_string_append_printf(text, "%s%s=%#" PRIx64, text->len ? " " : "", labels[field].name,
                                   field_get(bytes, field));
    return g_string_free(text, FALSE);
}
