#include "tests/docs/follow.h"

#include "tests/support/test.h"

TEST(a_page_that_is_wrong_is_caught_at_its_line)
{
    static const struct {
        const char *page, *objection;
    } pages[] = {
        {"```sh\nibfab wire \\\n  --speed XYZ | cat\n```", "2: exit 2, not 0"},
        {"```sh\ntrue # exit 1\n```", "2: exit 0, not 1"},
        {"```sh\nsudo true\n```", "2: exit 1, not 0: sudo needs a row"},
        {"```sh\necho a b\n```\n```text\nb\na\n```", "6: 'a' is not in"},
        {"```sh\necho 320\n```\n```text\n32\n```", "5: '32' is not in"},
        {"```text\nof no command\n```", "2: 'of no command' is not in"},
        {"```bash\nibfab wire\n```", "2: this block would go unchecked"},
        {"~~~\nibfab wire\n~~~", "2: this block would go unchecked"},
        {"Type:\n\n    ibfab wire\n", "3: this block would go unchecked"},
        {"```console\nh0> ibhosts\n```", "2: this block would go unchecked"},
        {"1. Type:\n   ```sh\n   false\n   ```", "3: exit 1, not 0"},
        {"Type `ibfab run\nabsent.yaml`.", "1: exit 2, not 0"},
        {"Now\ntype `make no-such-target`.", "2: exit 2, not 0"},
        {"See `ibfab topo --out`.", "1: 'ibfab topo --help' lists no --out"},
        {"See `ibfab walk FILE`.", "1: exit 2, not 0"},
        {"```yaml\nlinks: {sped: EDR}\n```", "2: exit 2, not 0"},
        {"```dot\ngraph { a -- b }\n```", "2: exit 2, not 0"},
        {"```yaml\n# mine.yaml\ntopology: pair\n```", "2: nothing below uses this file"},
        {"```console\n$ false\n```", "2: exit 1, not 0"},
        {"```console\n$ ibfab shell star:hosts=2\nh0> ibhosts\nCa : ... \"h0\"\n```",
         "2: 'Ca : ... \"h0\"' is not in its place"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *objection = follow_text("page", pages[i].page);
        ck_assert_msg(objection, "no objection to %s", pages[i].page);
        assert_contains(objection, pages[i].objection);
    }
}

TEST(files_variables_and_the_folder_last_from_one_command_to_the_next)
{
    g_autofree char *objection = follow_text("page", "```csv\n# a.csv: rows\n1,2\n```\n"
                                                     "```sh\nexport ROW=2\ncd docs\n"
                                                     "sed -n ${ROW}p ../a.csv | grep -x 1,2\n```");
    ck_assert_msg(!objection, "%s", objection);
}
