/* libFuzzer's entry points. $FUZZ_TARGET names the target. If $FUZZ_SEEDS names a folder, the
 * target's seeds are put there first. */
#include <stdlib.h>
#include <unistd.h>

#include "sim/random.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
/* Weak, as the ordinary tests link this file too. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { MOST_VARIATIONS = 8, MOST_GROWTH = 24 };

static const FuzzTarget *target;
static char *scratch;

static void put_seeds(const char *folder)
{
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_auto(GStrv) files = fuzz_seed_files(target);
    for (char **file = files; *file; file++)
        g_ptr_array_add(seeds, fuzz_read_file(*file));
    if (target->make_seeds)
        target->make_seeds(seeds);
    for (unsigned i = 0; i < seeds->len; i++) {
        g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, seeds->pdata[i]);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        size_t size;
        const char *bytes = g_bytes_get_data(seeds->pdata[i], &size);
        g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    }
}

static void remove_scratch(void)
{
    rmdir(scratch);
}

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    for (size_t i = 0; i < FUZZ_TARGETS; i++)
        if (g_strcmp0(g_getenv("FUZZ_TARGET"), fuzz_targets[i]->name) == 0)
            target = fuzz_targets[i];
    if (!target) {
        g_printerr("FUZZ_TARGET must name one of:");
        for (size_t i = 0; i < FUZZ_TARGETS; i++)
            g_printerr(" %s", fuzz_targets[i]->name);
        g_printerr("\n");
        exit(EXIT_FAILURE);
    }
    if (g_getenv("FUZZ_SEEDS"))
        put_seeds(g_getenv("FUZZ_SEEDS"));
    scratch = g_dir_make_tmp("ibfab-fuzz-XXXXXX", NULL);
    atexit(remove_scratch);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);
    fuzz_run(target, scratch, input);
    return 0;
}

/* Puts a variation of the first command after `from` in front of it. Returns the new size. */
static size_t add_variation(uint8_t *data, size_t size, size_t room, size_t from)
{
    size_t gap = strlen(target->separator);
    uint8_t *end = data + size, *start = memmem(data + from, size - from, target->separator, gap);
    if (!start)
        return size;
    start += gap;
    const uint8_t *next = memmem(start, end - start, target->separator, gap);
    size_t length = (next ? next : end) - start;
    if (size + length + MOST_GROWTH + gap > room)
        return size;
    g_autofree uint8_t *copy = memcpy(g_malloc(length + MOST_GROWTH), start, length);
    length = LLVMFuzzerMutate(copy, length, length + MOST_GROWTH);
    memmove(start + length + gap, start, end - start);
    memcpy(mempcpy(start, copy, length), target->separator, gap);
    return size + length + gap;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    Random random = random_stream(seed, 0);
    size_t grown = size;
    for (int i = 0; target->separator && size && seed % 2 && i < MOST_VARIATIONS; i++)
        grown = add_variation(data, grown, room, random_below(&random, grown));
    return grown > size ? grown : LLVMFuzzerMutate(data, size, room);
}
