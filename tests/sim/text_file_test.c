#include <errno.h>

#include "sim/text_file.h"
#include "tests/support/test.h"

TEST(a_number_is_read_whatever_failed_before)
{
    uint64_t number;
    errno = ENOENT;
    ck_assert(parse_c_number("0x8001", &number));
    ck_assert_uint_eq(number, 32769);
}

TEST(a_number_past_64_bits_is_refused)
{
    uint64_t number;
    ck_assert(!parse_c_number("0x10000000000000000", &number));
}

static void assert_cleaned(const char *text, const char *expected)
{
    g_autofree char *cleaned = g_strdup(text);
    ck_assert(text_clean(cleaned, NULL));
    ck_assert_str_eq(cleaned, expected);
}

TEST(data_with_the_shape_of_a_prompt_is_kept)
{
    const char *rows = "id,from,to\n$ 5,a,b\nroot@host dir % x,a,b\nScript done on a,a,b\n";
    assert_cleaned(rows, rows);
}

TEST(arrows_and_percentages_are_no_prompts_even_in_a_log)
{
#define ROWS "PS -> worker,a,b\nPS -- s [label=<x> ]\nsave@a -> b,a,b\nsave@a 50% done,a,b\n"
    assert_cleaned("$ cat f\n" ROWS, "\n" ROWS);
}

TEST(a_prompt_of_each_shape_is_dropped_from_a_log_and_from_the_end_of_a_paste)
{
    const char *prompts[] = {
        "$",         "me@head:~$",       "[root@head tmp]#", "me@head dir %", "me@head ~/x>",
        "bash-5.2$", "PS C:\\My Files>", "PS /home/me>"};
    for (size_t i = 0; i < G_N_ELEMENTS(prompts); i++) {
        const char *prompt = prompts[i];
        g_autofree char *log = g_strdup_printf("\n%s cat a\na\n%s cat b\nb\n", prompt, prompt);
        assert_cleaned(log, "\n\na\n\nb\n");
        g_autofree char *paste = g_strdup_printf("a\n%s \n%s exit\nlogout\n", prompt, prompt);
        assert_cleaned(paste, "a\n\n\n\n");
    }
}
