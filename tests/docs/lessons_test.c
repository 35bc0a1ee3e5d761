/* Holds the course to the product. */
#include "tests/docs/follow.h"
#include "tests/docs/steps.h"
#include "tests/support/test.h"

#define COURSE "docs/lessons/"

TEST_ROWS(a_lessons_commands_exit_and_print_as_it_says, page_paths(PAGES_LESSONS)->len)
{
    assert_page_holds(page_paths(PAGES_LESSONS)->pdata[_i]);
}

TEST(each_of_the_sixteen_lessons_is_in_the_index_and_has_all_its_parts)
{
    static const char *const parts[] = {".svg)", "ibfab run scenarios/lessons/", "<details>",
                                        " --set "};
    g_autofree char *index = file_text(COURSE "README.md");
    const GPtrArray *paths = page_paths(PAGES_LESSONS);
    int lessons = 0;
    for (unsigned page = 0; page < paths->len; page++) {
        const char *path = paths->pdata[page], *name = path + strlen(COURSE);
        if (!g_ascii_isdigit(*name))
            continue;
        lessons++;
        assert_contains(index, name);
        g_autofree char *text = file_text(path);
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            ck_assert_msg(strstr(text, parts[i]), "%s lacks '%s'", path, parts[i]);
    }
    ck_assert_int_eq(lessons, 16);
}
