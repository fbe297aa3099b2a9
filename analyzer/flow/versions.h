/* Works out who read whose values. */
#ifndef DAYU_FLOW_VERSIONS_H
#define DAYU_FLOW_VERSIONS_H

#include "model/workflow.h"

/* Fills in the accesses' regions and all of model/version.h. The workflow's lists must be in their
 * final order, and each access's operations sorted by their start. */
void flow_find_versions(Workflow *workflow);

#endif
