#include "tools/command.h"

#include <stdio.h>

#include "sim/error.h"

/* So that a leak checker finds them in use. */
static void keep_strings(const GOptionEntry *options)
{
    static GSList *kept;
    for (const GOptionEntry *option = options; option->long_name; option++)
        if (option->arg == G_OPTION_ARG_STRING || option->arg == G_OPTION_ARG_FILENAME ||
            option->arg == G_OPTION_ARG_FILENAME_ARRAY)
            kept = g_slist_prepend(kept, *(void **)option->arg_data);
}

bool command_parse(char ***argv, const char *operand_name, const char *summary,
                   const GOptionEntry *options, GError **error)
{
    g_autofree char *name = g_strconcat("ibfab ", (*argv)[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(operand_name);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse_strv(context, argv, error))
        return locate_error(error, name, 0);
    keep_strings(options);
    unsigned wanted = operand_name ? 2 : 1;
    if (g_strv_length(*argv) < wanted)
        return fail_at(error, name, 0, "no %s given; see '%s --help'", operand_name, name);
    if (g_strv_length(*argv) > wanted)
        return fail_at(error, name, 0, "unexpected '%s'; see '%s --help'", (*argv)[wanted], name);
    return true;
}

bool command_set_param(const Param *param, void *options, const char *text, GError **error)
{
    return !text || param_set(param, options, text, error) || locate_error(error, param->name, 0);
}

char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(shown, "\\x%02x", character);
        else
            g_string_append_unichar(shown, character);
    }
    return g_string_free(shown, FALSE);
}

void print_warnings(const GPtrArray *warnings)
{
    for (unsigned i = 0; i < warnings->len; i++) {
        g_autofree char *warning = printable(warnings->pdata[i]);
        fprintf(stderr, "warning: %s\n", warning);
    }
}
