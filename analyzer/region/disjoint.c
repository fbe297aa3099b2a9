/* Regions are disjoint if their union has as many elements as they have in all. */
#include "region/tree.h"

/* Heavy regions are united a slice at a time, of about so many spans, which bounds the memory. */
#define SLICE_WEIGHT (1 << 18)

static bool are_disjoint_within(const GPtrArray *regions, Region *slice)
{
    RegionBuilder *builder = region_builder_new();
    int64_t sum = 0;
    bool overflowed = false;
    FOR_EACH (Region, region, regions) {
        g_autoptr(Region) part = region_intersection(region, slice);
        region_builder_add(builder, part);
        overflowed |= __builtin_add_overflow(sum, region_elements(part), &sum);
    }
    g_autoptr(Region) all = region_builder_finish(builder);
    return !overflowed && region_is_exact(all) && region_elements(all) == sum;
}

static Region *slice_between(int rank, int64_t start, int64_t stop)
{
    Box box = {.rank = rank, .start = {start}, .length = {stop - start}};
    for (int axis = 1; axis < rank; axis++)
        box.length[axis] = TRACE_MAX_COORDINATE;
    return region_of_box(&box);
}

bool regions_are_disjoint(const GPtrArray *regions)
{
    const Region *longest = NULL;
    uint64_t weight = 0;
    guint count = 0;
    FOR_EACH (Region, region, regions) {
        if (!region)
            continue;
        count++;
        weight += region->weight;
        if (!longest || region->length > longest->length)
            longest = region;
    }
    if (count <= 1)
        return true;

    guint step = (guint)MIN(longest->length * (uint64_t)SLICE_WEIGHT / weight, G_MAXINT) + 1;
    int64_t start = 0;
    for (guint cut = step; start < TRACE_MAX_COORDINATE; cut += step) {
        int64_t stop = cut < longest->length ? longest->spans[cut].start : TRACE_MAX_COORDINATE;
        g_autoptr(Region) slice = slice_between(longest->rank, start, stop);
        if (!are_disjoint_within(regions, slice))
            return false;
        start = stop;
    }
    return true;
}
