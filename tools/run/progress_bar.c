#include "tools/run/progress_bar.h"

#include "sim/units.h"

enum { BAR_COLUMNS = 24, REDRAW_US = 200 * 1000 };

#define ERASE_LINE "\r\033[K"

void progress_bar_update(ProgressBar *bar, const Simulation *simulation)
{
    gint64 now_us = g_get_monotonic_time();
    if (now_us - MAX(bar->started_us, bar->drawn_us) < REDRAW_US)
        return;
    bar->drawn_us = now_us;
    Progress progress = simulation_progress(simulation);
    g_autofree char *simulated = format_time(progress.now);
    if (!progress.subnet_up) {
        fprintf(stderr, ERASE_LINE "Bringing the subnet up: %s simulated", simulated);
        return;
    }
    g_autofree char *filled = g_strnfill(progress.fraction * BAR_COLUMNS, '#');
    fprintf(stderr, ERASE_LINE "[%-*s] %3d%%  %s simulated  %.1f M packet-hops/s", BAR_COLUMNS,
            filled, (int)(progress.fraction * 100), simulated,
            (double)progress.packet_hops / (double)(now_us - bar->started_us));
}

void progress_bar_erase(const ProgressBar *bar)
{
    if (bar->drawn_us)
        fputs(ERASE_LINE, stderr);
}
