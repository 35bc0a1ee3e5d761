/* Every kind of input file, in every form that it is saved in, against its clean self. */
#include "tests/support/test.h"

enum { SCENARIO }; /* the first kind, and the one that may be UTF-16 */

static const struct {
    const char *command; /* in which `f` is the file */
    const char *text, *made_by;
    bool has_no_case; /* that matters: its results show none of its words */
} kinds[] = {
    {"run f --json -",
     .text = "topology: |\n  graph { node [type=hca]\n    a -- b }\ntraffic:\n"
             "  - from: a\n    to: b\n    name: >-\n      two\n      words\n    count: 2\n"},
    {"topo f --to dot", .made_by = "topo star --to ibnetdiscover"},
    {"topo f --to dot", .made_by = "topo star --to dot"},
    {"topo f --to dot",
     .text = "Switch\t8 \"s\"\n[1]\t\"a\"[1] w=1\n\nHca\t1 \"a\"\n[1]\t\"s\"[1]\n"},
    {"topo f --to dot", .text = "CA 2 1 0x3 4x QDR - SW 1 1 0x1 ( 'a' - 's' )\n"
                                "SW 1 1 0x1 4x QDR - CA 2 1 0x3 ( 's' - 'a' )\n"},
    {"topo f --to dot",
     .text = "Switch: 0x1 s:\n\t1 1[ ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 2 1[ ] \"a\" ( )\n"},
    {"route star --lfts f --json -", .made_by = "route star --dump-lfts -", true},
    {"route star --baseline f --json -", .made_by = "route star --save-baseline -"},
    {"run s.yaml --set sm.config=f --json -", "routing_engine\tupdn\nlmc 1\n", NULL, true},
    {"run s.yaml --set sm.partition_file=f --json -", .text = "Default=0x7fff :\n\tALL=full;\n"},
    {"run s.yaml --set traffic.0.replay=f --json -",
     "source,destination,size\n0,1,4096\n1,0,64KiB\n", NULL, true},
};

#define BASH_PROMPT                                                                                \
    "\033[?2004h\033]0;me@head: ~\a\033[01;32mme@head\033[00m:\033[01;34m~\033[00m$ "
#define OLD_PROMPT "\033]0;me@head:~\a[me@head ~]$ "
#define ZSH_PROMPT                                                                                 \
    "\033[1m\033[7m%\033[27m\033[1m\033[0m      \r \r\r\033[0m\033[Jhead% \033[K\033[?2004h"
#define FISH_MARK "\033[2m\u23CE\033(B\033[m      \r\u23CE \r\033[K"
#define FISH_PROMPT "\033]0;fish\a\033[30m\033(B\033[mme@head ~ > \033[K\r\033[12C"
#define LOG_START                                                                                  \
    "Script started on 2024-03-01 10:00:00+00:00 [TERM=\"xterm\" TTY=\"/dev/pts/0\"]\n"
#define LOG_END "\nScript done on 2024-03-01 10:00:09+00:00 [COMMAND_EXIT_CODE=\"0\"]\n"

/* What stands above the text, what replaces a pattern in it, and what stands below. */
static const struct {
    const char *name, *above, *pattern, *replacement, *below, *encoding;
    bool changes_case;
} forms[] = {
    {"Notepad", "\uFEFF", "\n", "\r\n", "", .encoding = "UTF-8"},
    {"PowerShell", "\uFEFF", "\n", "\r\n", "", .encoding = "UTF-16LE"},
    {"big-endian", "\uFEFF", "\n", "\n", "", .encoding = "UTF-16BE"},
    {"spaces, and no last newline", "", "\t|\n\\z", "   ", "", .encoding = "UTF-8"},
    {"trailing blanks", "", "(?<!two|words)\n", " \n", "\n\n", .encoding = "UTF-8"},
    {"capitals", "", ".+", "\\U\\0", "", "UTF-8", true},
    {"script", LOG_START BASH_PROMPT "cat f\r\n\033[?2004l\r", "\n", "\r\n",
     BASH_PROMPT "exit\r\n\033[?2004l\rexit\r\n" LOG_END, .encoding = "UTF-8"},
    {"script, of CRLF with no last newline", LOG_START BASH_PROMPT "cat f\r\n\033[?2004l\r",
     "\n\\z|(\n)", "\r\r\\1", BASH_PROMPT "exit\r\n" LOG_END, .encoding = "UTF-8"},
    {"script, with each command as the title",
     LOG_START BASH_PROMPT "cat f\r\n\033[?2004l\r\033]0;cat f\a", "\n", "\r\n",
     BASH_PROMPT "exit\r\n\033[?2004l\r\033]0;exit\aexit\r\n" LOG_END, .encoding = "UTF-8"},
    {"script, in an older bash", LOG_START OLD_PROMPT "cd\r\n" OLD_PROMPT "cat f\r\n", "\n\\z|(\n)",
     "\r\\1", OLD_PROMPT "exit\r\nexit\r\n" LOG_END, .encoding = "UTF-8"},
    {"script, in zsh", LOG_START ZSH_PROMPT "c\bcat f\033[?2004l\r\r\n", "\n\\z|(\n)", "\r\\1",
     ZSH_PROMPT "e\bexit\033[?2004l\r\r\n" LOG_END, .encoding = "UTF-8"},
    {"script, in fish",
     LOG_START FISH_PROMPT "cd\r\n\033]0;cd\a\r" FISH_MARK FISH_PROMPT
                           "cat f\r\n\033]0;cat\a\033[30m\033(B\033[m\r",
     "\n", "\r\n", FISH_MARK FISH_PROMPT "exit\r\n" LOG_END, .encoding = "UTF-8"},
    {"pasted, in colour", "[root@head tmp]# cat f\n", "\\w+", "\033[01;31m\033[K\\0\033(B\033[m",
     "[root@head tmp]# ", .encoding = "UTF-8"},
};

static Process run_in_scratch(const char *command)
{
    g_autofree char *program = g_canonicalize_filename(ibfab_path(), NULL);
    g_autofree char *folder = scratch_path(".");
    return RUN("sh", "-c", "cd \"$1\" && exec \"$0\" $2", program, folder, command);
}

static void save_as(size_t form, const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new(forms[form].pattern, 0, 0, NULL);
    g_autofree char *body = g_regex_replace(pattern, text, -1, 0, forms[form].replacement, 0, NULL);
    g_autofree char *whole = g_strconcat(forms[form].above, body, forms[form].below, NULL);
    size_t length;
    g_autofree char *bytes =
        g_convert(whole, -1, forms[form].encoding, "UTF-8", NULL, &length, NULL);
    g_autofree char *path = scratch_path("f");
    ck_assert(g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                       0600, NULL));
}

static char *clean_text(size_t kind)
{
    if (kinds[kind].text)
        return g_strdup(kinds[kind].text);
    g_auto(Process) maker = run_in_scratch(kinds[kind].made_by);
    return g_steal_pointer(&maker.out);
}

TEST(a_file_gives_the_same_results_however_it_was_saved)
{
    g_free(scratch_file("s.yaml", "topology: star:hosts=2"));
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autofree char *text = clean_text(kind);
        g_free(scratch_file("f", text));
        g_auto(Process) clean = run_in_scratch(kinds[kind].command);
        ck_assert_msg(clean.status == 0, "%s", clean.err);
        for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
            if (forms[form].changes_case && !kinds[kind].has_no_case)
                continue;
            save_as(form, text);
            g_auto(Process) saved = run_in_scratch(kinds[kind].command);
            if (kind != SCENARIO && g_str_has_prefix(forms[form].encoding, "UTF-16")) {
                ck_assert_int_eq(saved.status, 2);
                assert_contains(saved.err, "save it as UTF-8");
                continue;
            }
            ck_assert_msg(saved.status == 0 && g_str_equal(saved.out, clean.out) &&
                              !strstr(saved.err, "ignored"),
                          "kind %zu, saved as '%s': %s", kind, forms[form].name, saved.err);
        }
    }
}

TEST(a_pasted_table_may_have_no_break_spaces)
{
    g_auto(Process) dump = run_in_scratch("route star --dump-lfts -");
    g_autoptr(GString) pasted = g_string_new(dump.out);
    g_string_replace(pasted, " ", "\u00A0", 0);
    g_free(scratch_file("f", pasted->str));
    g_auto(Process) again = run_in_scratch("route star --lfts f --dump-lfts -");
    ck_assert(g_str_equal(again.out, dump.out));
}

TEST(an_error_has_its_line_in_the_log)
{
    g_free(scratch_file("f", LOG_START BASH_PROMPT "cat f\r\n\033[?2004l\rtopology: pair\r\r\n"
                                                   "seed: x\r\r\n" LOG_END));
    g_auto(Process) run = run_in_scratch("run f");
    assert_contains(run.err, "f:4: seed");
}
