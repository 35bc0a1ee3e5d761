#include "tools/interruption.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tools/output/draft.h"

/* `timeout` sends each signal twice: to the process, and to its group. */
enum { ECHO_US = 100 * 1000 };
enum { LIMIT_NS = 500 * 1000 * 1000 };

static const char *notice_text;
static timer_t limit;
static atomic_int noted;
static _Atomic gint64 noted_us;
static atomic_bool waits;

static void tell(const char *text)
{
    int before = errno;
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        errno = before;
}

/* SIGTERM is never a second Ctrl-C: Slurm and mpirun may each send one. */
static void note(int number)
{
    gint64 now_us = g_get_monotonic_time(), first_us = 0;
    if (atomic_compare_exchange_strong(&noted_us, &first_us, now_us)) {
        noted = number;
        timer_settime(limit, 0, &(struct itimerspec){.it_value.tv_nsec = LIMIT_NS}, NULL);
        tell(notice_text);
    } else if (number == SIGINT && now_us - first_us > ECHO_US) {
        remove_drafts_and_die(number);
    }
}

static void reach_limit(int number G_GNUC_UNUSED)
{
    if (waits)
        return;
    if (*notice_text)
        tell("It is too early for results, so nothing was written.\n");
    remove_drafts_and_die(noted);
}

static void handle_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void interruption_defer(const char *notice)
{
    notice_text = notice;
    timer_create(CLOCK_PROCESS_CPUTIME_ID,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM},
                 &limit);
    handle_unless_ignored(SIGVTALRM, reach_limit);
    handle_unless_ignored(SIGINT, note);
    handle_unless_ignored(SIGTERM, note);
}

void interruption_wait(void)
{
    waits = true;
}

int interruption_signal(void)
{
    return noted;
}

void interruption_resume(void)
{
    if (noted)
        remove_drafts_and_die(noted);
}
