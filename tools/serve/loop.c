#include "tools/serve/loop.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "models/workload/tally.h"
#include "tools/run/loop.h"

/* How far a MAD may run ahead of the wall clock, and how much time one step of the engine takes.
 */
#define LEAD (2 * SIM_MS)
#define STRIDE (2 * SIM_US)

enum {
    BUSY_US = 1000,    /* of simulating, before the sockets are looked at again */
    PROBE_US = 100000, /* between searches for dead clients; also the longest sleep */
    GRACE_US = 5 * G_USEC_PER_SEC,
    GRACE_POLL_MS = 10,
    /* A link that fails and retrains for ever keeps events coming while no payload moves. */
    MOST_BARREN_STRIDES = 1000000,
};

/* The last two are blocked so that they are errors of one call instead: in the background, the
 * console ends and the serving goes on. */
Loop loop_new(Server *server, Console *console)
{
    static const int handled[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGTTIN};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++) {
        struct sigaction action; /* what is ignored, as under nohup, stays so */
        if (sigaction(handled[i], NULL, &action) == 0 &&
            (action.sa_handler != SIG_IGN || handled[i] == SIGCHLD))
            sigaddset(&set, handled[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return (Loop){
        .server = server,
        .console = console,
        .signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC),
        .polled = g_array_new(FALSE, FALSE, sizeof(struct pollfd)),
        .paced_us = g_get_monotonic_time(),
        .due = live_now(server->live),
    };
}

void loop_clear(Loop *loop)
{
    close(loop->signals);
    g_array_unref(loop->polled);
    g_clear_error(&loop->error);
}

static void signal_child(const Loop *loop, int number)
{
    if (loop->child && loop->child->pid)
        kill(loop->child->pid, number);
}

/* The terminal sends its own signals to the COMMAND too. */
static void take_signals(Loop *loop)
{
    struct signalfd_siginfo info;
    while (read(loop->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGCHLD && loop->child)
            child_reap(loop->child);
        if (info.ssi_signo == SIGCHLD || info.ssi_signo == SIGPIPE || info.ssi_signo == SIGTTIN)
            continue;
        loop->is_interrupted = true;
        if (info.ssi_code != SI_KERNEL)
            signal_child(loop, (int)info.ssi_signo);
    }
}

static void advance(Loop *loop, SimTime until)
{
    if (!loop->error)
        live_advance(loop->server->live, until, NULL, NULL, &loop->error);
}

static void read_wall_clock(Loop *loop, SimTime limit)
{
    gint64 now_us = g_get_monotonic_time();
    loop->due = MIN(loop->due + (now_us - loop->paced_us) * SIM_US, limit);
    loop->paced_us = now_us;
}

static SimTime horizon(const Loop *loop)
{
    return loop->due + (mads_may_be_in_flight(&loop->server->exchange) ? LEAD : 0);
}

/* Runs what is due, for a short while. Returns whether that was all of it. */
static bool run_what_is_due(Loop *loop, SimTime limit)
{
    for (SimTime next;
         !loop->error && (next = live_next_time(loop->server->live)) < MIN(horizon(loop), limit);) {
        advance(loop, MIN(next + STRIDE, limit));
        if (g_get_monotonic_time() > loop->paced_us + BUSY_US)
            return false;
    }
    return true;
}

/* Brings the clock to the wall's if it can. Steps are taken in any case, for what has just changed.
 */
static void keep_pace(Loop *loop, SimTime limit)
{
    read_wall_clock(loop, limit);
    loop->is_behind = !run_what_is_due(loop, limit);
    SimTime now = live_now(loop->server->live);
    loop->due = loop->is_behind ? MIN(loop->due, now) : loop->due;
    advance(loop, MAX(loop->due, now));
}

static void watch(const Loop *loop, int descriptor, int events)
{
    g_array_append_vals(loop->polled, &(struct pollfd){descriptor, (short)events, 0}, 1);
}

static int sleep_ms(const Loop *loop)
{
    const Console *console = loop->console;
    SimTime next = live_next_time(loop->server->live);
    gint64 sleep_us = loop->is_behind ? 0 : MIN(MAX(next - horizon(loop), 0) / SIM_US, PROBE_US);
    if (console->lines.length && !console->has_quit)
        sleep_us = CLAMP(console->resumes_us - g_get_monotonic_time(), 0, sleep_us);
    return (int)((sleep_us + 999) / 1000);
}

enum { POLLED_SIGNALS, POLLED_CONTROL, POLLED_FIRST_CLIENT };

/* A console that waits reads no further. */
static const struct pollfd *wait_for_input(const Loop *loop, int timeout_ms)
{
    const GPtrArray *guests = loop->server->exchange.guests, *inputs = loop->console->inputs;
    g_array_set_size(loop->polled, 0);
    watch(loop, loop->signals, POLLIN);
    watch(loop, loop->server->socket, POLLIN);
    for (unsigned i = 0; i < guests->len; i++) {
        const Guest *guest = guests->pdata[i];
        watch(loop, guest->socket, POLLIN | (guest->outbox.length ? POLLOUT : 0));
    }
    for (unsigned i = 0; i < inputs->len; i++)
        watch(loop,
              loop->console->lines.length ? -1 : ((ConsoleInput *)inputs->pdata[i])->descriptor,
              POLLIN);
    poll((struct pollfd *)loop->polled->data, loop->polled->len, timeout_ms);
    return (const struct pollfd *)loop->polled->data;
}

static void take_input(Loop *loop, const struct pollfd *polled)
{
    const GPtrArray *guests = loop->server->exchange.guests, *inputs = loop->console->inputs;
    for (unsigned i = inputs->len; i-- > 0;)
        if (polled[POLLED_FIRST_CLIENT + guests->len + i].revents)
            console_read(loop->console, inputs->pdata[i]);
    for (unsigned i = 0; i < guests->len; i++)
        if (polled[POLLED_FIRST_CLIENT + i].revents & ~POLLOUT)
            guest_read(guests->pdata[i]);
    console_run(loop->console);
    if (polled[POLLED_CONTROL].revents)
        server_read(loop->server);
    if (polled[POLLED_SIGNALS].revents)
        take_signals(loop);
}

static void answer_clients(Loop *loop)
{
    const GPtrArray *guests = loop->server->exchange.guests;
    for (unsigned i = 0; i < guests->len; i++) {
        guest_expire(guests->pdata[i]);
        guest_flush(guests->pdata[i]);
    }
    if (loop->paced_us - loop->probed_us > PROBE_US) {
        loop->probed_us = loop->paced_us;
        server_drop_dead_clients(loop->server);
    }
}

/* The clock moves before the input too, so that a MAD starts at the time at which it came. */
static void turn(Loop *loop, SimTime limit)
{
    int timeout_ms = loop->error ? PROBE_US / 1000 : sleep_ms(loop);
    const struct pollfd *polled = wait_for_input(loop, timeout_ms);
    if (timeout_ms)
        keep_pace(loop, limit);
    take_input(loop, polled);
    keep_pace(loop, limit);
    answer_clients(loop);
}

void loop_serve(Loop *loop)
{
    bool has_told_child = false;
    while (loop->child ? loop->child->pid != 0
                       : !loop->is_interrupted && !loop->console->has_quit && !loop->error) {
        turn(loop, LIVE_LAST_TIME);
        if ((loop->console->has_quit || loop->error) && !has_told_child) {
            signal_child(loop, SIGTERM);
            has_told_child = true;
        }
    }
    take_input(loop, wait_for_input(loop, 0));
    server_drop_dead_clients(loop->server);
}

static bool has_more_to_start(const Live *live)
{
    return live_now(live) <= live->fabric->time_zero + latest_start(live->scenario);
}

/* Once traffic and events are over, only stale timers are left, and no client has a part in them.
 */
static bool clients_matter(const Server *server)
{
    const Live *live = server->live;
    return server->exchange.guests->len > 0 &&
           (has_more_to_start(live) || mads_may_be_in_flight(&server->exchange) ||
            workload_tally(live->simulation->workload, false).status == STATUS_UNFINISHED);
}

/* As in a run, a deadlock is the end once nothing else moves, before it has exhausted the retries.
 */
static bool is_over(const Live *live, SimTime limit)
{
    if (live_is_idle(live) || live_now(live) >= limit)
        return true;
    if (live_next_time(live) - live_now(live) < LEAD || has_more_to_start(live))
        return false;
    Deadlock deadlock = {0};
    bool is_deadlocked = find_deadlock(live->fabric->network, &deadlock);
    g_clear_pointer(&deadlock.cycle, g_array_unref);
    return is_deadlocked;
}

void loop_finish_scenario(Loop *loop)
{
    Live *live = loop->server->live;
    SimTime limit = MIN(live->fabric->time_zero + MIN(live->until, LIVE_LAST_TIME), LIVE_LAST_TIME);
    const Engine *engine = live->fabric->network->engine;
    unsigned barren = 0;
    advance(loop, live_now(live));
    while (barren < MOST_BARREN_STRIDES && !loop->is_interrupted && !loop->error &&
           !is_over(live, limit)) {
        uint64_t work = engine_work(engine);
        if (clients_matter(loop->server)) {
            turn(loop, limit);
        } else {
            advance(loop, MIN(live_next_time(live) + STRIDE, limit));
            take_signals(loop);
            loop->due = live_now(live);
        }
        barren = work == engine_work(engine) ? barren + 1 : 0;
    }
}

/* The clock stands still from here on, as the results have been taken. */
void loop_end_stragglers(Loop *loop)
{
    static const int signals[] = {SIGTERM, SIGKILL};
    g_autoptr(GArray) pids = client_processes(loop->server);
    for (size_t i = 0; i < G_N_ELEMENTS(signals) && signal_descendants(pids, signals[i]); i++) {
        gint64 end_us = g_get_monotonic_time() + GRACE_US;
        while (signal_descendants(pids, 0) && g_get_monotonic_time() < end_us) {
            poll(&(struct pollfd){loop->server->socket, POLLIN, 0}, 1, GRACE_POLL_MS);
            server_read(loop->server);
            child_reap(loop->child);
        }
    }
    server_drop_dead_clients(loop->server);
}
