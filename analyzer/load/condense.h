/* Keeps a large trace's scattered calls within bounded memory. A long series of them becomes a few
 * totals, each with the selection of one of its calls, and a footprint: an operation without calls
 * that selects what all of them touched. Only their order is lost. A footprint of too many pieces
 * is widened to its bounds, and the series is then inexact. */
#ifndef DAYU_LOAD_CONDENSE_H
#define DAYU_LOAD_CONDENSE_H

#include "model/access.h"

/* How many pieces the footprints of one trace file may have. */
typedef struct {
    double per_run; /* 0: nothing is condensed */
    double spare;   /* more, for all that are still being gathered */
} Allowance;

/* For a file of `bytes` in a trace of `total`, which is condensed if that is more than `detail`. */
Allowance allowance_of(int64_t bytes, int64_t total, int64_t detail);

/* With a site and an action, these tell a series. */
typedef struct {
    void *object, *maker;
} SeriesOwner;

/* The operation's selection lasts only for the call. */
typedef void CondensedVisitor(SeriesOwner owner, const Operation *operation, void *context);

/* For one process's runs. One thread makes, feeds and frees it. */
typedef struct Condenser Condenser;
Condenser *condenser_new(Allowance allowance, CondensedVisitor *visit, void *context);

/* `slab` is the selection of the run's first call. Returns false if the caller is to keep the run:
 * it is among the first of its series, or is regular and so small already. */
bool condenser_take(Condenser *condenser, SeriesOwner owner, const Operation *run,
                    const struct trace_slab *slab);

/* Ends every series, and visits what it has become. Freeing does so too. */
void condenser_flush(Condenser *condenser);
void condenser_free(Condenser *condenser);

#endif
