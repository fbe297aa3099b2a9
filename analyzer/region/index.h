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

/* Visits the places of regions that are switched on: all that meet `region`, and some that do not.
 * The visitor may switch its own off, and stops the search by returning false. */
typedef bool RegionIndexVisitor(guint place, void *context);
void region_index_visit(RegionIndex *index, const Region *region, RegionIndexVisitor *visit,
                        void *context);

#endif
