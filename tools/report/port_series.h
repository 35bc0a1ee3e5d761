/* What each port did, bin by bin. */
#pragma once

#include "tools/report/recorder.h"
#include "tools/report/series.h"

/* An array of the page's `PortRecord`, by port. */
json_t *port_series_json(const Recording *recording, Series *series);
