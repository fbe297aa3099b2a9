/* What differs between two runs of a workflow, which may have used different folders. */
#ifndef DAYU_REPORT_CHANGE_H
#define DAYU_REPORT_CHANGE_H

#include "pipeline/analysis.h"

#include <stdio.h>

typedef enum { BEFORE, AFTER, SIDES } Side;

typedef struct {
    guint steps; /* 0: that run has no such stage */
    Time duration, io_time;
    Tally calls[2]; /* by action */
} Totals;

typedef struct {
    const char *name; /* NULL for the whole run */
    Totals totals[SIDES];
} StageChange;

typedef struct {
    const Analysis *analyses[SIDES];
    StageChange whole;
    GArray *stages;                   /* StageChange: matched by name, the earlier run's first */
    GPtrArray *resolved, *introduced; /* Finding: of the earlier run, and of the later */
    GPtrArray *regressions;           /* strings that it owns: the limits that were passed */
} Change;

static inline int64_t totals_calls(const Totals *totals)
{
    return totals->calls[TRACE_READ].count + totals->calls[TRACE_WRITE].count;
}

/* The analyses must outlive it. */
Change *change_new(const Analysis *before, const Analysis *after);
void change_free(Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

void change_write_text(const Change *change, FILE *output);
void change_write_json(const Change *change, FILE *output);

#endif
