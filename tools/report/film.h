/* The first packets and credits of a run, one by one, for the page to play. */
#pragma once

#include <jansson.h>

#include "models/fabric/fabric.h"

typedef struct Film Film;

/* Taps every cabled port. No shard may be running during these three. */
Film *film_start(const Fabric *fabric);
/* Stops the film if it is full. What it holds does not depend on when this is called. */
void film_check(Film *film, SimTime now);
void film_stop(Film *film);
void film_free(Film *film);

/* Of a film that has stopped; the page's `Film` type describes it. */
json_t *film_json(const Film *film);
