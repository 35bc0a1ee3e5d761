/* Forwarding tables as text: that of ibroute and dump_fts, and OpenSM's opensm-lfts.dump. Damage is
 * kept for the verdict to find, with a warning; only text that holds no table is refused. Warnings
 * are appended as owned strings, and they and errors name the file. */
#pragma once

#include <stdio.h>

#include "models/routing/routing.h"

/* A dump has no limit of size, so one without an end is known by its lack of new entries. */
enum { TABLE_LONGEST_LINE = 1 << 16, TABLE_SPARE_MIB = 64, TABLE_BYTES_PER_ENTRY = 1024 };

typedef struct {
    uint64_t guid;
    int line;          /* of its heading */
    GByteArray *ports; /* by LID, as far as the last entry; NO_ROUTE in the gaps */
} SwitchTable;

/* Tables in the file's own LIDs, which need not be a topology's. */
typedef struct TableFile {
    char *name;
    GPtrArray *tables; /* of SwitchTable, in the file's order */
    GHashTable *by_guid;
    uint64_t owners[MAX_UNICAST_LID + 1]; /* by LID: its port's GUID, or 0 if the file is silent */
} TableFile;

void table_file_free(TableFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableFile, table_file_free)

TableFile *table_file_load(const char *path, GPtrArray *warnings, GError **error);
TableFile *table_file_read(FILE *stream, const char *name, GPtrArray *warnings, GError **error);

/* The tables in the LIDs that `topology` has. Switches are matched by GUID, and so are the ports
 * whose GUIDs the file states; other ports are matched by LID. A switch that the file omits gets an
 * empty table. Fails only if the file and the topology have no switch in common. */
Routes *table_file_routes(const TableFile *file, const Topology *topology, GPtrArray *warnings,
                          GError **error);
/* The highest LMC that the file shows a port to have. */
uint8_t table_file_lmc(const TableFile *file);

/* As dump_fts prints them, and OpenSM's `file` engine loads them. */
void table_file_write(const Routes *routes, const Topology *topology, FILE *stream);
