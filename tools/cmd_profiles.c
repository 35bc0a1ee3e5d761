#include "tools/cmd_profiles.h"

#include <stdio.h>
#include <string.h>

#include "sim/error.h"
#include "tools/scenario/profiles.h"

static void list_profiles(const ProfileKind *kind)
{
    printf("%s: {profile: NAME}\n", kind->section);
    for (const EmbeddedFile *file = kind->files; file->name; file++) {
        g_autofree char *name = profile_name(file);
        const char *title = (const char *)file->text + strlen("# ");
        printf("  %-15s %.*s\n", name, (int)strcspn(title, "\n"), title);
    }
    putchar('\n');
}

static bool print_profile(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < PROFILE_KIND_COUNT; i++) {
        const EmbeddedFile *file = profile_find(&profile_kinds[i], name, NULL);
        if (file) {
            fputs((const char *)file->text, stdout);
            return true;
        }
        for (file = profile_kinds[i].files; file->name; file++)
            g_ptr_array_add(names, profile_name(file));
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggest(name, (const char *const *)names->pdata);
    return fail(error, "ibfab profiles: unknown profile '%s'%s", name,
                *hint ? hint : "; 'ibfab profiles' lists them");
}

ExitStatus cmd_profiles(char ***argv, GError **error)
{
    GStrv names = NULL;
    const GOptionEntry options[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &names, NULL, "[NAME]"},
        G_OPTION_ENTRY_NULL,
    };
    if (!command_parse(argv, NULL, "List the built-in host and switch profiles, or print one.",
                       options, error))
        return EXIT_BAD_INPUT;
    if (names && names[1]) {
        fail(error, "ibfab profiles: name one profile, not %u", g_strv_length(names));
        return EXIT_BAD_INPUT;
    }
    if (names)
        return print_profile(names[0], error) ? EXIT_HELD : EXIT_BAD_INPUT;
    for (int i = 0; i < PROFILE_KIND_COUNT; i++)
        list_profiles(&profile_kinds[i]);
    puts("'ibfab profiles NAME > mine.yaml' gives a file to edit and name as a profile.");
    return EXIT_HELD;
}
