/* Runs a bash script as the COMMAND of `ibfab serve`, in the test's own folder. */
#pragma once

#include <jansson.h>

#include "tests/support/test.h"

typedef struct {
    Process process;
    json_t *results; /* NULL if none were written */
} Session;

void session_clear(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* `arguments` are those of `ibfab serve`, as typed. The script stops at the first command that
 * fails, and has these functions:
 *
 *   await COMMAND...      repeats it until it succeeds
 *   console LINE          types at the console
 *   start_opensm ARGS...  in the background, with osm.log as its log, and waits for SUBNET UP
 *   counter NAME ARGS...  one value from perfquery
 *   state_is STATE PATH PORT  whether a port at that directed route has that logical state */
Session serve(const char *arguments, const char *script);
/* The same, and the status must be 0. */
Session serve_well(const char *arguments, const char *script);

/* The number or the text at a path such as "serve.mads". */
double result_number(const Session *session, const char *path);
const char *result_text(const Session *session, const char *path);
void write_scenario(const char *text); /* as s.yaml */
