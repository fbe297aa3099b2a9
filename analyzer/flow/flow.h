/* From trace files to a workflow with its order, versions and dependencies. */
#ifndef DAYU_FLOW_FLOW_H
#define DAYU_FLOW_FLOW_H

#include "model/workflow.h"

typedef struct {
    const char *run; /* a run's label or number, or "last"; NULL: all */
    Time skew;
} FlowOptions;

/* Fails if there is nothing to read. Files that cannot be read are listed in the workflow. */
Workflow *flow_build(char *const *traces, int count, const FlowOptions *options, GError **error);

#endif
