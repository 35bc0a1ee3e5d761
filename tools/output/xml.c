#include "tools/output/xml.h"

#include "tools/command.h"

/* XML has no way to hold control characters, U+FFFE or U+FFFF, even as references. */
char *xml_escaped(const char *text)
{
    g_autofree char *shown = printable(text);
    g_autoptr(GString) allowed = g_string_new(shown);
    g_string_replace(allowed, "\xEF\xBF\xBE", "\\ufffe", 0);
    g_string_replace(allowed, "\xEF\xBF\xBF", "\\uffff", 0);
    return g_markup_escape_text(allowed->str, -1);
}
