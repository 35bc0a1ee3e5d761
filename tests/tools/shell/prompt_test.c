/* The shell at a pseudo-terminal. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "tests/support/test.h"
#include "tools/shell/completion.h"

static const struct {
    const char *typed, *addition;
    unsigned choices;
} completions[] = {
    {"ibsw", "itches ", 1},
    {"ibn", "", 2},
    {"show i", "", 2},
    {"show ib c", "ounters ", 1},
    {"help perf", "query ", 1},
    {"unplug lo", "ng\\ name ", 1},
    {"unplug long\\ n", "ame ", 1},
    {"vls ", "", 3},
    {"traffic fr", "om=", 1},
    {"traffic from=h", "ost", 2},
    {"iblinkinfo --do", "wn ", 1},
    {"ibportstate 1 1 dis", "able ", 1},
    {"nonsense h", "", 0},
    {"time ", "", 0},
};

TEST_ROWS(tab_adds_what_all_the_choices_share, G_N_ELEMENTS(completions))
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Scenario) scenario = scenario_of_topology(
        "graph { \"long name\" [type=switch]; node [type=hca]; {host1 host2} -- \"long name\" }",
        NULL, warnings, NULL);
    g_auto(Completion) completion = complete(scenario, completions[_i].typed);
    ck_assert_str_eq(completion.addition, completions[_i].addition);
    ck_assert_uint_eq(completion.choices->len, completions[_i].choices);
}

typedef struct {
    int keyboard;
    pid_t shell;
} Terminal;

static Terminal open_terminal(void)
{
    g_autofree char *state = scratch_path(".");
    Terminal terminal = {.keyboard = posix_openpt(O_RDWR | O_NOCTTY)};
    ck_assert(grantpt(terminal.keyboard) == 0 && unlockpt(terminal.keyboard) == 0);
    terminal.shell = fork();
    if (terminal.shell != 0)
        return terminal;
    setsid();
    int screen = open(ptsname(terminal.keyboard), O_RDWR);
    for (int stream = 0; stream < 3; stream++)
        dup2(screen, stream);
    close(terminal.keyboard);
    setenv("XDG_STATE_HOME", state, true);
    setenv("TERM", "xterm", true);
    execl(ibfab_path(), "ibfab", "shell", "star:hosts=2", NULL);
    _exit(1);
}

/* A terminal raises the signal and then discards its output, which can take the answer with it. */
static void keep_output_at_interrupt(Terminal terminal)
{
    struct termios modes;
    ck_assert_int_eq(tcgetattr(terminal.keyboard, &modes), 0);
    modes.c_lflag |= NOFLSH;
    ck_assert_int_eq(tcsetattr(terminal.keyboard, TCSANOW, &modes), 0);
}

/* The editor shows its prompt a moment before it takes the terminal over. */
static void await_editor(Terminal terminal)
{
    struct termios modes;
    do
        g_usleep(20000);
    while (tcgetattr(terminal.keyboard, &modes) == 0 && modes.c_lflag & ICANON);
}

/* Types the keys, and reads until the screen matches. A Ctrl-C that falls between the editor's echo
 * and its next read goes unseen, so it is pressed again, as a person would. */
static void converse(Terminal terminal, const char *keys, const char *pattern)
{
    if (g_str_equal(keys, "\003"))
        keep_output_at_interrupt(terminal);
    ck_assert_int_eq(write(terminal.keyboard, keys, strlen(keys)), strlen(keys));
    g_autoptr(GString) screen = g_string_new(NULL);
    while (!g_regex_match_simple(pattern, screen->str, G_REGEX_DOTALL, 0)) {
        if (g_str_equal(keys, "\003") &&
            !poll(&(struct pollfd){terminal.keyboard, POLLIN, 0}, 1, 1000))
            ck_assert_int_eq(write(terminal.keyboard, keys, 1), 1);
        char text[4096];
        ssize_t length = read(terminal.keyboard, text, sizeof text);
        ck_assert_msg(length > 0, "no '%s' in '%s'", pattern, screen->str);
        g_string_append_len(screen, text, length);
    }
    if (g_str_has_suffix(pattern, "> $"))
        await_editor(terminal);
}

static void assert_leaves(Terminal terminal, const char *keys)
{
    int status;
    converse(terminal, keys, "\n");
    ck_assert_int_eq(waitpid(terminal.shell, &status, 0), terminal.shell);
    ck_assert_int_eq(status, 0);
    close(terminal.keyboard);
}

TEST(a_person_can_complete_recall_interrupt_and_leave)
{
    Terminal terminal = open_terminal();
    converse(terminal, "", "h0> $");
    converse(terminal, "smi\t\n", "SMINFO_MASTER.*h0> $");
    converse(terminal, "nonsense\n", "unknown command.*h0> $");
    converse(terminal, "\033[A\033[A\n", "SMINFO_MASTER.*h0> $");
    converse(terminal, "traffic from=h0 to=h1 duration=20h\n", "advances.*h0> $");
    converse(terminal, "ibping -c 1000000 2\n", "Pong");
    converse(terminal, "\003", "statistics.*interrupted.*h0> $");
    converse(terminal, "half a li", "li");
    converse(terminal, "\003", "h0> $");
    converse(terminal, "login h1\n", "h1> $");
    assert_leaves(terminal, "exit\n");

    terminal = open_terminal();
    converse(terminal, "", "h0> $");
    converse(terminal, "\033[A\033[A\n", "h1> $");
    converse(terminal, "x", "x");
    assert_leaves(terminal, "\177\004");
}
