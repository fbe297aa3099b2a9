/* Finds where in HDF5 files the datasets lie, as far as plain requests need it. */
#ifndef DAYU_INGEST_PLAIN_LAYOUT_H
#define DAYU_INGEST_PLAIN_LAYOUT_H

#include "ingest/plain/plain.h"

/* Fills in File.extents for `files`, and adds the datasets that only plain requests touched. A file
 * that no traced HDF5 opened may turn out to have datasets. Returns the set of the datasets that
 * surely have no values elsewhere. */
GHashTable *layout_find(Workflow *workflow, const GPtrArray *files);

#endif
