/* Fuzz targets: for each kind of input, a function that gives any bytes to its parsers, and takes
 * what they accept a step further. libfuzzer.c explores them, and replay_test.c gives them their
 * seeds and all that has ever been found.
 *
 * A target runs in an empty folder. It aborts if a sanitizer, an assertion or GLib objects, or if
 * what it printed could drive a terminal. An input has parts, which lines of `%%` set apart. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PART_SEPARATOR "\n%%\n"

typedef struct {
    const char *name;
    void (*run)(const GPtrArray *parts); /* of GString */
    const char *examples; /* a glob of the project's files that serve as seeds; may be NULL */
    void (*make_seeds)(GPtrArray *seeds); /* adds GBytes; may be NULL */
    /* What sets apart the commands of an input, if it is a series of them. Many are then varied at
     * once, as the fabric costs far more than a command. */
    const char *separator;
} FuzzTarget;

extern const FuzzTarget fuzz_topologies, fuzz_tables, fuzz_opensm, fuzz_scenarios, fuzz_csv,
    fuzz_mads, fuzz_shell;

enum { FUZZ_TARGETS = 7 };
extern const FuzzTarget *const fuzz_targets[FUZZ_TARGETS];

/* From the project's root. Every file in `folder` is removed. */
void fuzz_run(const FuzzTarget *target, const char *folder, GBytes *input);
/* The files among its seeds: the examples, tests/fuzz/seeds/NAME/ and tests/fuzz/found/NAME/. */
GStrv fuzz_seed_files(const FuzzTarget *target);
GBytes *fuzz_read_file(const char *path);

/* For targets */

/* Empty if the input has fewer. */
const GString *part_at(const GPtrArray *parts, unsigned index);
void save_part(const GPtrArray *parts, unsigned index, const char *name);
void save_text(const char *text, const char *name);
/* False if a word of it could be a path that leads out of the folder. */
bool stays_in_folder(const GString *text);
/* Takes a call's error, which must be set if and only if the call failed. Returns `succeeded`. */
bool settle(bool succeeded, GError **error);
