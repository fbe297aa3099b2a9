/* Sets of a dataset's elements. A region is immutable and counted by reference, and NULL is the
 * empty one. It stays with the thread that made it. One too intricate to keep is widened, and is
 * then no longer exact. Every function that returns a region returns a new reference. */
#ifndef DAYU_REGION_REGION_H
#define DAYU_REGION_REGION_H

#include "base/base.h"
#include "trace/selection.h"

typedef struct Region Region;

typedef struct {
    int rank;
    int64_t start[TRACE_MAX_RANK], length[TRACE_MAX_RANK];
} Box;

Region *region_ref(Region *region);
void region_unref(Region *region);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Region, region_unref)

Region *region_of_box(const Box *box);

Region *region_of_slab(const struct trace_slab *slab);

/* The same elements, but standing for any part of them. */
Region *region_widened(Region *region);

/* Its bounding box, standing for any part of that. */
Region *region_around(const Region *region);

/* Unites many pieces in n log n. Finishing frees the builder. */
typedef struct RegionBuilder RegionBuilder;
RegionBuilder *region_builder_new(void);
void region_builder_add(RegionBuilder *builder, Region *region);
void region_builder_add_slab(RegionBuilder *builder, const struct trace_slab *slab);
void region_builder_widen(RegionBuilder *builder); /* the result will not be exact */

/* If it holds more than so many pieces, and uniting them does not halve that, it keeps only their
 * bounding box. */
void region_builder_limit(RegionBuilder *builder, int64_t pieces);

Region *region_builder_finish(RegionBuilder *builder);

/* A result that is not exact holds at least the true one. */
Region *region_union(Region *a, Region *b);
Region *region_intersection(Region *a, Region *b);
Region *region_difference(Region *a, Region *b);
bool region_intersects(const Region *a, const Region *b);

/* False, too, if that cannot be told. */
bool regions_are_disjoint(const GPtrArray *regions);

/* A quick test: equal sets that were built in different ways may fail it. */
bool regions_are_identical(const Region *a, const Region *b);

int64_t region_elements(const Region *region); /* at most INT64_MAX */
bool region_is_exact(const Region *region);

/* Gives the bounding box, and returns whether the region fills it. */
bool region_bounds(const Region *region, Box *box);

/* Visits disjoint boxes that make up the region, in row-major order, until `visit` returns false.
 */
void region_foreach_box(const Region *region, bool (*visit)(const Box *box, void *context),
                        void *context);

/* The same with strides kept, so there are far fewer, and in no useful order. Returns whether it
 * got through them all. */
bool region_foreach_slab(const Region *region,
                         bool (*visit)(const struct trace_slab *slab, void *context),
                         void *context);

/* For people: "[0:100, 0:2048]", or "412 pieces within [0:100, 0:2048]". The caller frees it. */
char *region_describe(const Region *region);

#endif
