/* What differs between two runs of a workflow, which may have used different folders. */
#ifndef DAYU_REPORT_CHANGE_H
#define DAYU_REPORT_CHANGE_H

#include "pipeline/analysis.h"
#include "report/counterparts.h"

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

/* Of the I/O that an action is about. */
typedef struct {
    double seconds;
    int64_t bytes_written;
} Cost;

typedef enum {
    OUTCOME_RESOLVED,
    OUTCOME_INTRODUCED,
    OUTCOME_REMAINS,     /* both runs list it */
    OUTCOME_COST_STAYED, /* only the earlier does, yet the later pays about as much */
    OUTCOME_SURFACED,    /* only the later does, yet the earlier paid about as much */
    OUTCOME_UNPROVEN,    /* its cost went, but so did a part of the trace */
    OUTCOMES
} ActionOutcome;

typedef struct {
    const Action *actions[SIDES]; /* NULL: that run does not list it */
    Cost costs[SIDES];
    ActionOutcome outcome;
} ActionChange;

typedef struct {
    const Analysis *analyses[SIDES];
    Inventory *inventories[SIDES];
    GPtrArray *lapsed; /* Action: see actions_of_lapsed_copies() */
    GArray *actions;   /* ActionChange, by outcome */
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

/* For change_new(). */
GArray *change_follow_actions(const Change *change);

void change_write_text(const Change *change, bool in_full, FILE *output);
void change_write_json(const Change *change, FILE *output);

#endif
