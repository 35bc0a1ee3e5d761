#include "tests/support/test.h"
#include "tools/examples/bundle.h"
#include "tools/scenario/scenario.h"

static char *paths_of(const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Bundle) bundle = bundle_find(name, &error);
    assert_no_error(error);
    GString *paths = g_string_new(NULL);
    for (unsigned i = 0; i < bundle->files->len; i++)
        g_string_append_printf(paths, "%s ", ((EmbeddedFile *)bundle->files->pdata[i])->path);
    return g_string_free(paths, FALSE);
}

TEST(a_lesson_comes_with_its_own_page_picture_and_topology_by_any_of_its_names)
{
    static const char *const names[] = {"16-congestion-control", "16_Congestion_Control.yaml", "16",
                                        "scenarios/lessons/16-congestion-control.yaml"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *paths = paths_of(names[i]);
        ck_assert_str_eq(paths, "scenarios/lessons/16-congestion-control.yaml "
                                "docs/lessons/16-congestion-control.md topologies/hot-spot.dot "
                                "docs/lessons/pictures/congestion-control.svg ");
    }
    g_autofree char *first = paths_of("1");
    assert_contains(first, "01-lanes.yaml");
}

static void write_bundle(const Bundle *bundle, const char *folder)
{
    for (unsigned i = 0; i < bundle->files->len; i++) {
        const EmbeddedFile *file = bundle->files->pdata[i];
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0777);
        ck_assert(g_file_set_contents_full(path, (const char *)file->text, -1, 0, 0666, NULL));
    }
}

TEST(each_listed_scenario_has_a_title_and_loads_from_its_own_files_alone)
{
    for (const EmbeddedFile *file = example_files; file->name; file++) {
        g_autofree char *name = example_name(file);
        if (!name || !(g_str_has_prefix(file->path, EXAMPLES_FOLDER) ||
                       g_str_has_prefix(file->path, LESSONS_FOLDER)))
            continue;
        g_autofree char *title = example_title(file);
        ck_assert_msg(*title, "%s does not open with a comment", file->path);
        g_autoptr(Bundle) bundle = bundle_find(name, NULL);
        ck_assert_msg(g_str_has_suffix(bundle->command, file->path), "two are named %s", name);
        g_autofree char *folder = scratch_path(name);
        write_bundle(bundle, folder);
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GError) error = NULL;
        g_autoptr(Scenario) scenario = scenario_load(path, NULL, warnings, &error);
        assert_no_error(error);
        ck_assert_ptr_nonnull(scenario);
    }
}

TEST(an_exercise_begins_in_the_shell_so_that_its_answer_stays_hidden)
{
    g_autoptr(Bundle) bundle = bundle_find("t1", NULL);
    ck_assert_str_eq(bundle->page, "docs/lessons/t1-slow-job.md");
    ck_assert_str_eq(bundle->command, "ibfab shell --no-hints scenarios/lessons/t1-slow-job.yaml");
}

TEST(the_regression_suite_comes_with_its_topologies_baselines_and_script)
{
    g_autofree char *paths = paths_of("regression");
    assert_contains(paths, "topologies/fat-trees/half-filled.dot");
    assert_contains(paths, "scenarios/regression/baselines/half-filled.json");
    assert_contains(paths, "scripts/route-suite");
}
