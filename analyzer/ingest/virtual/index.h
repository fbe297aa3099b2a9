/* Tells which mappings of a virtual dataset a region falls on. */
#ifndef DAYU_INGEST_VIRTUAL_INDEX_H
#define DAYU_INGEST_VIRTUAL_INDEX_H

#include "model/workflow.h"
#include "region/owner_map.h"

typedef struct VirtualIndex VirtualIndex;

VirtualIndex *virtual_index_new(const Dataset *view);
void virtual_index_free(VirtualIndex *index);

/* Shares whose owner is a Mapping, in their order, or NULL where none is known. Each element takes
 * the last mapping that `step` saw by `time`, or else the last that anyone saw. Times must not go
 * back. */
GArray *virtual_index_find(VirtualIndex *index, const Step *step, Time time, Region *region);

#endif
