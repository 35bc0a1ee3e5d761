#include "models/mgmt/sweep_report.h"

SweepReport sweep_report_copy(const SweepReport *report)
{
    if (report->refusals)
        g_ptr_array_ref(report->refusals);
    if (report->error)
        g_ref_string_acquire(report->error);
    return *report;
}

void sweep_report_clear(SweepReport *report)
{
    g_clear_pointer(&report->refusals, g_ptr_array_unref);
    g_clear_pointer(&report->error, g_ref_string_release);
}
