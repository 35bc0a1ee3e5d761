/* A script for `ibfab shell`; lines for the console of `ibfab serve`; and a file that either may
 * name as `data`. A first line such as `#2` chooses the fabric. */
#include "tools/shell/shell.h"

#include <fcntl.h>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trial.h"
#include "tools/serve/console.h"
#include "tools/shell/arguments.h"
#include "tools/shell/completion.h"
#include "tools/shell/prompt.h"

static void type_script(Shell *shell, const GString *script)
{
    Completion completion = complete(shell->live->scenario, script->str);
    completion_clear(&completion);
    g_autoptr(GError) error = NULL;
    if (memchr(script->str, '|', script->len)) { /* it would run a program */
        g_auto(Line) line = {0};
        settle(line_split(script->str, &line, &error), &error);
        return;
    }
    FILE *keyboard = stdin;
    stdin = fmemopen(script->str, script->len, "r");
    settle(read_script(shell, true, &error), &error);
    fclose(stdin);
    stdin = keyboard;
    settle(live_stop_capture(shell->live, &error), &error);
}

/* Wait lets simulated time pass here, and not the wall's. */
static void type_at_console(Live *live, const char *path, volatile sig_atomic_t *is_spent)
{
    g_autoptr(Server) server = open_server(live);
    g_autoptr(Console) console = console_new(server, stdout);
    console_add_input(console, open(path, O_RDONLY), path);
    while (console->inputs->len)
        console_read(console, console->inputs->pdata[0]);
    while (console->lines.head && !console->has_quit) {
        console->resumes_us = 0;
        console_run(console);
        let_time_pass(live, SIM_SECOND, is_spent);
    }
    g_autoptr(GError) error = NULL;
    json_auto_t *results = live_finish(live, true, &error);
    g_assert_nonnull(results);
}

static void run(const GPtrArray *parts)
{
    for (unsigned i = 0; i < parts->len; i++)
        if (!stays_in_folder(part_at(parts, i)))
            return;
    const GString *script = part_at(parts, 0);
    g_autoptr(Live) live = open_live_fabric(script->str[0] == '#' ? script->str[1] : 0,
                                            (LiveOptions){.takes_more_traffic = true});
    g_autoptr(Shell) shell = shell_new(live, port_named(live, "h0"));
    limit_work(live, &shell->is_interrupted);
    if (parts->len > 2)
        save_part(parts, 2, "data");
    type_script(shell, script);
    if (part_at(parts, 1)->len) {
        save_part(parts, 1, "console");
        type_at_console(live, "console", &shell->is_interrupted);
    }
}

const FuzzTarget fuzz_shell = {"shell", run, .separator = "\n"};
