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

/* The three forms of ECMA-48: a control string, a control sequence and a plain escape. */
static char *skip_escape(char *at)
{
    if (*++at == ']') {
        at += strcspn(at, "\a\033");
        return at + (*at == '\a');
    }
    bool is_sequence = *at == '[';
    for (at += is_sequence; *at >= ' ' && *at <= (is_sequence ? '?' : '/');)
        at++;
    return at + (*at >= '0' && *at <= '~');
}

static size_t drop_escapes(char *line, bool *has_prompt)
{
    char *to = line;
    for (char *at = line; *at && !(*has_prompt = announces_prompt(at));) {
        if (*at != ESCAPE) {
            *to++ = *at++;
            continue;
        }
        at = skip_escape(at);
        at += to == line && *at == '\r';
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
