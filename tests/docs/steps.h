/* Reads a page of the manual as the steps that a reader would take. docs/extending.md gives the
 * rules to those who write one. */
#pragma once

#include <glib.h>

typedef enum {
    STEP_COMMAND, /* a line of an `sh` block, or a whole command between backticks */
    STEP_MENTION, /* between backticks, `ibfab` with no operand or with a PLACEHOLDER */
    STEP_QUOTE,   /* a line of a `text` block */
    STEP_SESSION, /* `console` blocks, from one "$ " to the next */
    STEP_FILE,    /* a block that opens with "# NAME" */
    STEP_SCENARIO,
    STEP_GRAPH,
    STEP_UNKNOWN,
} StepKind;

typedef struct {
    StepKind kind;
    int line;
    GString *text;
} Step;

/* The README and all Markdown under docs/, or only the lessons or only the rest. Never freed. */
typedef enum { PAGES_ALL, PAGES_LESSONS, PAGES_MANUAL, PAGE_SETS } PageSet;
const GPtrArray *page_paths(PageSet set);

GArray *page_steps(const char *text);
/* The page with each fenced line emptied. */
char *page_prose(const char *text);
/* What `pattern` captures first in `text`, or NULL. */
char *first_capture(const char *pattern, const char *text);
