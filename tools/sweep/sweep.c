#include "tools/sweep/sweep.h"

#include <libdeflate.h>
#include <unistd.h>

#include "sim/error.h"
#include "tools/command.h"
#include "tools/output/json.h"
#include "tools/sweep/batch.h"
#include "tools/sweep/figures.h"

static unsigned run_count(const Sweep *sweep)
{
    return sweep->plan.options->grid->points * sweep->plan.options->grid->runs_per_point;
}

static unsigned point_of(const Sweep *sweep, unsigned run)
{
    return run / sweep->plan.options->grid->runs_per_point;
}

/* Runs are dealt out in turn, so that each shard gets its share of the slow points. */
static bool is_own(const Sweep *sweep, unsigned run)
{
    return run % sweep->plan.options->shards == sweep->plan.options->shard - 1;
}

int64_t sweep_seed(const Sweep *sweep, unsigned run)
{
    const GArray *seeds = sweep->plan.options->grid->seeds;
    return seeds->len ? g_array_index(seeds, int64_t, run % seeds->len)
                      : count_at(sweep->checks[point_of(sweep, run)], "seed");
}

/* NULL if the point's check crashed. */
static const char *digest_of(const Sweep *sweep, unsigned run)
{
    return text_at(sweep->checks[point_of(sweep, run)], "digest");
}

static char *key_of(const Sweep *sweep, unsigned run)
{
    return g_strdup_printf("%s-%" G_GINT64_FORMAT, digest_of(sweep, run), sweep_seed(sweep, run));
}

static void show_progress(Sweep *sweep, const char *what)
{
    sweep->done++;
    if (!sweep->plan.options->quiet && isatty(STDERR_FILENO))
        status_line_count(&sweep->progress, what, sweep->done, sweep->due);
}

static bool run_batch(Sweep *sweep, Batch batch, const GArray *tasks, GError **error)
{
    batch.jobs = sweep->plan.options->jobs;
    batch.context = sweep;
    sweep->done = 0;
    sweep->due = tasks->len;
    sweep->progress = status_line_start();
    bool ran = batch_run(&batch, tasks, error);
    status_line_erase(&sweep->progress);
    return ran || locate_error(error, SWEEP_COMMAND, 0);
}

static json_t *check_point(void *sweep, unsigned point)
{
    return point_check(&((Sweep *)sweep)->plan, point);
}

static bool collect_check(void *context, unsigned point, json_t *answer, const char *crash)
{
    Sweep *sweep = context;
    sweep->checks[point] = answer ? answer : json_pack("{ss}", "crash", crash);
    show_progress(sweep, "Checked point");
    return !text_at(answer, "error");
}

static bool refuse_point(const Sweep *sweep, unsigned point, const char *cause, GError **error)
{
    g_auto(GStrv) assignments = grid_assignments(sweep->plan.options->grid, point);
    g_autofree char *where = g_strjoinv(" ", assignments);
    if (!*where || g_str_has_prefix(cause, SWEEP_COMMAND) ||
        (!assignments[1] && g_str_has_prefix(cause, "--vary")))
        return fail(error, "%s", cause);
    return fail(error, "%s (at %s)", cause, where);
}

static bool check_points(Sweep *sweep, GError **error)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned run = 0; run < run_count(sweep); run++) {
        unsigned point = point_of(sweep, run);
        if (is_own(sweep, run) &&
            (!points->len || g_array_index(points, unsigned, points->len - 1) != point))
            g_array_append_val(points, point);
    }
    if (!run_batch(sweep, (Batch){.work = check_point, .collect = collect_check}, points, error))
        return false;
    for (unsigned point = 0; point < sweep->plan.options->grid->points; point++)
        if (text_at(sweep->checks[point], "error"))
            return refuse_point(sweep, point, text_at(sweep->checks[point], "error"), error);
    return true;
}

/* Another build may give other results. */
static bool checksum_program(uint32_t *sum, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new("/proc/self/exe", FALSE, error);
    if (file)
        *sum =
            libdeflate_crc32(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return file;
}

Sweep *sweep_new(const SweepOptions *options, GError **error)
{
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    sweep->plan.options = options;
    sweep->checks = g_new0(json_t *, options->grid->points);
    sweep->runs = g_new0(json_t *, run_count(sweep));
    sweep->plan.figures = figures_parse((const char *const *)options->results, error);
    if (!sweep->plan.figures || !check_rereadable(options->scenario, error) ||
        !checksum_program(&sweep->plan.program, error) || !check_points(sweep, error))
        return NULL;
    return g_steal_pointer(&sweep);
}

static bool reuse_runs(Sweep *sweep, GError **error)
{
    const SweepOptions *options = sweep->plan.options;
    json_auto_t *found = json_object();
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (unsigned run = 0; run < run_count(sweep); run++) {
        g_ptr_array_add(keys,
                        is_own(sweep, run) && digest_of(sweep, run) ? key_of(sweep, run) : NULL);
        if (keys->pdata[run])
            json_object_set_new(found, keys->pdata[run], json_null());
    }
    if (!journal_read(options->journal, found, error))
        return false;
    for (unsigned run = 0; run < run_count(sweep); run++) {
        json_t *kept = keys->pdata[run] ? json_object_get(found, keys->pdata[run]) : NULL;
        if (run_status(kept) < (options->merge ? RUN_MISSING : RUN_CRASHED)) {
            sweep->runs[run] = json_incref(kept);
            sweep->reused++;
        }
    }
    return true;
}

static json_t *do_run(void *context, unsigned run)
{
    const Sweep *sweep = context;
    return point_run(&sweep->plan, point_of(sweep, run), sweep_seed(sweep, run),
                     digest_of(sweep, run));
}

static bool collect_run(void *context, unsigned run, json_t *answer, const char *crash)
{
    Sweep *sweep = context;
    g_autofree char *key = key_of(sweep, run);
    sweep->runs[run] = answer ? answer : run_without_values(RUN_CRASHED, crash);
    show_progress(sweep, "Finished run");
    return !sweep->journal ||
           (!sweep->error && journal_append(sweep->journal, key, sweep->runs[run], &sweep->error));
}

/* A point whose check crashed has had its turn. */
static GArray *runs_due(Sweep *sweep)
{
    GArray *due = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned run = 0; run < run_count(sweep); run++) {
        if (!is_own(sweep, run) || sweep->runs[run])
            continue;
        const char *crash = text_at(sweep->checks[point_of(sweep, run)], "crash");
        if (crash)
            sweep->runs[run] = run_without_values(RUN_CRASHED, crash);
        else
            g_array_append_val(due, run);
    }
    return due;
}

static bool refuse_merge(const Sweep *sweep, const GArray *missing, GError **error)
{
    return fail_at(
        error, sweep->plan.options->journal, 0,
        "%u of %u runs are missing, first run %u: a shard has not finished, or had other "
        "options, files or another build of ibfab. Without --merge, they run here",
        missing->len, run_count(sweep), g_array_index(missing, unsigned, 0) + 1);
}

bool sweep_run(Sweep *sweep, GError **error)
{
    const SweepOptions *options = sweep->plan.options;
    if (options->journal && !options->merge &&
        !(sweep->journal = journal_open(options->journal, options->shard, options->shards, error)))
        return false;
    if (options->journal && !reuse_runs(sweep, error))
        return false;
    g_autoptr(GArray) due = runs_due(sweep);
    if (options->merge && due->len)
        return refuse_merge(sweep, due, error);
    if (sweep->reused && due->len && !options->quiet)
        fprintf(stderr, "Resuming: %u done, %u to go\n", sweep->reused, due->len);
    Batch batch = {.timeout = options->timeout, .work = do_run, .collect = collect_run};
    if (!run_batch(sweep, batch, due, error))
        return false;
    if (!sweep->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&sweep->error));
    return false;
}

void sweep_free(Sweep *sweep)
{
    for (unsigned point = 0; point < sweep->plan.options->grid->points; point++)
        json_decref(sweep->checks[point]);
    for (unsigned run = 0; run < run_count(sweep); run++)
        json_decref(sweep->runs[run]);
    g_clear_pointer(&sweep->plan.figures, g_ptr_array_unref);
    g_clear_pointer(&sweep->journal, journal_free);
    g_clear_error(&sweep->error);
    g_free(sweep->checks);
    g_free(sweep->runs);
    g_free(sweep);
}
