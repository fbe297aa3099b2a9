/* Finds the steps that feed each other. */
#ifndef DAYU_FLOW_CYCLES_H
#define DAYU_FLOW_CYCLES_H

#include "model/workflow.h"

/* By step index: a number that it shares with the steps that it both feeds and depends on, through
 * the versions of `datasets`, or 0 if there are none. The caller frees it. */
guint *cycles_find(const Workflow *workflow, const GPtrArray *datasets);

#endif
