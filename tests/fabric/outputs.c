#include "tests/fabric/outputs.h"

#include "tests/soak/splits.h"
#include "tests/support/test.h"

void assert_same_on_any_shards(const char *text)
{
    g_autofree char *path = scratch_file("scenario.yaml", text);
    g_autofree char *difference = difference_between_splits(path, 0);
    ck_assert_msg(!difference, "%s", difference);
}
