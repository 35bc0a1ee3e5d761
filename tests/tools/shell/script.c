#include "tests/tools/shell/script.h"

Process feed_script(const char *command, const char *script)
{
    g_autofree char *input = scratch_file("script", script);
    g_autofree char *folder = scratch_path(".");
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *line = g_strconcat("ibfab() { \"$0\" \"$@\"; }; export SCRATCH=\"$2\"; "
                                        "exec <\"$1\"; ",
                                        command, NULL);
    return RUN("sh", "-c", line, program, input, folder);
}

Process shell_script(const char *arguments, const char *script)
{
    g_autofree char *command = g_strconcat("ibfab shell ", arguments, NULL);
    return feed_script(command, script);
}

GStrv squeezed_lines(const char *text)
{
    g_autoptr(GRegex) blanks = g_regex_new("[ \t]+", 0, 0, NULL);
    g_autofree char *squeezed = g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(squeezed, "\n", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_strv_builder_add(kept, *line);
    return g_strv_builder_end(kept);
}
