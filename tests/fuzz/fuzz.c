#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const FuzzTarget *const fuzz_targets[FUZZ_TARGETS] = {
    &fuzz_mads,   &fuzz_shell,     &fuzz_opensm, &fuzz_topologies,
    &fuzz_tables, &fuzz_scenarios, &fuzz_csv,
};

static void part_free(void *part)
{
    g_string_free(part, TRUE);
}

static GPtrArray *split(GBytes *input)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    size_t size;
    const char *at = g_bytes_get_data(input, &size);
    for (const char *end;
         size && (end = memmem(at, size, PART_SEPARATOR, strlen(PART_SEPARATOR)));) {
        g_ptr_array_add(parts, g_string_new_len(at, end - at));
        size -= end - at + strlen(PART_SEPARATOR);
        at = end + strlen(PART_SEPARATOR);
    }
    g_ptr_array_add(parts, g_string_new_len(at, (gssize)size));
    return parts;
}

const GString *part_at(const GPtrArray *parts, unsigned index)
{
    static const GString empty = {.str = ""};
    return index < parts->len ? parts->pdata[index] : &empty;
}

static void save(const char *bytes, gssize size, const char *name)
{
    g_assert_true(
        g_file_set_contents_full(name, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void save_part(const GPtrArray *parts, unsigned index, const char *name)
{
    save(part_at(parts, index)->str, (gssize)part_at(parts, index)->len, name);
}

void save_text(const char *text, const char *name)
{
    save(text, -1, name);
}

/* The folder holds no other, so only a path that starts with a slash or with dots can leave it. */
bool stays_in_folder(const GString *text)
{
    for (size_t i = 0; i < text->len; i++) {
        char before = i ? text->str[i - 1] : '\0', after = text->str[i + 1];
        if (text->str[i] == '/' && !g_ascii_isalnum(before) && !(before == ' ' && after == ' '))
            return false;
    }
    return true;
}

bool settle(bool succeeded, GError **error)
{
    g_assert_true(succeeded == !*error);
    g_clear_error(error);
    return succeeded;
}

static void assert_harmless(const char *printed, size_t size)
{
    const char *end;
    g_utf8_validate_len(printed, size, &end);
    const char *at = printed;
    while (at < end && (*at == '\n' || *at == '\t' || !g_unichar_iscntrl(g_utf8_get_char(at))))
        at = g_utf8_next_char(at);
    if (at < printed + size)
        g_error("a terminal would get '%.200s'", g_strescape(at - MIN(at - printed, 100), NULL));
}

static void print_past_stream(const char *text)
{
    dprintf(STDERR_FILENO, "%s", text);
}

static void log_and_abort(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                          const char *message, void *context G_GNUC_UNUSED)
{
    dprintf(STDERR_FILENO, "%s\n", message);
    abort();
}

/* The streams are swapped and the descriptors left alone, so that a finding's report gets out. */
static void run_unseen(const FuzzTarget *target, const GPtrArray *parts)
{
    g_set_printerr_handler(print_past_stream);
    g_log_set_default_handler(log_and_abort, NULL);
    FILE *out = stdout, *err = stderr;
    g_autofree char *printed = NULL;
    size_t size = 0;
    stdout = stderr = open_memstream(&printed, &size);
    target->run(parts);
    fclose(stdout);
    stdout = out;
    stderr = err;
    assert_harmless(printed, size);
}

static void remove_files(void)
{
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        unlink(name);
}

void fuzz_run(const FuzzTarget *target, const char *folder, GBytes *input)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    g_autoptr(GPtrArray) parts = split(input);
    g_autofree char *root = g_get_current_dir();
    g_assert_no_errno(chdir(folder));
    run_unseen(target, parts);
    remove_files();
    g_assert_no_errno(chdir(root));
}

GStrv fuzz_seed_files(const FuzzTarget *target)
{
    g_autofree char *own = g_strdup_printf("tests/fuzz/{seeds,found}/%s/*", target->name);
    glob_t matches;
    glob(own, GLOB_BRACE, NULL, &matches);
    if (target->examples)
        glob(target->examples, GLOB_BRACE | GLOB_APPEND, NULL, &matches);
    GStrv paths = g_strdupv(matches.gl_pathc ? matches.gl_pathv : (char *[]){NULL});
    globfree(&matches);
    return paths;
}

GBytes *fuzz_read_file(const char *path)
{
    char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}
