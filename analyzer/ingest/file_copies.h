/* The HDF5 files that the kernel copied whole. A copy starts with the datasets and the names that
 * its source had at that moment, so they must be known before datasets are. */
#ifndef DAYU_INGEST_FILE_COPIES_H
#define DAYU_INGEST_FILE_COPIES_H

#include "model/workflow.h"

typedef struct {
    const Opening *source;
    Opening *target;
    int64_t bytes;
    Time began;
} FileCopy;

/* FileCopy, by time. */
GArray *file_copies_find(const Workflow *workflow);

/* Makes the entity in `file` that stands for `original`, as yet without a description. */
Dataset *file_copy_add_dataset(Workflow *workflow, File *file, const Dataset *original, Time time);

#endif
