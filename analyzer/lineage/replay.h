/* Replays a dataset's operations in order of time. */
#ifndef DAYU_LINEAGE_REPLAY_H
#define DAYU_LINEAGE_REPLAY_H

#include "model/workflow.h"

/* Returns its versions; history.h explains them, and `cycles`. */
GPtrArray *replay_dataset(const Workflow *workflow, Dataset *dataset, const guint *cycles);

#endif
