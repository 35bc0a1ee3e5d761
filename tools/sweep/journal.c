#include "tools/sweep/journal.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "sim/error.h"
#include "tools/output/json.h"
#include "tools/sweep/point.h"

#define FILE_PREFIX "shard-"
#define FILE_SUFFIX ".jsonl"

struct Journal {
    char *folder, *path;
    FILE *stream;
};

static void take_line(const char *line, size_t length, json_t *wanted)
{
    json_auto_t *entry = json_loadb(line, length, 0, NULL);
    const char *key = text_at(entry, "key");
    json_t *run = json_object_get(entry, "run");
    const json_t *known = key ? json_object_get(wanted, key) : NULL;
    if (known && run_status(run) != RUN_MISSING && run_status(known) >= RUN_CRASHED)
        json_object_set(wanted, key, run);
}

static bool read_file(const char *path, json_t *wanted, GError **error)
{
    FILE *stream = fopen(path, "r");
    if (!stream)
        return fail_at(error, path, 0, "cannot read: %s", g_strerror(errno));
    g_autofree char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0;)
        take_line(line, length, wanted);
    fclose(stream);
    return true;
}

bool journal_read(const char *folder, json_t *wanted, GError **error)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    if (!files)
        return fail_at(error, folder, 0, "cannot read the journal: %s", g_strerror(errno));
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, FILE_PREFIX) && g_str_has_suffix(name, FILE_SUFFIX) &&
            !read_file(path, wanted, error))
            return false;
    }
    return true;
}

static bool fail_to_write(const char *path, GError **error)
{
    return fail_at(error, path, 0, "cannot write the journal: %s", g_strerror(errno));
}

Journal *journal_open(const char *folder, int64_t shard, int64_t shards, GError **error)
{
    g_autoptr(Journal) journal = g_new0(Journal, 1);
    journal->folder = g_strdup(folder);
    journal->path =
        g_strdup_printf("%s/" FILE_PREFIX "%" G_GINT64_FORMAT "-of-%" G_GINT64_FORMAT FILE_SUFFIX,
                        folder, shard, shards);
    if (g_mkdir_with_parents(folder, 0777) != 0 || !(journal->stream = fopen(journal->path, "a"))) {
        fail_to_write(folder, error);
        return NULL;
    }
    /* Ends a line that was cut short, which would otherwise spoil the next. */
    if (ftell(journal->stream) > 0)
        fputc('\n', journal->stream);
    return g_steal_pointer(&journal);
}

bool journal_append(Journal *journal, const char *key, json_t *run, GError **error)
{
    json_auto_t *entry = json_pack("{ss sO}", "key", key, "run", run);
    json_dumpf(entry, journal->stream, JSON_COMPACT);
    fputc('\n', journal->stream);
    return (fflush(journal->stream) == 0 && !ferror(journal->stream)) ||
           fail_to_write(journal->path, error);
}

void journal_remove(const Journal *journal)
{
    g_unlink(journal->path);
    g_rmdir(journal->folder);
}

void journal_free(Journal *journal)
{
    if (journal->stream)
        fclose(journal->stream);
    g_free(journal->folder);
    g_free(journal->path);
    g_free(journal);
}
