/* Gives each element of a dataset an owner. Assigning and finding take amortised polylogarithmic
 * time in the size of the map, beside the size of what goes in and comes out. */
#ifndef DAYU_REGION_OWNER_MAP_H
#define DAYU_REGION_OWNER_MAP_H

#include "region/region.h"

typedef struct OwnerMap OwnerMap;

typedef struct {
    void *owner; /* NULL: never assigned */
    Region *region;
} Share;

OwnerMap *owner_map_new(void);
void owner_map_free(OwnerMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwnerMap, owner_map_free)

/* `owner`, which is not NULL, takes every element of the region, even of a widened one. */
void owner_map_assign(OwnerMap *map, Region *region, void *owner);

/* Divides a region into Shares, in an order that does not depend on addresses. An owner may have
 * several. They are disjoint if they are exact. Free with g_array_unref(). */
GArray *owner_map_find(OwnerMap *map, Region *region);

#endif
