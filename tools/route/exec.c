#include "tools/route/exec.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/topology/writers.h"
#include "sim/error.h"

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* A file, unlike a pipe, holds any amount, whenever and whether the command reads it. */
static FILE *topology_as_file(const Topology *topology, GPtrArray *warnings, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    write_ibnetdiscover(topology, text, warnings);
    g_autoptr(FILE) file = tmpfile();
    if (file && fputs(text->str, file) != EOF && fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0)
        return g_steal_pointer(&file);
    fail(error, "cannot write a temporary file: %s", g_strerror(errno));
    return NULL;
}

static bool check_status(int status, const char *name, bool *refused, GError **error)
{
    int code = WEXITSTATUS(status);
    if (WIFEXITED(status) && (code == SHELL_CANNOT_RUN || code == SHELL_NOT_FOUND))
        return fail_at(error, name, 0, "the shell cannot %s the command (status %d)",
                       code == SHELL_NOT_FOUND ? "find" : "run", code);
    *refused = status != 0;
    if (WIFSIGNALED(status))
        return fail_at(error, name, 0, "the command was ended by a signal: %s",
                       g_strsignal(WTERMSIG(status)));
    return !code || fail_at(error, name, 0, "the command failed with status %d", code);
}

TableFile *run_router(const char *command, const char *name, const Topology *topology,
                      GPtrArray *warnings, bool *refused, GError **error)
{
    g_autoptr(FILE) input = topology_as_file(topology, warnings, error);
    GPid child;
    int descriptor, status = 0;
    if (!input || !g_spawn_async_with_pipes_and_fds(
                      NULL, (const char *[]){"/bin/sh", "-c", command, NULL}, NULL,
                      G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, fileno(input), -1, -1, NULL, NULL, 0,
                      &child, NULL, &descriptor, NULL, error))
        return NULL;
    FILE *output = fdopen(descriptor, "r");
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(TableFile) tables = table_file_read(output, name, warnings, &unreadable);
    bool ended = feof(output);
    if (!ended)
        kill(child, SIGKILL);
    fclose(output);
    waitpid(child, &status, 0);
    /* A failure explains whatever is wrong with the output. */
    if (ended && !check_status(status, name, refused, error))
        return NULL;
    if (unreadable)
        g_propagate_error(error, g_steal_pointer(&unreadable));
    return g_steal_pointer(&tables);
}
