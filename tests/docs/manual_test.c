/* Runs what the README and the manual show. */
#include "tests/docs/exceptions.h"
#include "tests/docs/follow.h"
#include "tests/docs/steps.h"
#include "tests/support/test.h"

TEST_ROWS(a_pages_commands_exit_and_print_as_it_says, page_paths(PAGES_MANUAL)->len)
{
    assert_page_holds(page_paths(PAGES_MANUAL)->pdata[_i]);
}

TEST(each_exception_is_for_a_command_that_a_page_shows)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    const GPtrArray *paths = page_paths(PAGES_MANUAL);
    for (unsigned page = 0; page < paths->len; page++) {
        g_autofree char *text = page_text(paths->pdata[page]);
        g_autoptr(GArray) steps = page_steps(text);
        for (unsigned i = 0; i < steps->len; i++)
            g_hash_table_add(used, (void *)exception_for(g_array_index(steps, Step, i).text->str));
    }
    for (size_t i = 0; i < exception_count; i++)
        ck_assert_msg(g_hash_table_contains(used, &exceptions[i]), "no page shows '%s'",
                      exceptions[i].pattern);
}
