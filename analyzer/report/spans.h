/* When each step read and wrote, in a bounded number of pieces. */
#ifndef DAYU_REPORT_SPANS_H
#define DAYU_REPORT_SPANS_H

#include "model/workflow.h"

typedef struct {
    Step *step;
    Dataset *dataset; /* NULL: several */
    enum trace_action action;
    Time began, ended; /* within the step's */
    int64_t calls, bytes;
    double seconds; /* inside the calls */
} Span;

/* Span, by step and then by start. Operations that lie close are joined until there are at most
 * `limit` spans, or one for each step and action. Free with g_array_unref(). */
GArray *spans_collect(const Workflow *workflow, guint limit);

#endif
