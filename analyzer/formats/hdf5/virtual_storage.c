/* The blocks of a virtual dataset are those of its sources, cut to what each mapping shows. */
#include "formats/hdf5/references.h"
#include "formats/hdf5/storage.h"
#include "region/boxes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 16 /* a virtual dataset may be its own source */

/* A mapping in which each axis of the source's selection is an axis of the view's. */
typedef struct {
    const BlockSink *sink;
    struct trace_slab view, source;
    int view_axis[TRACE_MAX_RANK]; /* by source axis; -1 where one index is selected */
    int64_t element_size;
    bool scattered; /* some part could not be told in the view's axes */
} Projection;

typedef struct {
    hid_t creation, type;
    const char *path;
    Box extent;
    const BlockSink *sink;
} View;

static int64_t span_size(const struct trace_span *span)
{
    return span->count * span->block;
}

/* How many of the span's indices lie below `index`. */
static int64_t span_rank(const struct trace_span *span, int64_t index)
{
    int64_t lead = MAX(index - span->start, 0);
    int64_t rank = lead / span->stride * span->block + MIN(lead % span->stride, span->block);
    return MIN(rank, span_size(span));
}

static int64_t span_index(const struct trace_span *span, int64_t rank)
{
    return span->start + rank / span->block * span->stride + rank % span->block;
}

/* Reads a regular selection, and ends it at `extent` where it is unlimited. `open` is that axis. */
static bool read_slab(hid_t space, const Box *extent, struct trace_slab *slab, int *open)
{
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    bool all = H5Sget_select_type(space) == H5S_SEL_ALL;
    if (!all && (H5Sget_simple_extent_ndims(space) != extent->rank ||
                 H5Sget_regular_hyperslab(space, start, stride, count, block) < 0))
        return false;
    slab->rank = extent->rank;
    *open = -1;
    for (int axis = 0; axis < extent->rank; axis++) {
        int64_t length = MAX(extent->length[axis], 1);
        struct trace_span *span = &slab->spans[axis];
        *span = (struct trace_span){0, 1, length, length};
        if (all)
            continue;
        *span = (struct trace_span){(int64_t)start[axis], (int64_t)count[axis],
                                    (int64_t)stride[axis], (int64_t)block[axis]};
        int64_t left = MAX(length - span->start, 1);
        if (block[axis] == H5S_UNLIMITED || count[axis] == H5S_UNLIMITED)
            *open = axis;
        if (block[axis] == H5S_UNLIMITED)
            span->block = left;
        if (count[axis] == H5S_UNLIMITED)
            span->count = (left - 1) / MAX(span->stride, 1) + 1;
        if (span->count < 1 || span->block < 1)
            return false;
    }
    return true;
}

static void join_blocks(struct trace_slab *slab)
{
    for (int axis = 0; axis < slab->rank; axis++) {
        struct trace_span *span = &slab->spans[axis];
        if (span->count == 1 || span->stride == span->block)
            *span = (struct trace_span){span->start, 1, span_size(span), span_size(span)};
    }
}

static bool pair_axes(Projection *projection, int view_open, int source_open)
{
    const struct trace_slab *view = &projection->view, *source = &projection->source;
    int next = 0;
    for (int axis = 0; axis <= source->rank; axis++) {
        while (next < view->rank && next != view_open && span_size(&view->spans[next]) == 1)
            next++;
        if (axis == source->rank)
            break;
        projection->view_axis[axis] = -1;
        bool open = axis == source_open;
        if (!open && span_size(&source->spans[axis]) == 1)
            continue;
        if (next == view->rank || open != (next == view_open) ||
            (!open && span_size(&source->spans[axis]) != span_size(&view->spans[next])))
            return false;
        projection->view_axis[axis] = next++;
    }
    return next == view->rank;
}

/* Makes a block of its own of a part that is one stretch of unfiltered bytes. */
static bool narrow(Block *block, const Box *part, int64_t element_size)
{
    int64_t skipped = 0;
    bool inside = false;
    for (int axis = 0; axis < part->rank; axis++) {
        if (*block->filters || (inside && part->length[axis] != block->stored.length[axis]))
            return false;
        inside = inside || part->length[axis] > 1;
        skipped = skipped * block->stored.length[axis] + block->stored.start[axis];
    }
    block->offset += skipped * element_size;
    block->size = box_size(part) * element_size;
    block->stored = block->box;
    memset(block->stored.start, 0, sizeof block->stored.start);
    return true;
}

/* Restates the stored array in the view's axes, if that keeps the order of its elements. */
static bool restate_stored(const Projection *projection, Block *block)
{
    const Box *stored = &block->stored;
    Box restated = {.rank = block->box.rank};
    for (int axis = 0; axis < restated.rank; axis++)
        restated.length[axis] = 1;
    int free_axis = 0;
    for (int axis = 0; axis < stored->rank; axis++) {
        int to = projection->view_axis[axis];
        if (to < 0 && stored->length[axis] == 1)
            continue;
        if (to < 0)
            to = free_axis;
        if (to < free_axis || to >= restated.rank ||
            (projection->view_axis[axis] < 0 && span_size(&projection->view.spans[to]) != 1))
            return false;
        restated.start[to] = stored->start[axis];
        restated.length[to] = stored->length[axis];
        free_axis = to + 1;
    }
    block->stored = restated;
    return true;
}

/* Passes on `part` of a source's block, which the view shows at `box`. */
static void pass_on(Projection *projection, const Block *source, const Box *part, const Box *box)
{
    Block block = *source;
    block.box = *box;
    for (int axis = 0; axis < part->rank; axis++)
        block.stored.start[axis] += part->start[axis] - source->box.start[axis];
    if (narrow(&block, part, projection->element_size) || restate_stored(projection, &block))
        projection->sink->take(&block, projection->sink->context);
    else
        projection->scattered = true;
}

/* Cuts the block along `axis` and the later ones into parts that are unbroken on both sides. */
static void cut(Projection *projection, const Block *source, int axis, Box *part, Box *box)
{
    if (axis == part->rank) {
        pass_on(projection, source, part, box);
        return;
    }
    const struct trace_span *from = &projection->source.spans[axis];
    int to_axis = projection->view_axis[axis];
    const struct trace_span *to = to_axis < 0 ? from : &projection->view.spans[to_axis];
    int64_t start = source->box.start[axis];
    int64_t end = MIN(span_rank(from, start + source->box.length[axis]), span_size(to));
    for (int64_t rank = span_rank(from, start); rank < end; rank += part->length[axis]) {
        int64_t unbroken = MIN(from->block - rank % from->block, to->block - rank % to->block);
        part->start[axis] = span_index(from, rank);
        part->length[axis] = MIN(unbroken, end - rank);
        if (to_axis >= 0) {
            box->start[to_axis] = span_index(to, rank);
            box->length[to_axis] = part->length[axis];
        }
        cut(projection, source, axis + 1, part, box);
    }
}

static void project(const Block *source, void *context)
{
    Projection *projection = context;
    Box part = source->box, box = {.rank = projection->view.rank};
    for (int axis = 0; axis < box.rank; axis++) {
        box.start[axis] = projection->view.spans[axis].start;
        box.length[axis] = 1;
    }
    cut(projection, source, 0, &part, &box);
}

static unsigned list_source(const View *view, const char *file_name, const char *dataset_name,
                            hid_t selection, Projection projection, int view_open)
{
    g_autofree char *path = references_find_file(file_name, view->path);
    g_auto(Handle) file = path ? library_open_file(path, NULL) : H5I_INVALID_HID;
    g_auto(Handle) dataset = file < 0 ? H5I_INVALID_HID : H5Dopen2(file, dataset_name, H5P_DEFAULT);
    if (dataset < 0)
        return OBSTACLE_MISSING_SOURCE;
    g_auto(Handle) type = H5Dget_type(dataset);
    if (H5Tequal(type, view->type) <= 0)
        return OBSTACLE_CONVERSION;

    g_auto(Handle) space = H5Dget_space(dataset);
    Box extent;
    int source_open;
    if (!library_extent(space, &extent) ||
        !read_slab(selection, &extent, &projection.source, &source_open))
        return OBSTACLE_IRREGULAR;
    join_blocks(&projection.view);
    join_blocks(&projection.source);
    if (!pair_axes(&projection, view_open, source_open))
        return OBSTACLE_IRREGULAR;

    /* The name may have led through an external link. */
    char real_name[PATH_MAX] = "", real_path[PATH_MAX];
    H5Fget_name(dataset, real_name, sizeof real_name);
    BlockSink sink = {project, &projection, view->sink->depth + 1};
    unsigned obstacles =
        storage_list(dataset, realpath(real_name, real_path) ? real_path : path, &sink);
    return projection.scattered ? obstacles | OBSTACLE_IRREGULAR : obstacles;
}

static unsigned list_mapping(const View *view, size_t index)
{
    char file_pattern[PATH_MAX] = "", dataset_pattern[PATH_MAX] = "";
    H5Pget_virtual_filename(view->creation, index, file_pattern, sizeof file_pattern);
    H5Pget_virtual_dsetname(view->creation, index, dataset_pattern, sizeof dataset_pattern);
    g_auto(Handle) shown = H5Pget_virtual_vspace(view->creation, index);
    g_auto(Handle) selection = H5Pget_virtual_srcspace(view->creation, index);
    Projection whole = {.sink = view->sink, .element_size = (int64_t)H5Tget_size(view->type)};
    int open;
    if (!read_slab(shown, &view->extent, &whole.view, &open))
        return OBSTACLE_IRREGULAR;

    unsigned obstacles = 0;
    for (int64_t number = 0;; number++) {
        bool numbered = false;
        g_autofree char *file_name = references_expand(file_pattern, number, &numbered);
        g_autofree char *dataset_name = references_expand(dataset_pattern, number, &numbered);
        if (!numbered || open < 0)
            return list_source(view, file_name, dataset_name, selection, whole, open);
        if (number == whole.view.spans[open].count)
            return obstacles;
        Projection one = whole;
        one.view.spans[open].start += number * one.view.spans[open].stride;
        one.view.spans[open].count = 1;
        obstacles |= list_source(view, file_name, dataset_name, selection, one, -1);
    }
}

unsigned virtual_storage_list(hid_t dataset, const char *path, const BlockSink *sink)
{
    if (sink->depth == MAX_DEPTH)
        return OBSTACLE_IRREGULAR;
    /* First, because asking for the extent resolves the unlimited mappings. */
    g_auto(Handle) space = H5Dget_space(dataset);
    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    g_auto(Handle) type = H5Dget_type(dataset);
    View view = {.creation = creation, .type = type, .path = path, .sink = sink};
    size_t count;
    if (!library_extent(space, &view.extent) || H5Pget_virtual_count(creation, &count) < 0)
        return OBSTACLE_DAMAGED;
    unsigned obstacles = 0;
    for (size_t index = 0; index < count && box_size(&view.extent) > 0; index++) {
        obstacles |= list_mapping(&view, index);
        if (sink->depth > 0 && obstacles & OBSTACLE_IRREGULAR)
            break;
    }
    return obstacles;
}
