/* What accesses add up to. Every form of the report takes these sums from here. */
#ifndef DAYU_REPORT_MOVED_H
#define DAYU_REPORT_MOVED_H

#include "model/workflow.h"

#include <jansson.h>

typedef struct {
    Tally calls[2]; /* by action */
    Traffic traffic;
    Time busy; /* in those calls, and in opening and closing the datasets */
} Moved;

void moved_add(Moved *moved, const Access *access);

/* What went through a virtual dataset counts at its sources. */
void moved_add_step(Moved *moved, const Step *step);

/* The dataset's entries in the JSON report's `accesses`: those of the tasks that moved its data. */
void moved_add_dataset(Moved *moved, const Dataset *dataset);

/* Sets "reads", "writes", "bytes_read" and "bytes_written". Returns the object. */
json_t *with_moved_json(json_t *object, const Moved *moved);

#endif
