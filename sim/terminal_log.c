#include "sim/terminal_log.h"

#include <string.h>

#define ESCAPE '\033'

enum { LONGEST_PROMPT = 4096 };

static const char prompt_pattern[] =
    "^(Script (started|done) on|\\$|PS (\\S+:+\\\\|/)[^>]*>|bash-[\\d.]+[$#]|"
    "(\\([\\w.-]+\\) )?\\[?[\\w.-]+@[\\w.-]+"
    "(:[~/]\\S*[$#>]| \\S+(\\][$#]| ?\\$| %)| [~/]\\S* ?[%>]))( |$)";

void terminal_log_clear(TerminalLog *log)
{
    g_clear_pointer(&log->prompt, g_regex_unref);
}

/* What a shell sends before its prompt shows where one of any shape begins, also after output that
 * lacks its last newline. A window's title right after a prompt may instead name the command, whose
 * output then follows it. */
static bool announces_prompt(const TerminalLog *log, const char *escape)
{
    static const char *const marks[] = {
        "\033[?2004h",             /* bracketed paste */
        "\033[1m\033[7m%\033[27m", /* the end of output in zsh, for a user and for root */
        "\033[1m\033[7m#\033[27m", "\033[2m\u23CE", /* and in fish */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(escape, marks[i]))
            return true;
    return !log->after_prompt && g_str_has_prefix(escape, "\033]0;");
}

/* Past a control string, a control sequence, or one of the short escapes that shells and colours
 * send. NULL for any other, which may be part of a name. */
static char *skip_escape(char *at)
{
    if (*++at == ']') {
        at += strcspn(at, "\a\033");
        return at + (*at == '\a');
    }
    if (*at == '[') {
        at += 1 + strspn(at + 1, "0123456789:;<=>? ");
        return *at >= '@' && *at <= '~' ? at + 1 : NULL;
    }
    if (at[0] == '(' && at[1] == 'B')
        return at + 2;
    return *at && strchr("=>\\", *at) ? at + 1 : NULL;
}

static size_t drop_escapes(const TerminalLog *log, char *line, bool *has_prompt)
{
    char *to = line;
    for (char *at = line; *at && !(*has_prompt = *at == ESCAPE && announces_prompt(log, at));) {
        char *after = *at == ESCAPE ? skip_escape(at) : NULL;
        if (after)
            at = after + (to == line && *after == '\r');
        else
            *to++ = *at++;
    }
    return to - line;
}

/* What was typed at the prompt, or NULL if the line has no prompt's shape. */
static const char *typed_command(TerminalLog *log, const char *line, size_t length)
{
    if (!strpbrk(line, "@$>") && !g_str_has_prefix(line, "Script ") &&
        !g_str_has_prefix(line, "bash-"))
        return NULL;
    if (!log->prompt)
        log->prompt = g_regex_new(prompt_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end;
    g_regex_match_full(log->prompt, line, (gssize)MIN(length, LONGEST_PROMPT), 0, 0, &match, NULL);
    return g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, NULL, &end) ? line + end
                                                                                       : NULL;
}

static bool is_farewell(const char *command)
{
    return g_str_equal(command, "exit") || g_str_equal(command, "logout");
}

/* A row such as `$ 5,a,b` has a prompt's shape too, so in a file that did not open as a log only a
 * prompt with no work at it counts. */
static bool is_prompt(TerminalLog *log, const char *line, size_t length)
{
    if (log->after_prompt && is_farewell(line))
        return true;
    const char *command = typed_command(log, line, length);
    return command && (log->is_log || !log->has_output || !*command || is_farewell(command));
}

size_t terminal_log_clean(TerminalLog *log, char *line, size_t length)
{
    bool has_prompt = false;
    if (memchr(line, ESCAPE, length))
        length = drop_escapes(log, line, &has_prompt);
    while (length > 0 && line[length - 1] == '\r')
        length--;
    line[length] = '\0';
    bool is_all_prompt = is_prompt(log, line, length);
    log->after_prompt = has_prompt || is_all_prompt;
    if (is_all_prompt)
        line[length = 0] = '\0';
    log->is_log |= has_prompt || (is_all_prompt && !log->has_output);
    log->has_output |= length > 0;
    return length;
}
