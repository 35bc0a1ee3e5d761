/* g_file_replace would do, but it writes a new file in place, and leaves half of one behind. */
#include "tools/output/draft.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

struct Draft {
    char *path, *target;
    bool is_in_place;
    Draft *_Atomic next;
};

static Draft *_Atomic drafts;

void remove_drafts_and_die(int signal_number)
{
    for (const Draft *draft = drafts; draft; draft = draft->next)
        unlink(draft->path);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, or that has a handler, does not end the program. */
static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(fatal[i], remove_drafts_and_die);
    }
}

Draft *draft_new(const char *target, mode_t mode, int *descriptor)
{
    catch_fatal_signals();
    g_autofree char *path = g_strconcat(target, ".XXXXXX", NULL);
    sigset_t all, before; /* no signal may find the file made and not yet listed */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    Draft *draft = NULL;
    *descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, (int)mode);
    if (*descriptor >= 0) {
        draft = g_new(Draft, 1);
        *draft = (Draft){g_steal_pointer(&path), g_strdup(target), .next = drafts};
        drafts = draft;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return draft;
}

bool draft_replace_target(Draft *draft)
{
    draft->is_in_place = g_rename(draft->path, draft->target) == 0;
    return draft->is_in_place;
}

void draft_free(Draft *draft)
{
    if (!draft->is_in_place)
        g_unlink(draft->path);
    Draft *_Atomic *link = &drafts;
    while (*link != draft)
        link = &(*link)->next;
    *link = draft->next;
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft);
}
