/* The totals and caveats that every form of the report gives. */
#ifndef DAYU_REPORT_SUMMARY_H
#define DAYU_REPORT_SUMMARY_H

#include "pipeline/analysis.h"

typedef struct {
    guint files, datasets, warnings, notes;
    int64_t bytes_read, bytes_written; /* what a virtual dataset moved counts at its sources only */
    Time io_time;
} Summary;

Summary summary_of(const Analysis *analysis);

/* What the trace cannot show, as sentences. Free with g_ptr_array_unref(). */
GPtrArray *summary_unseen(const Workflow *workflow, bool with_blind_spots);

/* The files whose datasets were told from offsets. */
guint summary_count_mapped(const Workflow *workflow);

#endif
