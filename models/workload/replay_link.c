/* Works out which rows of a trace wait for which, and refuses a cycle. */
#include <stdlib.h>
#include <string.h>

#include "models/workload/replay_trace.h"
#include "sim/error.h"

enum { MOST_ROWS_SHOWN = 12, MOST_IDS_TO_SUGGEST_FROM = 10000 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static void add_wait(ReplayTrace *trace, uint32_t waiter, uint32_t awaited, bool is_match)
{
    TraceWait wait = {awaited, trace_row(trace, waiter)->rank, waiter, is_match};
    g_array_append_val(trace->waits, wait);
}

static bool index_ids(const ReplayTrace *trace, GHashTable *ids, GError **error)
{
    for (uint32_t i = 0; i < trace->rows->len; i++) {
        TraceRow *row = trace_row(trace, i);
        const TraceRow *other = row->id ? g_hash_table_lookup(ids, row->id) : NULL;
        if (other)
            return fail_at(error, trace->path, row->line, "the id '%s' is taken by line %d",
                           row->id, other->line);
        if (row->id)
            g_hash_table_insert(ids, (char *)row->id, row);
    }
    return true;
}

static bool fail_unknown_id(const ReplayTrace *trace, const char *id, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t i = 0; i < MIN(trace->rows->len, MOST_IDS_TO_SUGGEST_FROM); i++)
        if (trace_row(trace, i)->id)
            g_ptr_array_add(known, (char *)trace_row(trace, i)->id);
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = suggest(id, (const char *const *)known->pdata);
    return fail(error, "no row has the id '%s'%s", id, hint);
}

/* An id may hold spaces, so each delimiter counts only where the text is no id as it stands. Data
 * frames write 7.0 for 7 in a column that has gaps. */
static bool add_named_waits(ReplayTrace *trace, GHashTable *ids, uint32_t waiter, char *text,
                            GError **error)
{
    const TraceRow *awaited = g_hash_table_lookup(ids, g_strstrip(text));
    const char *delimiters = strpbrk(text, ",;|\n") ? ",;|\n" : " \t";
    if (!awaited && strpbrk(text, delimiters)) {
        for (char *part; (part = strsep(&text, delimiters));)
            if (!add_named_waits(trace, ids, waiter, part, error))
                return false;
        return true;
    }
    if (!awaited && g_str_has_suffix(text, ".0")) {
        g_autofree char *whole = g_strndup(text, strlen(text) - 2);
        awaited = g_hash_table_lookup(ids, whole);
    }
    if (!awaited)
        return !*text || fail_unknown_id(trace, text, error);
    add_wait(trace, waiter, awaited - trace_row(trace, 0), false);
    return trace->waits->len <= MOST_TRACE_WAITS ||
           fail(error, "more than the limit of %d dependencies", MOST_TRACE_WAITS);
}

static bool add_stated_waits(ReplayTrace *trace, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    if (!index_ids(trace, ids, error))
        return false;
    for (uint32_t i = 0; i < trace->rows->len; i++) {
        g_autofree char *after = g_strdup(trace_row(trace, i)->after);
        if (after && !add_named_waits(trace, ids, i, after, error))
            return locate_error(error, trace->path, trace_row(trace, i)->line);
    }
    return true;
}

static void add_waits_in_order(ReplayTrace *trace)
{
    g_autofree uint32_t *after_last = g_new0(uint32_t, trace->ranks->len);
    for (uint32_t i = 0; i < trace->rows->len; i++) {
        uint32_t rank = trace_row(trace, i)->rank;
        if (after_last[rank])
            add_wait(trace, i, after_last[rank] - 1, false);
        after_last[rank] = i + 1;
    }
}

static uint32_t *sorted_rows(const ReplayTrace *trace, GCompareDataFunc compare)
{
    uint32_t *rows = g_new(uint32_t, trace->rows->len);
    for (uint32_t i = 0; i < trace->rows->len; i++)
        rows[i] = i;
    /* It is stable, so ties keep the file's order. */
    g_qsort_with_data(rows, (int)trace->rows->len, sizeof *rows, compare, (void *)trace);
    return rows;
}

static uint64_t direction_of(const TraceRow *row)
{
    return row->type == ROW_RECEIVE ? (uint64_t)row->peer << 32 | row->rank
                                    : (uint64_t)row->rank << 32 | row->peer;
}

static int compare_envelopes(const TraceRow *a, const TraceRow *b)
{
    int order = COMPARE(direction_of(a), direction_of(b));
    return order ? order : COMPARE(a->tag, b->tag);
}

static int by_type_and_envelope(const void *left, const void *right, void *trace)
{
    const TraceRow *a = trace_row(trace, *(const uint32_t *)left);
    const TraceRow *b = trace_row(trace, *(const uint32_t *)right);
    return a->type != b->type ? COMPARE(a->type, b->type) : compare_envelopes(a, b);
}

/* The nth receive with a source, destination and tag takes the nth such send. */
static void match_receives(ReplayTrace *trace)
{
    uint32_t counts[ROW_COMPUTE + 1] = {0};
    for (uint32_t i = 0; i < trace->rows->len; i++)
        counts[trace_row(trace, i)->type]++;
    if (counts[ROW_RECEIVE] == 0)
        return;
    g_autofree uint32_t *rows = sorted_rows(trace, by_type_and_envelope);
    const uint32_t *send = rows, *receives = rows + counts[ROW_SEND];
    for (uint32_t i = 0; i < counts[ROW_RECEIVE]; i++) {
        TraceRow *receive = trace_row(trace, receives[i]);
        while (send < receives && compare_envelopes(trace_row(trace, *send), receive) < 0)
            send++;
        receive->is_unsent =
            send == receives || compare_envelopes(trace_row(trace, *send), receive) != 0;
        trace->unsent += receive->is_unsent;
        if (!receive->is_unsent)
            add_wait(trace, receives[i], *send++, true);
    }
}

static int compare_waits(const void *left, const void *right)
{
    const TraceWait *a = left, *b = right;
    return a->awaited != b->awaited ? COMPARE(a->awaited, b->awaited)
           : a->rank != b->rank     ? COMPARE(a->rank, b->rank)
                                    : COMPARE(a->waiter, b->waiter);
}

static void index_waits(ReplayTrace *trace)
{
    g_array_sort(trace->waits, compare_waits);
    trace->first_wait = g_new0(uint32_t, trace->rows->len + 1);
    for (uint32_t i = 0; i < trace->waits->len; i++)
        trace->first_wait[trace_wait(trace, i)->awaited + 1]++;
    for (uint32_t i = 0; i < trace->rows->len; i++)
        trace->first_wait[i + 1] += trace->first_wait[i];
}

static int by_rank_and_start(const void *left, const void *right, void *trace)
{
    const TraceRow *a = trace_row(trace, *(const uint32_t *)left);
    const TraceRow *b = trace_row(trace, *(const uint32_t *)right);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->start, b->start);
}

static void make_schedule(ReplayTrace *trace)
{
    trace->schedule = sorted_rows(trace, by_rank_and_start);
    for (uint32_t i = trace->rows->len; i-- > 0;) {
        TraceRank *rank = trace_rank(trace, trace_row(trace, trace->schedule[i])->rank);
        rank->first = i;
        rank->count++;
    }
}

static void append_row(GString *text, const char *before, const TraceRow *row)
{
    if (row->id)
        g_string_append_printf(text, "%s'%s' (line %d)", before, row->id, row->line);
    else
        g_string_append_printf(text, "%sline %d", before, row->line);
}

/* In `path`, each row waits for the one before it, and `first` waits for the last. */
static bool fail_cycle(const ReplayTrace *trace, const GArray *path, uint32_t first, GError **error)
{
    const TraceRow *row = trace_row(trace, first);
    g_autoptr(GString) text = g_string_new(NULL);
    append_row(text, "", row);
    unsigned length = 0;
    for (uint32_t at; (at = g_array_index(path, uint32_t, path->len - ++length)) != first;)
        if (length < MOST_ROWS_SHOWN)
            append_row(text, length == 1 ? " waits for " : ", which waits for ",
                       trace_row(trace, at));
    if (length > MOST_ROWS_SHOWN)
        g_string_append_printf(text, ", and so on through %u more, the last of",
                               length - MOST_ROWS_SHOWN);
    if (length == 1)
        g_string_append(text, " waits for itself");
    else
        append_row(text, length > MOST_ROWS_SHOWN ? " which waits for " : ", which waits for ",
                   row);
    return fail_at(error, trace->path, row->line, "a cycle of dependencies: %s", text->str);
}

/* Depth first, on a stack of its own, since a chain can be as long as the file. */
static bool check_for_cycles(const ReplayTrace *trace, GError **error)
{
    enum { UNSEEN, ON_PATH, CLEARED };
    g_autofree uint8_t *states = g_new0(uint8_t, trace->rows->len);
    g_autofree uint32_t *next = g_memdup2(trace->first_wait, trace->rows->len * sizeof *next);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t root = 0; root < trace->rows->len; root++) {
        g_array_append_val(path, root);
        while (path->len > 0) {
            uint32_t row = g_array_index(path, uint32_t, path->len - 1);
            states[row] = next[row] < trace->first_wait[row + 1] ? ON_PATH : CLEARED;
            if (states[row] == CLEARED) {
                g_array_set_size(path, path->len - 1);
                continue;
            }
            const TraceWait *wait = trace_wait(trace, next[row]++);
            if (!wait->is_match && states[wait->waiter] == ON_PATH)
                return fail_cycle(trace, path, wait->waiter, error);
            if (!wait->is_match && states[wait->waiter] == UNSEEN)
                g_array_append_vals(path, &wait->waiter, 1);
        }
    }
    return true;
}

bool replay_trace_link(ReplayTrace *trace, bool in_order, GError **error)
{
    if (!add_stated_waits(trace, error))
        return false;
    if (in_order)
        add_waits_in_order(trace);
    match_receives(trace);
    index_waits(trace);
    make_schedule(trace);
    return check_for_cycles(trace, error);
}
