/* Holds the schema to the loader, with Python's jsonschema as the validator. */
#include <glob.h>

#include "tests/support/test.h"
#include "tools/keys/schema.h"
#include "tools/scenario/keys.h"
#include "tools/scenario/scenario.h"

#define VALIDATOR "/usr/lib/python3/dist-packages/jsonschema"

/* A line for each document of the files. */
static GStrv validate(char *const *paths)
{
    g_autofree char *schema_path = scratch_path("schema.json");
    json_auto_t *schema = scenario_schema();
    ck_assert_int_eq(json_dump_file(schema, schema_path, 0), 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/usr/bin/python3", "tests/tools/keys/validate.py",
                            schema_path, NULL);
    g_strv_builder_addv(builder, (const char **)paths);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Process) validator = run_program((const char *const *)command);
    ck_assert_msg(validator.status == 0, "%s", validator.err);
    return g_strsplit(g_strchomp(validator.out), "\n", -1);
}

static GStrv validate_texts(char *const *texts)
{
    g_autofree char *stream = g_strjoinv("\n---\n", (char **)texts);
    g_autofree char *path = scratch_file("documents.yaml", stream);
    GStrv verdicts = validate((char *[]){path, NULL});
    ck_assert_uint_eq(g_strv_length(verdicts), g_strv_length((char **)texts));
    return verdicts;
}

static bool ibfab_loads(const char *text)
{
    g_autofree char *path = scratch_file("case.yaml", text);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_load(path, NULL, warnings, &error);
    return scenario != NULL;
}

TEST_WITH(every_scenario_of_the_project_is_valid, VALIDATOR)
{
    glob_t found;
    ck_assert_int_eq(glob("scenarios/*/*.yaml", 0, NULL, &found), 0);
    g_auto(GStrv) verdicts = validate(found.gl_pathv);
    ck_assert_uint_eq(g_strv_length(verdicts), found.gl_pathc);
    for (size_t i = 0; i < found.gl_pathc; i++)
        ck_assert_msg(g_str_equal(verdicts[i], "ok"), "%s: %s", found.gl_pathv[i], verdicts[i]);
    globfree(&found);
}

#define PAIR "topology: pair\n"

TEST_WITH(the_schema_and_the_loader_agree, VALIDATOR)
{
    static const struct {
        bool is_valid;
        char *text;
    } cases[] = {
        {true, "TOPOLOGY: pair\nLinks: {Speed: hdr, Flow-Control: Yes, WIDTH: 4X, fec: AUTO}"},
        {true, PAIR "links: {fec: off, dead_lane: 3, vls: '0x4', mtu: 2 KiB, ber: 1e-9}"},
        {true, PAIR "links: {length: 0, plugged: 1, raw_ber: 0.001%}"},
        {true, PAIR "links:\nadaptive-routing:\ntraffic:\nevents: []"},
        {true, PAIR "traffic: {from: h0, to: h1}\nexpect: totals.dropped == 0"},
        {true, PAIR "overrides: {Ports: 'h0:1', width: 1x, sl2vl: [0, 1]}"},
        {true, PAIR "host_overrides: [{hosts: h0, profile: connectx-5}]\nstorage: {hosts: h1}"},
        {true, PAIR "traffic: [&a {from: h0, to: h1}, {<<: *a, op: CMP_SWAP}]"},
        {true, PAIR "traffic: {Collective: ALLREDUCE, size: [1KiB, 2KiB], count: 2}"},
        {true, PAIR "traffic: {ipoib: ping, from: h0, to: h1, mtu: 1500}"},
        {false, "seed: 1"},
        {false, "[pair]"},
        {false, PAIR "trafic: []"},
        {false, PAIR "speed: EDR"},
        {false, PAIR "links: {sped: EDR}"},
        {false, PAIR "links: {SPEED: XDR}"},
        {false, PAIR "links: {speed: }"},
        {false, PAIR "links: {vls: 16}"},
        {false, PAIR "links: {vls: 1.5}"},
        {false, PAIR "links: {length: 3}"},
        {false, PAIR "links: {buffer: 64k}"},
        {false, PAIR "links: {ber: 0.6}"},
        {false, PAIR "links: {plugged: maybe}"},
        {false, PAIR "links: [{speed: EDR}]"},
        {false, PAIR "until: 5 parsecs"},
        {false, PAIR "overrides: [{width: 1x}]"},
        {false, PAIR "events: {unplug: h0}"},
        {false, PAIR "traffic: [{from: h0, to: h1, op: writ}]"},
        {false, PAIR "traffic: [{from: h0, to: h1, rate: 50G}]"},
        {false, PAIR "traffic: [{from: h0, to: h1, size: [1KiB, 2KiB]}]"},
        {false, PAIR "traffic: [{from: h0, to: h1, algorithm: ring}]"},
        {false, PAIR "traffic: [{collective: allreduce, algoritm: ring}]"},
        {false, PAIR "traffic: [{collective: allreduce, nfs: read}]"},
    };
    char *texts[G_N_ELEMENTS(cases) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        texts[i] = cases[i].text;
    g_auto(GStrv) verdicts = validate_texts(texts);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_msg(ibfab_loads(texts[i]) == cases[i].is_valid, "the loader: %s", texts[i]);
        ck_assert_msg(g_str_equal(verdicts[i], "ok") == cases[i].is_valid, "%s: %s", texts[i],
                      verdicts[i]);
    }
}

/* Adds a scenario for each key that takes `value`, whatever its range. */
static void add_readable(GHashTable *texts, const char *value)
{
    static const struct {
        const char *section, *key;
        ParamType type;
    } keys[] = {
        {"links", "vls", PARAM_COUNT},      {"links", "mtu", PARAM_SIZE},
        {"links", "phy_delay", PARAM_TIME}, {"links", "length", PARAM_LENGTH},
        {"links", "ber", PARAM_RATIO},      {"links", "plugged", PARAM_FLAG},
        {"hosts", "bus", PARAM_RATE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        int64_t field;
        if (param_set(&(Param){.name = "key", .type = keys[i].type}, &field, value, NULL))
            g_hash_table_add(
                texts, g_strdup_printf(PAIR "%s: {%s: '%s'}", keys[i].section, keys[i].key, value));
    }
}

/* Each word in the parser's source is tried as a unit, so that a new one cannot be missed. */
TEST_WITH(every_spelling_of_a_quantity_is_valid, VALIDATOR)
{
    static const char *const values[] = {
        "0",   "0.0",  "-0",      "0e3",     "+1",      " 1 ",       "1.",    ".5",  "1_000",
        "1E3", "1e-3", "0X1f",    "1.5 MS",  "2 Gi",    "2kB",       "1GBps", "5 %", "1TiB/s",
        "On",  "NO",   "3MBytes", "1Gbit/s", "0x10KiB", "1_0.0_1us", NULL};
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *const *value = values; *value; value++)
        add_readable(texts, *value);
    g_autofree char *source = NULL;
    ck_assert(g_file_get_contents("sim/units.c", &source, NULL, NULL));
    g_auto(GStrv) words = g_strsplit_set(source, "\" ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *value = g_strconcat("2", *word, NULL);
        if (**word && !strchr(*word, '\n'))
            add_readable(texts, value);
    }
    ck_assert(g_hash_table_contains(texts, PAIR "links: {length: '2feet'}"));
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(texts, NULL);
    g_auto(GStrv) verdicts = validate_texts(list);
    for (size_t i = 0; list[i]; i++)
        ck_assert_msg(g_str_equal(verdicts[i], "ok"), "%s: %s", list[i], verdicts[i]);
}

TEST(a_key_has_its_description_default_and_choices)
{
    g_auto(Process) keys = IBFAB("keys", "--schema");
    json_auto_t *schema = json_loads(keys.out, 0, NULL);
    const char *description, *fallback, *narrowest, *engine;
    int most;
    ck_assert_int_eq(json_unpack(schema, "{s:{s:{s:s, s:s, s:[{}, {s:[s]}]}, s:{s:i}, s:{s:[s]}}}",
                                 "definitions", "links.width", "description", &description,
                                 "default", &fallback, "anyOf", "enum", &narrowest, "links.vls",
                                 "maximum", &most, "sm.routing", "examples", &engine),
                     0);
    assert_contains(description, "Number of lanes.");
    ck_assert_str_eq(fallback, "4x");
    ck_assert_str_eq(narrowest, "1x");
    ck_assert_int_eq(most, 15);
    ck_assert_str_eq(engine, "minhop");
}
