/* Splits steps into phases, so that their dependencies form no cycle. */
#ifndef DAYU_FLOW_PHASES_H
#define DAYU_FLOW_PHASES_H

#include "model/workflow.h"

/* Makes the phases, and gives one to each version of `datasets` and to each use. */
void phases_split(Workflow *workflow, const GPtrArray *datasets, const guint *cycles);

/* From workflow->versions: makes the dependencies, and sets the phases' levels. */
void phases_connect(Workflow *workflow);

#endif
