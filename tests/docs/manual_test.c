/* Runs what the README and the manual show. */
#include "tests/docs/exceptions.h"
#include "tests/docs/follow.h"
#include "tests/docs/steps.h"
#include "tests/support/test.h"

static GPtrArray *exceptions_in(const char *path)
{
    GPtrArray *found = g_ptr_array_new();
    g_autofree char *text = file_text(path);
    g_autoptr(GArray) steps = page_steps(text);
    for (unsigned i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const Exception *exception = exception_for(step->text->str);
        if (step->kind == STEP_COMMAND && exception)
            g_ptr_array_add(found, (void *)exception);
    }
    return found;
}

static bool needs_second_pass(const char *path)
{
    g_autoptr(GPtrArray) found = exceptions_in(path);
    for (unsigned i = 0; i < found->len; i++)
        if (((const Exception *)found->pdata[i])->needs_second_pass)
            return true;
    return false;
}

static const GPtrArray *pages_of_this_pass(void)
{
    static GPtrArray *chosen;
    if (chosen)
        return chosen;
    chosen = g_ptr_array_new();
    const GPtrArray *paths = page_paths(PAGES_MANUAL);
    for (unsigned i = 0; i < paths->len; i++)
        if (!g_getenv("SECOND_PASS") || needs_second_pass(paths->pdata[i]))
            g_ptr_array_add(chosen, paths->pdata[i]);
    return chosen;
}

TEST_ROWS(a_pages_commands_exit_and_print_as_it_says, pages_of_this_pass()->len)
{
    assert_page_holds(pages_of_this_pass()->pdata[_i]);
}

TEST(each_exception_is_for_a_command_that_the_manual_shows)
{
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    const GPtrArray *paths = page_paths(PAGES_MANUAL);
    for (unsigned i = 0; i < paths->len; i++)
        g_ptr_array_extend_and_steal(used, exceptions_in(paths->pdata[i]));
    for (size_t i = 0; i < exception_count; i++)
        ck_assert_msg(g_ptr_array_find(used, &exceptions[i], NULL), "no page shows '%s'",
                      exceptions[i].pattern);
}
