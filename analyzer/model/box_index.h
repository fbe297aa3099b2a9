/* Tells which of many boxes, all of one rank, meet another. Only those switched on are found. */
#ifndef DAYU_MODEL_BOX_INDEX_H
#define DAYU_MODEL_BOX_INDEX_H

#include "model/region.h"

typedef struct BoxIndex BoxIndex;

/* Of the bounding boxes of one or more regions, none empty. Each starts switched off, and is known
 * by its place in `regions`. */
BoxIndex *box_index_new(const GPtrArray *regions);
void box_index_free(BoxIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BoxIndex, box_index_free)

void box_index_switch(BoxIndex *index, guint place, bool on);

/* Fills `found` with the places, as guint, of the boxes that meet the region's. */
void box_index_find(const BoxIndex *index, const Region *region, GArray *found);

#endif
