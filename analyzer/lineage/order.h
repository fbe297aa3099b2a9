/* Puts the processes of all hosts on one clock, and tells where that order can be trusted. */
#ifndef DAYU_LINEAGE_ORDER_H
#define DAYU_LINEAGE_ORDER_H

#include "model/workflow.h"

/* Moments that lie further apart than this are surely in order. */
static inline Time order_slack(const Workflow *workflow)
{
    return workflow->clocks > 1 ? workflow->skew : 0;
}

/* Whether what `first` did to `file` at `earlier` surely preceded what `second` did at `later`:
 * they share a clock, lie more than workflow->skew apart, or the file's stamps prove it. */
bool order_is_certain(const Workflow *workflow, const File *file, const Process *first,
                      Time earlier, const Process *second, Time later);

#endif
