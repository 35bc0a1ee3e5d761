#include "tools/output/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/error.h"
#include "tools/command.h"
#include "tools/interruption.h"
#include "tools/output/draft.h"

enum { PIPE_BYTES = 64 * 1024 };

struct Output {
    FILE *stream;
    char *path;   /* as the user gave it */
    Draft *draft; /* NULL for a pipe or a device */
};

static bool fail_to_write(const char *name, GError **error)
{
    return fail_at(error, name, 0, "cannot write: %s", g_strerror(errno));
}

/* Reports a failure once. A reader that the same Ctrl-C has ended, as `tee` is, is no failure. */
static bool flush(FILE *stream, const char *name, GError **error)
{
    bool failed = ferror(stream);
    errno = EIO;
    if (failed)
        fputc('\n', stream); /* errno has changed since, so fail once more */
    failed |= fflush(stream) != 0;
    clearerr(stream);
    return !failed || (errno == EPIPE && interruption_signal()) || fail_to_write(name, error);
}

static bool flush_standard_output(GError **error)
{
    return flush(stdout, "standard output", error);
}

static void check_standard_output(void)
{
    g_autoptr(GError) error = NULL;
    if (flush_standard_output(&error))
        return;
    fprintf(stderr, "%s\n", error->message);
    _exit(EXIT_BAD_INPUT);
}

/* Unlike SIG_IGN, a handler does not pass to the programs that ibfab starts. */
static void let_the_write_fail(int number G_GNUC_UNUSED)
{
}

void guard_writes(void)
{
    const struct sigaction action = {.sa_handler = let_the_write_fail, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
    /* A file would take the number of a closed stream, and with it the text that is meant for that.
     */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    /* A summary goes out in one piece, so that `head` cannot leave in the middle of it. */
    static char buffer[PIPE_BYTES];
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    atexit(check_standard_output);
}

static FILE *open_draft(Output *output, const GStatBuf *earlier)
{
    g_autofree char *target = earlier ? realpath(output->path, NULL) : g_strdup(output->path);
    int descriptor;
    if (target)
        output->draft = draft_new(target, earlier ? earlier->st_mode & 0777 : 0666, &descriptor);
    return output->draft ? fdopen(descriptor, "w") : NULL;
}

Output *output_open(const char *path, GError **error)
{
    g_autoptr(Output) output = g_new0(Output, 1);
    output->path = g_strdup(path);
    GStatBuf earlier;
    if (is_standard_output(path))
        output->stream = stdout;
    else if (g_stat(path, &earlier) != 0)
        output->stream = open_draft(output, NULL);
    else if (S_ISREG(earlier.st_mode))
        output->stream = open_draft(output, &earlier);
    else
        output->stream = fopen(path, "we");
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
    return outputs_commit(&(Outputs){{output}}, error);
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    g_clear_pointer(&output->draft, draft_free);
    g_free(output->path);
    g_free(output);
}

bool outputs_open(Outputs *outputs, char *const *paths, size_t count, GError **error)
{
    g_assert(count <= MOST_OUTPUTS);
    for (size_t i = 0; i < count; i++)
        if (paths[i] && !(outputs->of[i] = output_open(paths[i], error)))
            return false;
    return true;
}

FILE *outputs_stream(const Outputs *outputs, size_t index)
{
    return outputs->of[index] ? outputs->of[index]->stream : NULL;
}

bool outputs_have_failed(const Outputs *outputs)
{
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (outputs->of[i] && ferror(outputs->of[i]->stream))
            return true;
    return false;
}

bool outputs_take_standard_output(const Outputs *outputs)
{
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (outputs_stream(outputs, i) == stdout)
            return true;
    return false;
}

/* A file system on a network may not say that it is full until then. */
static bool close_file(Output *output, GError **error)
{
    return flush(output->stream, output->path, error) &&
           (fclose(g_steal_pointer(&output->stream)) == 0 || fail_to_write(output->path, error));
}

bool outputs_commit(const Outputs *outputs, GError **error)
{
    Output *const *of = outputs->of;
    if (!flush_standard_output(error))
        return false;
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (of[i] && of[i]->stream != stdout && !close_file(of[i], error))
            return false;
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        if (of[i] && of[i]->draft && !draft_replace_target(of[i]->draft))
            return fail_to_write(of[i]->path, error);
    return true;
}

void outputs_clear(Outputs *outputs)
{
    for (size_t i = 0; i < MOST_OUTPUTS; i++)
        g_clear_pointer(&outputs->of[i], output_free);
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
