/* Replays a dataset's operations in order of time. */
#ifndef DAYU_FLOW_REPLAY_H
#define DAYU_FLOW_REPLAY_H

#include "model/workflow.h"

/* Sets Access.read and Access.written. */
void replay_find_regions(Dataset *dataset);

/* Then gives the dataset its versions; history.h explains them, and `cycles`. */
void replay_dataset(const Workflow *workflow, Dataset *dataset, const guint *cycles);

#endif
