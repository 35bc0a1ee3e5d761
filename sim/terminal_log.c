#include "sim/terminal_log.h"

#include <string.h>

#define ESCAPE '\033'

enum { LONGEST_PROMPT = 4096 };

static const char prompt_pattern[] =
    "^(Script (started|done) on|\\$|PS [^>]+>|bash-[\\d.]+[$#]|"
    "(\\([\\w.-]+\\) )?\\[?[\\w.-]+@[\\w.-]+(:[~/]\\S*[$#>]| \\S+(\\][$#]| ?[$%>])))( |$)";

void terminal_log_clear(TerminalLog *log)
{
    g_clear_pointer(&log->prompt, g_regex_unref);
}

/* Before its prompt a shell sets the window's title, or turns bracketed paste on. That shows where
 * a prompt of any shape begins, also after output that lacks its last newline. */
static bool announces_prompt(const char *escape)
{
    return g_str_has_prefix(escape, "\033]0;") || g_str_has_prefix(escape, "\033[?2004h");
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

static size_t drop_escapes(char *line, bool *has_prompt)
{
    char *to = line;
    for (char *at = line; *at && !(*has_prompt = announces_prompt(at));) {
        char *after = *at == ESCAPE ? skip_escape(at) : NULL;
        if (after)
            at = after + (to == line && *after == '\r');
        else
            *to++ = *at++;
    }
    return to - line;
}

static bool is_prompt(TerminalLog *log, const char *line, size_t length)
{
    if (!strpbrk(line, "@$>") && !g_str_has_prefix(line, "Script ") &&
        !g_str_has_prefix(line, "bash-"))
        return false;
    if (!log->prompt)
        log->prompt = g_regex_new(prompt_pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(log->prompt, line, (gssize)MIN(length, LONGEST_PROMPT), 0, 0, NULL,
                              NULL);
}

size_t terminal_log_clean(TerminalLog *log, char *line, size_t length)
{
    bool has_prompt = false;
    if (memchr(line, ESCAPE, length))
        length = drop_escapes(line, &has_prompt);
    while (length > 0 && line[length - 1] == '\r')
        length--;
    line[length] = '\0';
    bool is_farewell =
        log->after_prompt && (g_str_equal(line, "exit") || g_str_equal(line, "logout"));
    bool is_all_prompt = is_farewell || is_prompt(log, line, length);
    log->after_prompt = has_prompt || is_all_prompt;
    if (is_all_prompt)
        line[length = 0] = '\0';
    return length;
}
