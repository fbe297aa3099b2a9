/* A file of datasets that is moved as a whole, as by `cp`. */
#ifndef DAYU_INGEST_PLAIN_WHOLE_H
#define DAYU_INGEST_PLAIN_WHOLE_H

#include "ingest/plain/plain.h"

void whole_read_every_dataset(Workflow *workflow, const Opening *opening);

/* The file's first openings made it, with all the datasets that have no creator yet. */
void whole_write_every_dataset(Workflow *workflow, File *file, guint opening_count);

#endif
