#include "tools/shell/prompt.h"

#include <errno.h>

#include "sim/error.h"
#include "sim/text_file.h"
#include "tools/results/flows.h"
#include "tools/shell/completion.h"

enum { LONGEST_LINE = 65536 };

static char *prompt_text(const Shell *shell)
{
    const Live *live = shell->live;
    json_auto_t *name = shell->port.port
                            ? host_json(live->simulation, shell->port)
                            : json_string(node_name(live->scenario->names, shell->port.node));
    g_autofree char *shown = printable(json_string_value(name));
    return g_strconcat(shown, "> ", NULL);
}

/* Ends at LF, CRLF or CR. False at the end of the input. */
static bool read_line(GString *line)
{
    g_string_truncate(line, 0);
    int character = getchar();
    if (character == EOF)
        return false;
    for (; character != EOF && character != '\n' && character != '\r' && line->len <= LONGEST_LINE;
         character = getchar())
        g_string_append_c(line, (char)character);
    int next = character == '\r' ? getchar() : '\n';
    if (next != '\n')
        ungetc(next, stdin);
    return true;
}

bool read_script(Shell *shell, bool echoes, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int number = 1; !shell->has_ended && !ferror(stdout) && read_line(line); number++) {
        if (strlen(line->str) < line->len)
            return fail_at(error, "stdin", number, "not UTF-8 text");
        if (line->len > LONGEST_LINE)
            return fail_at(error, "stdin", number, "a line has at most %d bytes", LONGEST_LINE);
        if (g_str_has_prefix(line->str, BYTE_ORDER_MARK))
            g_string_erase(line, 0, strlen(BYTE_ORDER_MARK));
        if (echoes && line->len) {
            g_autofree char *prompt = prompt_text(shell);
            g_autofree char *shown = printable(g_strdelimit(line->str, "\t", ' '));
            printf("%s%s\n", prompt, shown);
        }
        shell_run_line(shell, line->str, number);
    }
    return !ferror(stdin) || fail_at(error, "stdin", 0, "cannot read: %s", g_strerror(errno));
}

/* For the signal handler, which can be given nothing. */
static Shell *_Atomic shell_at_terminal;

static void interrupt(int number G_GNUC_UNUSED)
{
    shell_at_terminal->is_interrupted = true;
}

/* At the prompt a signal must end the read. In a command it must not end a write. */
static void catch_interrupts(int flags)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = flags}, NULL);
}

static Completion complete_line(void *shell, const char *before)
{
    return complete(((Shell *)shell)->live->scenario, before);
}

void read_from_terminal(Shell *shell)
{
    g_autofree char *history = g_build_filename(g_get_user_state_dir(), "ibfab", "history", NULL);
    g_autoptr(Editor) editor = editor_new(history, complete_line, shell);
    shell_at_terminal = shell;
    while (!shell->has_ended) {
        g_autofree char *prompt = prompt_text(shell);
        shell->is_interrupted = false;
        catch_interrupts(0);
        g_autofree char *line = editor_read(editor, prompt);
        catch_interrupts(SA_RESTART);
        if (line)
            shell_run_line(shell, line, 0);
        else
            shell->has_ended = !shell->is_interrupted;
    }
    signal(SIGINT, SIG_DFL);
}
