#include "model/extent.h"

#include "base/search.h"
#include "model/access.h"

int64_t extent_bytes_before(const Extent *extent, int64_t offset)
{
    int64_t distance = CLAMP(offset, extent->offset, extent->end) - extent->offset;
    if (!extent->stride)
        return distance;
    return distance / extent->stride * extent->size + MIN(distance % extent->stride, extent->size);
}

GArray *extents_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Extent));
}

Extent request_hull(const Request *request)
{
    int64_t last = request->offset + request->stride * (request->count - 1);
    return (Extent){.offset = MIN(request->offset, last),
                    .end = MAX(request->offset, last) + request->size};
}

static void add_selection(GArray *extents, const char *cursor, Dataset *dataset)
{
    for (struct trace_slab slab; trace_slab_parse(&cursor, &slab);) {
        Extent extent = {slab.spans[0].start, trace_span_stop(&slab.spans[0]), .dataset = dataset};
        g_array_append_val(extents, extent);
    }
}

void extents_add_request(GArray *extents, const Request *request, Dataset *dataset)
{
    if (request->condensed) {
        add_selection(extents, request->sum->selection, dataset);
        return;
    }
    if (request->offset < 0 || request->size <= 0)
        return;
    bool as_one = ABS(request->stride) <= request->size || request->count > MAX_REQUESTS_IN_RUN;
    for (int32_t k = 0; k < (as_one ? 1 : request->count); k++) {
        int64_t offset = request->offset + k * request->stride;
        Extent extent = {.offset = offset, .end = offset + request->size};
        if (as_one)
            extent = request_hull(request);
        extent.dataset = dataset;
        g_array_append_val(extents, extent);
    }
}

static int compare_extents(const void *first, const void *second)
{
    const Extent *a = first, *b = second;
    if (a->offset != b->offset)
        return COMPARE(a->offset, b->offset);
    if (a->dataset && b->dataset && a->dataset != b->dataset)
        return COMPARE(a->dataset->index, b->dataset->index);
    return COMPARE(a->end, b->end);
}

void extents_arrange(GArray *extents)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL); /* by dataset */
    guint kept = 0;

    g_array_sort(extents, compare_extents);
    FOR_EACH_VALUE (Extent, extent, extents) {
        Extent *last = g_hash_table_lookup(latest, extent->dataset);
        if (last && !last->geometry && !extent->geometry && extent->offset <= last->end) {
            last->end = MAX(last->end, extent->end);
            continue;
        }
        Extent *place = &g_array_index(extents, Extent, kept++);
        *place = *extent;
        g_hash_table_insert(latest, place->dataset, place);
    }
    g_array_set_size(extents, kept);

    int64_t reach = 0;
    FOR_EACH_VALUE (Extent, extent, extents) {
        reach = MAX(reach, extent->end);
        extent->reach = reach;
    }
}

const Extent *extents_next(const GArray *extents, const Extent *previous, int64_t offset,
                           int64_t end)
{
    if (!extents || !extents->len)
        return NULL;
    const Extent *all = &g_array_index(extents, Extent, 0);
    const Extent *extent =
        previous ? previous + 1
                 : all + values_count_at_most(extents, offsetof(Extent, reach), offset);
    for (; extent < all + extents->len && extent->offset < end; extent++)
        if (extent->end > offset)
            return extent;
    return NULL;
}

bool dataset_exists_at(const Dataset *dataset, Time time)
{
    return (!dataset->creator || dataset->created <= time) && time < dataset->deleted;
}

Dataset *extents_owner(const Request *run, int32_t k)
{
    const File *file = run->opening->file;
    if (file->chunk_of || run->opening->sniffing)
        return file->chunk_of;
    if (run->opening->mode & TRACE_MODE_CALLS)
        return run->dataset;

    /* Boyer and Moore's majority vote, in bytes. */
    int64_t offset = run->offset + k * run->stride, end = offset + run->size, lead = 0;
    Dataset *leader = NULL;
    for (const Extent *extent = NULL;
         (extent = extents_next(file->extents, extent, offset, end));) {
        if (!dataset_exists_at(extent->dataset, run->ended))
            continue;
        int64_t bytes = extent_bytes_before(extent, end) - extent_bytes_before(extent, offset);
        lead += extent->dataset == leader ? bytes : -bytes;
        if (lead < 0) {
            leader = extent->dataset;
            lead = -lead;
        }
    }
    return lead * 2 > run->size ? leader : NULL;
}
