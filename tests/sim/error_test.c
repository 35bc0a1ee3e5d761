#include "sim/error.h"
#include "tests/support/test.h"

static const struct {
    const char *typed, *hint;
} typos[] = {
    {"sped", "; did you mean 'speed'?"},
    {"widht", "; did you mean 'width'?"},
    {"LENGTH", "; did you mean 'length'?"},
    {"colour", ""},
    {"", ""},
};

TEST_ROWS(only_a_near_word_is_suggested, G_N_ELEMENTS(typos))
{
    g_autofree char *hint =
        suggest(typos[_i].typed, (const char *[]){"speed", "width", "length", NULL});
    ck_assert_str_eq(hint, typos[_i].hint);
}

TEST(an_error_names_file_line_and_cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!fail_at(&error, "a.yaml", 7, "no %s", "unit"));
    ck_assert_str_eq(error->message, "a.yaml:7: no unit");
}
