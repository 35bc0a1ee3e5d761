#include "tests/support/test.h"

TEST(help_with_a_command_is_that_commands_help)
{
    g_auto(Process) help = IBFAB("help", "route");
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "--save-baseline");
}
