#include "tests/support/test.h"
#include "tools/scenario/document.h"

static Document *read_text(const char *text, GError **error)
{
    g_autofree char *path = scratch_file("s.yaml", text);
    return document_read(path, error);
}

static void append_node(GString *text, const DocNode *node)
{
    if (node->kind == DOC_EMPTY || node->kind == DOC_TEXT) {
        g_string_append(text, node->text ? node->text : "~");
        return;
    }
    g_string_append_c(text, node->kind == DOC_MAP ? '{' : '[');
    for (unsigned i = 0; i < node->count; i++) {
        g_string_append(text, i ? " " : "");
        if (node->kind == DOC_MAP)
            g_string_append_printf(text, "%s=", node->children[i]->key);
        append_node(text, node->children[i]);
    }
    g_string_append_c(text, node->kind == DOC_MAP ? '}' : ']');
}

static const struct {
    const char *yaml, *assignment, *tree;
} trees[] = {
    {"\xEF\xBB\xBF# banner\r\n---\r\na: 1\r\n\r\nb: [x, '~', ~]\r\n---\r\n", NULL,
     "{a=1 b=[x ~ ~]}"},
    {"- &p {a: 1, b: 2}\n- &q {b: 3, c: 4}\n- {<<: [*p, *q], A: 5}", NULL,
     "[{a=1 b=2} {b=3 c=4} {A=5 b=2 c=4}]"},
    {"", "links.speed=HDR", "{links={speed=HDR}}"},
    {"Links: {speed: EDR, vls: 2}", "links.SPEED = HDR", "{Links={speed=HDR vls=2}}"},
    {"t: [{s: 1}, {s: 2}]", "t.1.s=3", "{t=[{s=1} {s=3}]}"},
    {"t: [{s: 1}, {s: 2}]", "t[0].s=3", "{t=[{s=3} {s=2}]}"},
    {"t: [{name: a}, {name: b}]", "t.b.s=3", "{t=[{name=a} {name=b s=3}]}"},
    {"t: [&p {s: 1}, *p]", "t.1.s=3", "{t=[{s=1} {s=3}]}"},
    {"e: x > 1", "e.1=y == 2", "{e=[x > 1 y == 2]}"},
    {"", "topology=fat-tree:k=8", "{topology=fat-tree:k=8}"},
    {"q: {m: [2, 3, 4]}", "q.m=[0,1]", "{q={m=[0 1]}}"},
    {"a: 1\nb: 2\nc: 3", "b=", "{a=1 c=3}"},
};

TEST_ROWS(a_file_and_a_set_give_the_tree_they_describe, G_N_ELEMENTS(trees))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Document) document = read_text(trees[_i].yaml, &error);
    ck_assert_msg(document, "%s", error->message);
    if (trees[_i].assignment)
        document_set(document, trees[_i].assignment, &error);
    assert_no_error(error);
    g_autoptr(GString) tree = g_string_new(NULL);
    append_node(tree, document->root);
    ck_assert_str_eq(tree->str, trees[_i].tree);
}

static const struct {
    const char *yaml, *assignment, *message;
} refusals[] = {
    {"a: 1\nb: 2\nA: 3", NULL, "s.yaml:3: 'A' is given twice, first on line 1"},
    {"a: 1\n---\nb: 2", NULL, "s.yaml:2: a second document"},
    {"a:\n\tb: 1", NULL, "indent with spaces, not tabs"},
    {"a: 1\nb: {hosts: h[0-7]}", NULL, "quote a value"},
    {"a: 1\nb: caf\xE9\n", NULL, "s.yaml:2: "},
    {"# pasted\na:\u00a01\nb: 2", NULL, "s.yaml:2: a no-break space"},
    {"```yaml\na: 1\n```", NULL, "Markdown"},
    {"a: &a [*a]", NULL, "s.yaml:1: '*a' names no earlier anchor"},
    {"a: !include b", NULL, "unknown tag '!include'"},
    {"a: \"1\\0 2\"", NULL, "NUL"},
    {"[a]: 1", NULL, "a key must be a word"},
    {"<<: 1", NULL, "'<<' takes a map"},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", NULL, "nested more than 32 deep"},
    {"a: 1", "a", "--set a: expected KEY=VALUE"},
    {"a: 1", "a.b=2", "--set a.b=2: 'a' is a single value"},
    {"a: 1", "b=", "none there to remove"},
    {"a: 1", "a=[1", "--set a=[1: bad YAML"},
    {"t: [{name: bulk}]", "t.bluk.s=1", "did you mean 'bulk'?"},
    {"t: [{name: bulk}]", "t.2.s=1", "the list has 1"},
};

TEST_ROWS(what_cannot_be_read_is_refused_at_its_place, G_N_ELEMENTS(refusals))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Document) document = read_text(refusals[_i].yaml, &error);
    ck_assert(refusals[_i].assignment ? !document_set(document, refusals[_i].assignment, &error)
                                      : !document);
    assert_contains(error->message, refusals[_i].message);
}

TEST(aliases_cannot_expand_past_the_limit)
{
    g_autoptr(GString) yaml = g_string_new("k0: &k0 x\n");
    for (int i = 1; i < 25; i++)
        g_string_append_printf(yaml, "k%d: &k%d [*k%d, *k%d, *k%d]\n", i, i, i - 1, i - 1, i - 1);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_text(yaml->str, &error));
    assert_contains(error->message, "more than 1000000 values");
}

TEST(a_file_past_the_size_limit_is_refused)
{
    g_autofree char *yaml = g_strnfill((8 << 20) + 1, '\n');
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_text(yaml, &error));
    assert_contains(error->message, "limit of 8 MiB");
}
