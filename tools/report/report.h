/* The HTML report: one file that holds the page's sources and its data, and needs nothing else.
 * page/data.js describes the data. */
#pragma once

#include <jansson.h>

#include "models/topology/names.h"

typedef struct Recording Recording;

/* `source` is the file or generator that the user named. The results must hold `ports`. */
void report_write_run(const char *source, const Recording *recording, json_t *results,
                      FILE *stream);
/* `verdicts` is an array, with the results of each set of tables. */
void report_write_route(const char *source, const Topology *topology, const Names *names,
                        json_t *verdicts, FILE *stream);
