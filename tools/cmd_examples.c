#include "tools/cmd_examples.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/error.h"
#include "tools/examples/bundle.h"

enum { TITLE_WIDTH = 74, MOST_FILES_SHOWN = 8 };

static void print_line(const char *name, const char *title)
{
    int length = (int)strlen(title);
    if (length > TITLE_WIDTH)
        length = (int)(g_strrstr_len(title, TITLE_WIDTH - 3, " ") - title);
    printf("  %-23s %.*s%s\n", name, length, title, title[length] ? " ..." : "");
}

static void list_folder(const char *heading, const char *folder)
{
    puts(heading);
    for (const EmbeddedFile *file = example_files; file->name; file++) {
        g_autofree char *name = example_name(file);
        if (name && g_str_has_prefix(file->path, folder)) {
            g_autofree char *title = example_title(file);
            print_line(name, title);
        }
    }
}

static void list_examples(void)
{
    list_folder("Examples", EXAMPLES_FOLDER);
    list_folder("\nLessons", LESSONS_FOLDER);
    puts("\nSets");
    for (const ExampleSet *set = example_sets; set->name; set++)
        print_line(set->name, set->help);
    puts("\n'ibfab examples NAME [FOLDER]' copies one out. Begin with 'ibfab examples first-run'.");
}

/* Fails with EEXIST rather than touch what is there, and leaves no part of a file behind. */
static bool create_file(const char *path, const char *text)
{
    int descriptor =
        open(path, O_WRONLY | O_CREAT | O_EXCL, g_str_has_prefix(text, "#!") ? 0777 : 0666);
    if (descriptor < 0)
        return false;
    bool written = dprintf(descriptor, "%s", text) >= 0;
    if (close(descriptor) == 0 && written)
        return true;
    int cause = errno;
    g_unlink(path);
    errno = cause;
    return false;
}

static bool holds(const char *path, const char *text)
{
    GStatBuf status;
    g_autofree char *contents = NULL;
    return g_stat(path, &status) == 0 && (size_t)status.st_size == strlen(text) &&
           g_file_get_contents(path, &contents, NULL, NULL) && g_str_equal(contents, text);
}

/* Adds the path to `copied`, unless something is there already. */
static bool copy_file(const EmbeddedFile *file, const char *folder, GPtrArray *copied,
                      GPtrArray *warnings, GError **error)
{
    const char *text = (const char *)file->text;
    g_autofree char *path = g_build_filename(folder, file->path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail_at(error, parent, 0, "cannot make the folder: %s", g_strerror(errno));
    if (create_file(path, text))
        g_ptr_array_add(copied, printable(path));
    else if (errno != EEXIST)
        return fail_at(error, path, 0, "cannot write: %s", g_strerror(errno));
    else if (!holds(path, text))
        g_ptr_array_add(warnings, g_strdup_printf("%s: yours differs, and is kept", path));
    return true;
}

static void print_copied(const GPtrArray *copied)
{
    if (copied->len == 0)
        puts("Every file is already there.");
    else if (copied->len > MOST_FILES_SHOWN)
        printf("Copied %u files.\n", copied->len);
    else
        for (unsigned i = 0; i < copied->len; i++)
            printf("Copied %s\n", (const char *)copied->pdata[i]);
}

static void print_next_steps(const Bundle *bundle, const char *folder)
{
    puts("\nNext:");
    if (*folder) {
        bool is_plain = g_regex_match_simple("^[\\w./-]+\\z", folder, 0, 0);
        g_autofree char *word = is_plain ? g_strdup(folder) : g_shell_quote(folder);
        g_autofree char *shown = printable(word);
        printf("  cd %s%s\n", *folder == '-' ? "./" : "", shown);
    }
    if (bundle->page)
        printf("  less %s\n", bundle->page);
    printf("  %s\n", bundle->command);
}

/* An empty `folder` is the current one. */
static bool copy_out(const char *name, const char *folder, GError **error)
{
    g_autoptr(Bundle) bundle = bundle_find(name, error);
    if (!bundle)
        return false;
    g_autoptr(GPtrArray) copied = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < bundle->files->len; i++)
        if (!copy_file(bundle->files->pdata[i], folder, copied, warnings, error))
            return false;
    print_warnings(warnings);
    print_copied(copied);
    print_next_steps(bundle, folder);
    return true;
}

ExitStatus cmd_examples(char ***argv, GError **error)
{
    GStrv operands = NULL;
    const GOptionEntry options[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, "[NAME [FOLDER]]"},
        G_OPTION_ENTRY_NULL,
    };
    if (!command_parse(argv, NULL,
                       "List the examples and lessons, or copy one, with the files that it needs, "
                       "to FOLDER or here.\nThe NAME 'all' copies everything. A file that is "
                       "already there is kept.",
                       options, error))
        return EXIT_BAD_INPUT;
    if (!operands) {
        list_examples();
        return EXIT_HELD;
    }
    if (g_strv_length(operands) > 2) {
        fail(error, "ibfab examples: unexpected '%s'; give one NAME, or 'all'", operands[2]);
        return EXIT_BAD_INPUT;
    }
    return copy_out(operands[0], operands[1] ? operands[1] : "", error) ? EXIT_HELD
                                                                        : EXIT_BAD_INPUT;
}
