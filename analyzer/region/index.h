/* Tells which of many regions, all of one rank, may meet another. */
#ifndef DAYU_REGION_INDEX_H
#define DAYU_REGION_INDEX_H

#include "region/region.h"

typedef struct RegionIndex RegionIndex;

/* Takes over `regions`, of which none is empty. Each is known by its place there, and starts
 * switched off. */
RegionIndex *region_index_new(GPtrArray *regions);
void region_index_free(RegionIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegionIndex, region_index_free)

void region_index_switch(RegionIndex *index, guint place, bool on);

/* Fills `found` with places, as guint, of regions that are switched on: all that meet `region`, and
 * some that do not. */
void region_index_find(RegionIndex *index, const Region *region, GArray *found);

#endif
