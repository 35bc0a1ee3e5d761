#include "models/workload/replay.h"

#include "models/workload/replay_ranks.h"
#include "sim/error.h"
#include "sim/text_file.h"

enum { MOST_LISTED_ROWS = 250000 };

#define FIELD(member) offsetof(ReplayConfig, member)

static const char *const decimal_names[] = {"auto", "point", "comma", NULL};

static const Param params[] = {
    {"replay", PARAM_TEXT, FIELD(file), .help = "The CSV file, from the scenario's folder."},
    {"in_order", PARAM_FLAG, FIELD(in_order), "false",
     .help = "Each row also waits for its host's row before it, as in a program's trace."},
    {"per_row", PARAM_FLAG, FIELD(per_row), "false",
     .help = "List when each row began and ended in the results."},
    {"decimal", PARAM_CHOICE, FIELD(decimal), "auto", .choices = decimal_names,
     .help = "The file's decimal mark, for numbers such as 1,500 that leave it in doubt."},
};

static const ParamGroup replay_params = {params, G_N_ELEMENTS(params)};

/* Loading */

static void join(ReplayConfig *config, uint32_t a, uint32_t b)
{
    if (g_hash_table_contains(config->links, pair_key(a, b)))
        return;
    g_hash_table_insert(config->links, pair_key(a, b), GUINT_TO_POINTER(config->pairs->len));
    g_array_append_val(config->pairs, ((Pair){a, b}));
}

static void find_pairs(ReplayConfig *config)
{
    const ReplayTrace *trace = config->trace;
    config->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    config->links = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < trace->rows->len; i++)
        if (trace_row(trace, i)->type == ROW_SEND)
            join(config, trace_row(trace, i)->rank, trace_row(trace, i)->peer);
    for (uint32_t i = 0; i < trace->waits->len; i++) {
        const TraceRow *awaited = trace_row(trace, trace_wait(trace, i)->awaited);
        if (needs_notice(awaited, trace_wait(trace, i)->rank))
            join(config, row_witness(awaited), trace_wait(trace, i)->rank);
    }
}

static bool check(Traffic *traffic, const Surroundings *surroundings, const char **key,
                  GError **error)
{
    ReplayConfig *config = traffic->config;
    if (!kind_refuse_repeats(traffic, surroundings->names, "each rank needs a port of its own", key,
                             error))
        return false;
    g_autofree char *text = text_file_read(traffic->file, MOST_TRACE_MIB, error);
    if (!text)
        return locate_error(error, traffic->file, 0);
    *key = NULL;
    TraceSetting setting = {surroundings->names, traffic->members, config->decimal,
                            surroundings->warnings};
    config->trace = replay_trace_read(traffic->file, text, &setting, error);
    g_clear_pointer(&text, g_free);
    if (!config->trace || !replay_trace_link(config->trace, config->in_order, error))
        return false;
    find_pairs(config);
    traffic->link_count = config->pairs->len;
    *key = "per_row";
    return !config->per_row || config->trace->rows->len <= MOST_LISTED_ROWS ||
           fail(error, "'per_row' lists at most %d rows, and the file has %u", MOST_LISTED_ROWS,
                config->trace->rows->len);
}

static void clear_config(void *data)
{
    ReplayConfig *config = data;
    replay_trace_free(config->trace);
    g_clear_pointer(&config->pairs, g_array_unref);
    g_clear_pointer(&config->links, g_hash_table_unref);
}

static char *rank_name(const TraceRank *rank)
{
    return rank->number == TOPO_NONE ? g_strdup_printf("the rank at port %u", rank->port.port)
                                     : g_strdup_printf("rank %u", rank->number);
}

static void plan(Program *program)
{
    const ReplayConfig *config = config_of(program);
    const ReplayTrace *trace = config->trace;
    for (uint32_t i = 0; i < trace->ranks->len; i++)
        program_add_task(program, trace_rank(trace, i)->port, rank_name(trace_rank(trace, i)))
            ->state = g_new0(RankState, 1);
    for (uint32_t i = 0; i < config->pairs->len; i++) {
        Pair pair = g_array_index(config->pairs, Pair, i);
        program_add_link(program, LINK_RC, program_task(program, pair.a),
                         program_task(program, pair.b));
    }
    program->state = g_new(Progress, trace->rows->len);
    for (uint32_t i = 0; i < trace->rows->len; i++)
        *progress_of(program, i) =
            (Progress){SIM_NEVER, SIM_NEVER, 1, trace_row(trace, i)->type == ROW_RECEIVE};
    for (uint32_t i = 0; i < trace->waits->len; i++)
        progress_of(program, trace_wait(trace, i)->waiter)->obstacles +=
            !trace_wait(trace, i)->is_match;
}

static void release(Program *program)
{
    for (uint32_t i = 0; i < program->tasks->len; i++)
        g_free(program_task(program, i)->state);
    g_free(program->state);
}

/* Reporting */

static void mirror_progress(Mirror *mirror, const Program *program)
{
    const ReplayTrace *trace = config_of(program)->trace;
    for (uint32_t i = 0; i < program->tasks->len; i++)
        if (mirror_turn_to(mirror, program_task(program, i)->shard))
            MIRROR(mirror, ((RankState *)program_task(program, i)->state)->notices);
    for (uint32_t i = 0; i < trace->rows->len; i++) {
        Progress *progress = progress_of(program, i);
        if (mirror_turn_to(mirror, program_task(program, row_witness(trace_row(trace, i)))->shard))
            MIRROR(mirror, progress->end);
        if (!mirror_turn_to(mirror, program_task(program, trace_row(trace, i)->rank)->shard))
            continue;
        MIRROR(mirror, progress->begin);
        MIRROR(mirror, progress->obstacles);
        MIRROR(mirror, progress->lacks_message);
    }
}

/* Where a message is never sent, other waits are likely to be its consequence. */
static char *describe_wait(const Task *task)
{
    const ReplayTrace *trace = trace_of(task);
    const TraceRank *rank = trace_rank(trace, task->index);
    for (uint32_t i = rank->first; i < rank->first + rank->count; i++) {
        const TraceRow *row = trace_row(trace, trace->schedule[i]);
        const Progress *progress = progress_of(task->program, trace->schedule[i]);
        if (trace->unsent ? row->is_unsent : progress->lacks_message && progress->obstacles == 0)
            return g_strdup_printf("a message from %s on %s (%s:%d), which %s",
                                   program_task(task->program, row->peer)->name,
                                   trace_rank(trace, row->peer)->host, trace->path, row->line,
                                   row->is_unsent ? "no row sends" : "is held up in its turn");
    }
    return NULL;
}

static json_t *moment_json(const Program *program, SimTime time)
{
    return time == SIM_NEVER ? json_null() : nanoseconds_json(time - program->start);
}

static json_t *rows_json(const Program *program)
{
    const ReplayTrace *trace = config_of(program)->trace;
    json_t *rows = json_array();
    for (uint32_t i = 0; i < trace->rows->len; i++) {
        const TraceRow *row = trace_row(trace, i);
        json_array_append_new(
            rows, json_pack("{si ss? ss ss so so}", "line", row->line, "id", row->id, "type",
                            row_type_names[row->type], "host", trace_rank(trace, row->rank)->host,
                            "begin_ns", moment_json(program, progress_of(program, i)->begin),
                            "end_ns", moment_json(program, progress_of(program, i)->end)));
    }
    return rows;
}

static json_t *report(const Program *program)
{
    const ReplayConfig *config = config_of(program);
    json_int_t rows = config->trace->rows->len, ended = 0, notices = 0;
    SimTime last = program->start;
    for (uint32_t i = 0; i < rows; i++) {
        SimTime end = progress_of(program, i)->end;
        ended += end != SIM_NEVER;
        last = end == SIM_NEVER ? last : MAX(last, end);
    }
    for (uint32_t i = 0; i < program->tasks->len; i++)
        notices += (json_int_t)((RankState *)program_task(program, i)->state)->notices;
    return json_pack("{si sI sI sI so so*}", "ranks", (int)program->tasks->len, "rows", rows,
                     "rows_done", ended, "notices", notices, "makespan_ns",
                     moment_json(program, last), "per_row",
                     config->per_row ? rows_json(program) : NULL);
}

const WorkloadKind replay_kind = {
    .key = "replay",
    .help = "Your own traffic, [replayed from CSV](workloads.md#replay-from-csv).",
    .params = &replay_params,
    .config_size = sizeof(ReplayConfig),
    .shared_keys = (const char *const[]){"hosts", NULL},
    .file_key = "replay",
    .check = check,
    .clear_config = clear_config,
    .plan = plan,
    .release = release,
    .begin = replay_begin,
    .on_message = replay_on_message,
    .describe_wait = describe_wait,
    .mirror = mirror_progress,
    .report = report,
    .columns =
        (const Column[]){
            {"Ranks", "ranks", SHOWN_AS_COUNT},
            {"Rows", "rows", SHOWN_AS_COUNT},
            {"Done", "rows_done", SHOWN_AS_COUNT},
            {"Notices", "notices", SHOWN_AS_COUNT},
            {"Makespan", "makespan_ns", SHOWN_AS_TIME},
            {0},
        },
};
