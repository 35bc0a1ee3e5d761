#include "tools/output/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/error.h"

struct Output {
    FILE *stream;
    char *path;   /* as the user gave it */
    char *target; /* with symbolic links followed */
    char *draft;  /* renamed to the target on commit; NULL for a pipe or a device */
    Output *_Atomic next_drafted;
};

/* The outputs that have a draft, for a signal to find. */
static Output *_Atomic drafted;

static void remove_drafts_and_die(int number)
{
    for (const Output *output = drafted; output; output = output->next_drafted)
        unlink(output->draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, or that has a handler, does not end the program. */
static void note_draft(Output *output, char *draft)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    output->draft = draft;
    output->next_drafted = drafted;
    drafted = output;
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(fatal[i], remove_drafts_and_die);
    }
}

static void forget_draft(Output *output)
{
    Output *_Atomic *link = &drafted;
    while (*link != output)
        link = &(*link)->next_drafted;
    *link = output->next_drafted;
    g_clear_pointer(&output->draft, g_free);
}

static bool fail_to_write(const char *path, GError **error)
{
    return fail_at(error, path, 0, "cannot write: %s", g_strerror(errno));
}

/* g_file_replace would do, but it writes a new file in place, and leaves half of one behind. */
static FILE *open_draft(Output *output, const GStatBuf *earlier)
{
    output->target = earlier ? realpath(output->path, NULL) : g_strdup(output->path);
    if (!output->target)
        return NULL;
    g_autofree char *draft = g_strconcat(output->target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY, earlier ? earlier->st_mode & 0777 : 0666);
    if (descriptor < 0)
        return NULL;
    note_draft(output, g_steal_pointer(&draft));
    return fdopen(descriptor, "w");
}

Output *output_open(const char *path, GError **error)
{
    g_autoptr(Output) output = g_new0(Output, 1);
    output->path = g_strdup(path);
    GStatBuf earlier;
    if (is_standard_output(path))
        output->stream = fdopen(dup(STDOUT_FILENO), "w");
    else if (g_stat(path, &earlier) != 0)
        output->stream = open_draft(output, NULL);
    else if (S_ISREG(earlier.st_mode))
        output->stream = open_draft(output, &earlier);
    else
        output->stream = fopen(path, "w");
    if (!output->stream) {
        fail_to_write(path, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *output_stream(Output *output)
{
    return output->stream;
}

bool output_commit(Output *output, GError **error)
{
    bool failed = ferror(output->stream);
    errno = EIO;
    if (failed)
        fputc('\n', output->stream); /* errno has changed since, so fail once more */
    failed |= fclose(g_steal_pointer(&output->stream)) != 0;
    if (failed || (output->draft && g_rename(output->draft, output->target) != 0))
        return fail_to_write(output->path, error);
    if (output->draft)
        forget_draft(output);
    return true;
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->draft) {
        g_unlink(output->draft);
        forget_draft(output);
    }
    g_free(output->path);
    g_free(output->target);
    g_free(output);
}

bool same_file(const char *a, const char *b)
{
    GStatBuf first, second;
    if (!a || !b || is_standard_output(a) || is_standard_output(b))
        return false;
    if (g_stat(a, &first) == 0 && g_stat(b, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    g_autofree char *full_a = g_canonicalize_filename(a, NULL);
    g_autofree char *full_b = g_canonicalize_filename(b, NULL);
    return g_str_equal(full_a, full_b);
}

bool outputs_differ(const char *const *names, const char *const *paths, GError **error)
{
    for (size_t i = 0; names[i]; i++) {
        for (size_t j = 0; j < i; j++) {
            if (is_standard_output(paths[j]) && is_standard_output(paths[i]))
                return fail(error, "only one of %s and %s can go to standard output", names[j],
                            names[i]);
            if (same_file(paths[j], paths[i]))
                return fail(error, "%s and %s name the same file", names[j], names[i]);
        }
    }
    return true;
}
