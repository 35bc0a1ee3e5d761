/* What each entry of the traffic delivered, bin by bin, and the paths that its flows took. */
#pragma once

#include "tools/report/recorder.h"
#include "tools/report/series.h"

/* An array of the page's `JobRecord`, in the scenario's order. */
json_t *flow_series_json(const Recording *recording, Series *series);
