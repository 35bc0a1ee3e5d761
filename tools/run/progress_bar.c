#include "tools/run/progress_bar.h"

#include "sim/units.h"

enum { BAR_COLUMNS = 24 };

void progress_bar_update(StatusLine *line, const Simulation *simulation)
{
    if (!status_line_is_due(line))
        return;
    Progress progress = simulation_progress(simulation);
    g_autofree char *simulated = format_time(progress.now);
    if (!progress.subnet_up) {
        status_line_draw(line, "Bringing the subnet up: %s simulated", simulated);
        return;
    }
    g_autofree char *filled = g_strnfill(progress.fraction * BAR_COLUMNS, '#');
    gint64 spent_us = g_get_monotonic_time() - line->started_us;
    status_line_draw(line, "[%-*s] %3d%%  %s simulated  %.1f M packet-hops/s", BAR_COLUMNS, filled,
                     (int)(progress.fraction * 100), simulated,
                     (double)progress.packet_hops / (double)spent_us);
}
