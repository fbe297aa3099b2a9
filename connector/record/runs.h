/* Runs: rows that grow in place while calls stay regular. A run's keeper starts it zeroed, ends it
 * by zeroing `row`, never looks into that, and never shares it between threads without a lock. */
#ifndef DAYU_RECORD_RUNS_H
#define DAYU_RECORD_RUNS_H

#include "record/record.h"
#include "trace/fingerprint.h"
#include "trace/selection.h"

struct dayu_run {
    void *row;
    unsigned epoch, turn; /* outside these, the row's place may hold another */
};

struct dayu_operations {
    struct dayu_run run;
    struct trace_slab last;
    struct variety variety;
};

/* Records a request, or a run of them; task and thread are filled in. */
DAYU_EXPORT void dayu_record_request(struct dayu_run *run, const struct trace_request *row);

/* Records one call on a slab that is not empty; a resize's is the whole new extent. Fills in the
 * selection, task, thread and calls. `variety` goes with the call's fingerprint, if it has one. */
DAYU_EXPORT void dayu_record_operation(struct dayu_operations *operations,
                                       struct trace_operation *call, const struct trace_slab *slab,
                                       const struct variety *variety);

#endif
