/* Starts ibfab in the test's folder, among earlier files, and looks at what it leaves there. */
#pragma once

#include <gio/gio.h>

#include "tests/support/test.h"

#define EARLIER "earlier\n"

/* `script` is for sh, in which $0 is ibfab, and should exec it. `descriptor`, which this takes,
 * is its number 3. Standard output and standard error are pipes. */
GSubprocess *scene_start(const char *script, int descriptor);
/* Waits for the end. The status of a process that a signal has ended is minus its number. */
Process scene_finish(GSubprocess *process);

/* Writes EARLIER into each file. `names` are set apart by spaces. */
void put_earlier_files(const char *names);
/* They still hold it, and no draft of one is left. */
void assert_earlier_files(const char *names, const char *context);
void assert_no_drafts(const char *context);
