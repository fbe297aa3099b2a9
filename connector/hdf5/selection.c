#include "selection.h"

#include "internals.h"

#include "trace/hot.h"

#include <stdlib.h>

/* HDF5 finds block n by walking from the first, so a long list is fetched in few batches. */
#define MOST_BATCHES 16
#define LEAST_BATCH 4096

struct bounds {
    H5S_sel_type type;
    int rank;
    hsize_t elements;
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK];
};

/* The private functions skip the lock and the context of a public call, which cost far more than
 * the answers do. */
HOT_CODE static bool query_privately(const struct hdf5_internals *internals, const void *space,
                                     struct bounds *bounds)
{
    if (!space)
        return false;
    bounds->type = internals->H5S_get_select_type(space);
    bounds->rank = internals->H5S_get_simple_extent_ndims(space);
    bounds->elements = internals->H5S_get_select_npoints(space);
    return !bounds->elements ||
           internals->H5S_get_select_bounds(space, bounds->first, bounds->last) >= 0;
}

static bool query_publicly(const struct hdf5 *hdf5, hid_t space, struct bounds *bounds)
{
    bounds->type = hdf5->H5Sget_select_type(space);
    bounds->rank = hdf5->H5Sget_simple_extent_ndims(space);
    bounds->elements = (hsize_t)hdf5->H5Sget_select_npoints(space);
    return !bounds->elements || hdf5->H5Sget_select_bounds(space, bounds->first, bounds->last) >= 0;
}

static struct trace_span unbroken(int64_t start, int64_t length)
{
    return (struct trace_span){start, 1, length, length};
}

/* Keeps the starts, which have the offset applied, and takes the pattern from the hyperslab. */
static bool take_pattern(const struct hdf5 *hdf5, hid_t space, struct trace_slab *slab)
{
    hsize_t stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    if (hdf5->H5Sis_regular_hyperslab(space) <= 0 ||
        hdf5->H5Sget_regular_hyperslab(space, NULL, stride, count, block) < 0)
        return false;
    for (int axis = 0; axis < slab->rank; axis++) {
        struct trace_span *span = &slab->spans[axis];
        if (count[axis] > 1 && stride[axis] > block[axis])
            *span = (struct trace_span){span->start, count[axis], stride[axis], block[axis]};
    }
    return true;
}

/* Takes a sparse hyperslab for a list of blocks. `bounds` is NULL if there are none to be had. */
HOT_CODE static void take_bounds(const struct bounds *bounds, struct selection *selection)
{
    selection->kind = SELECTION_UNKNOWN;
    selection->elements = 0;
    selection->slab.rank = 0;
    if (!bounds || bounds->rank < 0 || bounds->elements >= TRACE_MAX_COORDINATE)
        return;
    selection->elements = (int64_t)bounds->elements;
    if (!bounds->elements) {
        selection->kind = SELECTION_EMPTY;
        return;
    }

    hsize_t volume = 1;
    bool overflows = false;
    selection->slab.rank = bounds->rank;
    for (int axis = 0; axis < bounds->rank; axis++) {
        if (bounds->last[axis] >= TRACE_MAX_COORDINATE - 1)
            return;
        hsize_t length = bounds->last[axis] - bounds->first[axis] + 1;
        selection->slab.spans[axis] = unbroken(bounds->first[axis], length);
        overflows |= __builtin_mul_overflow(volume, length, &volume);
    }
    if (bounds->type == H5S_SEL_POINTS && bounds->elements > 1)
        selection->kind = SELECTION_POINTS;
    else
        selection->kind =
            overflows || volume != bounds->elements ? SELECTION_BLOCKS : SELECTION_SLAB;
}

HOT_CODE void selection_of_space(const struct hdf5 *hdf5, hid_t space, struct selection *selection)
{
    const struct hdf5_internals *internals = &hdf5->internals;
    struct bounds bounds;
    bool known = hdf5->has_internals
                     ? query_privately(internals, internals->H5I_object(space), &bounds)
                     : query_publicly(hdf5, space, &bounds);
    take_bounds(known ? &bounds : NULL, selection);
    selection->space = space;
    if (selection->kind == SELECTION_BLOCKS && take_pattern(hdf5, space, &selection->slab))
        selection->kind = SELECTION_SLAB;
}

void selection_of_list(const struct hdf5 *hdf5, hid_t transfer_list, struct selection *selection)
{
    struct bounds bounds;
    bool known = hdf5->has_internals &&
                 query_privately(&hdf5->internals, hdf5_listed_space(hdf5, transfer_list), &bounds);
    take_bounds(known ? &bounds : NULL, selection);
    selection->space = H5I_INVALID_HID;
    if (selection->kind == SELECTION_BLOCKS)
        selection->kind = SELECTION_UNKNOWN;
}

void selection_of_box(int rank, const int64_t *start, const int64_t *lengths,
                      struct selection *selection)
{
    uint64_t elements = 1;
    selection->space = H5I_INVALID_HID;
    selection->slab.rank = rank;
    selection->kind = SELECTION_SLAB;
    for (int axis = 0; axis < rank; axis++) {
        selection->slab.spans[axis] = unbroken(start ? start[axis] : 0, lengths[axis]);
        elements *= (uint64_t)lengths[axis];
        if (!lengths[axis])
            selection->kind = SELECTION_EMPTY;
    }
    selection->elements = (int64_t)elements;
}

/* The points or blocks of a selection, a batch at a time. */
struct list {
    const struct hdf5 *hdf5;
    const struct selection *selection;
    hsize_t length, batch, first, held;
    int width; /* coordinates of an item: a point's, or a block's two corners' */
    hsize_t *coordinates;
};

static const hsize_t *list_item(struct list *list, hsize_t index)
{
    if (index < list->first || index >= list->first + list->held) {
        list->first = index;
        list->held = list->length - index < list->batch ? list->length - index : list->batch;
        if (list->selection->kind == SELECTION_POINTS)
            list->hdf5->H5Sget_select_elem_pointlist(list->selection->space, index, list->held,
                                                     list->coordinates);
        else
            list->hdf5->H5Sget_select_hyper_blocklist(list->selection->space, index, list->held,
                                                      list->coordinates);
    }
    return list->coordinates + (index - list->first) * list->width;
}

/* HDF5 applies a dataspace's offset to its bounds but not to its lists, and has no call for it. */
static void find_offset(struct list *list, int64_t *offset)
{
    const struct trace_slab *box = &list->selection->slab;
    for (int axis = 0; axis < box->rank; axis++)
        offset[axis] = INT64_MIN;
    for (hsize_t i = 0; i < list->length; i++) {
        const hsize_t *item = list_item(list, i);
        for (int axis = 0; axis < box->rank; axis++) {
            int64_t shift = box->spans[axis].start - (int64_t)item[axis];
            if (shift > offset[axis])
                offset[axis] = shift;
        }
    }
}

static void format_items(struct list *list, char *text, void (*emit)(const char *, void *),
                         void *data)
{
    int64_t offset[TRACE_MAX_RANK];
    struct trace_slab slab = {.rank = list->selection->slab.rank};
    find_offset(list, offset);

    char *end = text;
    for (hsize_t i = 0; i < list->length; i++) {
        const hsize_t *first = list_item(list, i), *last = first + list->width - slab.rank;
        for (int axis = 0; axis < slab.rank; axis++)
            slab.spans[axis] = unbroken(first[axis] + offset[axis], last[axis] - first[axis] + 1);
        if (end - text >= TRACE_MAX_TEXT - TRACE_MAX_SLAB_TEXT - 1) {
            emit(text, data);
            end = text;
        }
        if (end != text)
            *end++ = ';';
        end = trace_slab_format(end, &slab);
    }
    emit(text, data);
}

static void format_list(const struct hdf5 *hdf5, const struct selection *selection,
                        void (*emit)(const char *, void *), void *data)
{
    bool points = selection->kind == SELECTION_POINTS;
    hssize_t length =
        points ? selection->elements : hdf5->H5Sget_select_hyper_nblocks(selection->space);
    struct list list = {.hdf5 = hdf5, .selection = selection, .length = length};
    list.width = selection->slab.rank * (points ? 1 : 2);
    list.batch = length < LEAST_BATCH ? length : LEAST_BATCH + length / MOST_BATCHES;

    char *text = NULL;
    if (length > 0) {
        list.coordinates = calloc(list.batch, list.width * sizeof(hsize_t));
        text = malloc(TRACE_MAX_TEXT);
    }
    if (list.coordinates && text)
        format_items(&list, text, emit, data);
    else
        emit(NULL, data);
    free(list.coordinates);
    free(text);
}

void selection_format(const struct hdf5 *hdf5, const struct selection *selection,
                      void (*emit)(const char *text, void *data), void *data)
{
    char text[TRACE_MAX_SLAB_TEXT];
    switch (selection->kind) {
    case SELECTION_UNKNOWN:
        emit(NULL, data);
        break;
    case SELECTION_EMPTY:
        emit("", data);
        break;
    case SELECTION_SLAB:
        trace_slab_format(text, &selection->slab);
        emit(text, data);
        break;
    case SELECTION_POINTS:
    case SELECTION_BLOCKS:
        format_list(hdf5, selection, emit, data);
        break;
    }
}
