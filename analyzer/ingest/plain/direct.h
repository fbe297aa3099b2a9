/* Plain requests on HDF5 files: of whole files, as by `cp`, and at the offsets of datasets. */
#ifndef DAYU_INGEST_PLAIN_DIRECT_H
#define DAYU_INGEST_PLAIN_DIRECT_H

#include "ingest/plain/plain.h"

/* Charges the requests of `openings`, which are of `file`, by File.extents. `located` is the set of
 * the datasets that have no values outside them. */
void direct_charge_parts(Workflow *workflow, const File *file, const GPtrArray *openings,
                         GHashTable *located);

#endif
