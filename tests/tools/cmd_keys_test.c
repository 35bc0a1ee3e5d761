#include "tests/support/test.h"

TEST(the_reference_page_is_what_the_declarations_say)
{
    g_auto(Process) keys = IBFAB("keys");
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents("docs/keys.md", &page, NULL, NULL));
    ck_assert_msg(g_str_equal(keys.out, page), "run 'ibfab keys > docs/keys.md'");
}

TEST(the_list_names_keys_as_set_takes_them)
{
    g_auto(Process) keys = IBFAB("keys", "--list");
    assert_contains(keys.out, "\nseed=\n");
    assert_contains(keys.out, "\nlinks.width=1x 2x 4x 8x 12x\n");
    assert_contains(keys.out, "\noverrides.0.plugged=true false\n");
    assert_contains(keys.out, "\ntraffic.0.proto=rdma tcp\n");
}
