#include "tests/support/test.h"

TEST(the_reference_page_is_what_the_declarations_say)
{
    g_auto(Process) keys = IBFAB("keys");
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents("docs/keys.md", &page, NULL, NULL));
    ck_assert_msg(g_str_equal(keys.out, page), "run 'ibfab keys > docs/keys.md'");
}
