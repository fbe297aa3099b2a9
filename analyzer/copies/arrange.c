#include "copies/arrange.h"

#include "copies/tiling.h"
#include "region/boxes.h"

#include <string.h>

#define MAX_PERMUTED 7 /* sources that are tried in every order */

static GArray *fill(const Part *target, const GPtrArray *sources, int way, bool by_columns)
{
    g_autoptr(Tiling) tiling = tiling_new(target->region, by_columns);
    g_autoptr(GArray) arrangement = g_array_new(FALSE, FALSE, sizeof(PlacedSource));
    FOR_EACH (Part, source, sources) {
        PlacedSource placed = {.source = source};
        /* A source of the target's rank has one way only. */
        int own_way = source->box.rank < target->box.rank ? way : 0;
        if (!part_shape_in(source, target->box.rank, own_way, &placed.box) ||
            !tiling_position(tiling, &placed.box))
            return NULL;
        tiling_place(tiling, &placed.box);
        g_array_append_val(arrangement, placed);
    }
    return tiling_is_complete(tiling) ? g_steal_pointer(&arrangement) : NULL;
}

GArray *arrange_by_shapes(const Part *target, const GPtrArray *sources)
{
    GArray *arrangement = NULL;
    Box shape;
    for (int way = 0; !arrangement; way++) {
        if (!part_shape_in(sources->pdata[0], target->box.rank, way, &shape))
            break;
        arrangement = fill(target, sources, way, false);
        if (!arrangement)
            arrangement = fill(target, sources, way, true);
    }
    return arrangement;
}

static int64_t length_from_last(const Box *box, int axis)
{
    return axis < box->rank ? box->length[box->rank - 1 - axis] : 1;
}

bool arrangement_keeps_axes(const GArray *arrangement)
{
    FOR_EACH_VALUE (PlacedSource, placed, arrangement)
        for (int axis = 0; axis < placed->box.rank; axis++)
            if (length_from_last(&placed->box, axis) !=
                length_from_last(&placed->source->box, axis))
                return false;
    return true;
}

/* Takes the arrangement, which may be NULL, and gives them back if they are right. */
static GArray *keep_if_proved(const Part *target, GArray *taken)
{
    g_autoptr(GArray) arrangement = taken;
    if (!arrangement || !arrangement_keeps_axes(arrangement))
        return NULL;
    size_t width = fingerprint_kind_width(target->kind);
    struct fingerprint total = {0};
    FOR_EACH_VALUE (PlacedSource, placed, arrangement) {
        int64_t distance[TRACE_MAX_RANK];
        for (int axis = 0; axis < target->box.rank; axis++)
            distance[axis] = placed->box.start[axis] - target->box.start[axis];
        fingerprint_add(
            &total, fingerprint_moved(placed->source->print, width, target->box.rank, distance));
    }
    return fingerprint_equal(total, target->print) ? g_steal_pointer(&arrangement) : NULL;
}

static GArray *try_order(const Part *target, const GPtrArray *sources)
{
    GArray *arrangement = keep_if_proved(target, fill(target, sources, 0, false));
    return arrangement ? arrangement : keep_if_proved(target, fill(target, sources, 0, true));
}

typedef struct {
    const Part *target;
    const GPtrArray *sources;
    GArray *arrangement;
    Tiling *tiling;
    int64_t owed; /* elements of the last source that are yet to be written */
} Stream;

/* A call that the last source cannot account for is taken to begin the next. */
static bool follow_call(Stream *stream, const struct trace_slab *slab, const Operation *operation,
                        int64_t call)
{
    int rank = stream->target->box.rank;
    if (stream->owed <= 0) {
        if (stream->arrangement->len == stream->sources->len)
            return false;
        PlacedSource placed = {.source = stream->sources->pdata[stream->arrangement->len]};
        if (slab->rank != rank || !part_shape_in(placed.source, rank, 0, &placed.box))
            return false;
        for (int axis = 0; axis < rank; axis++)
            placed.box.start[axis] =
                slab->spans[axis].start + (axis == operation->axis ? call * operation->advance : 0);
        tiling_place(stream->tiling, &placed.box);
        g_array_append_val(stream->arrangement, placed);
        stream->owed = placed.source->elements;
    }
    int64_t elements = 1;
    for (int axis = 0; axis < slab->rank; axis++)
        elements *= slab->spans[axis].count * slab->spans[axis].block;
    stream->owed -= elements;
    return true;
}

/* A step that writes each source as soon as it has read it shows where each went. */
static GArray *follow_writes(const Part *target, const GPtrArray *sources)
{
    g_autoptr(Tiling) tiling = tiling_new(target->region, false);
    g_autoptr(GArray) arrangement = g_array_new(FALSE, FALSE, sizeof(PlacedSource));
    Stream stream = {target, sources, arrangement, tiling, 0};
    guint count;
    const Operation *operations = part_operations(target, &count);
    for (const Operation *operation = operations; operation < operations + count; operation++) {
        const char *cursor = operation->selection;
        struct trace_slab slab;
        if (operation->action != TRACE_WRITE || !cursor || !trace_slab_parse(&cursor, &slab))
            continue;
        for (int64_t call = 0; call < operation->calls; call++)
            if (!follow_call(&stream, &slab, operation, call))
                return NULL;
    }
    return tiling_is_complete(tiling) ? g_steal_pointer(&arrangement) : NULL;
}

static int compare_with(int (*compare)(const char *, const char *), gconstpointer a,
                        gconstpointer b)
{
    const Dataset *one = (*(Part *const *)a)->dataset, *other = (*(Part *const *)b)->dataset;
    int order = compare(one->file->path, other->file->path);
    return order || !one->name || !other->name ? order : compare(one->name, other->name);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return compare_with(strcmp, a, b);
}

static int compare_numbered_names(gconstpointer a, gconstpointer b)
{
    return compare_with(strverscmp, a, b);
}

static int compare_creations(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(Part *const *)a)->dataset->created, (*(Part *const *)b)->dataset->created);
}

static void swap(GPtrArray *list, guint a, guint b)
{
    void *held = list->pdata[a];
    list->pdata[a] = list->pdata[b];
    list->pdata[b] = held;
}

static GArray *try_both_directions(const Part *target, GPtrArray *order)
{
    GArray *arrangement = try_order(target, order);
    for (guint index = 0; index < order->len / 2; index++)
        swap(order, index, order->len - 1 - index);
    return arrangement ? arrangement : try_order(target, order);
}

static GArray *try_permutations(const Part *target, GPtrArray *order, guint fixed)
{
    if (fixed == order->len)
        return try_order(target, order);
    GArray *arrangement = NULL;
    for (guint index = fixed; index < order->len && !arrangement; index++) {
        swap(order, fixed, index);
        arrangement = try_permutations(target, order, fixed + 1);
        swap(order, fixed, index);
    }
    return arrangement;
}

GArray *arrange_by_fingerprints(const Part *target, const GPtrArray *sources)
{
    static const GCompareFunc sortings[] = {compare_numbered_names, compare_names,
                                            compare_creations};
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, (GPtrArray *)sources, NULL, NULL);
    GArray *arrangement = try_both_directions(target, order);
    if (!arrangement)
        arrangement = keep_if_proved(target, follow_writes(target, sources));
    for (size_t index = 0; index < G_N_ELEMENTS(sortings) && !arrangement; index++) {
        g_ptr_array_sort(order, sortings[index]);
        arrangement = try_both_directions(target, order);
    }
    if (!arrangement && order->len <= MAX_PERMUTED)
        arrangement = try_permutations(target, order, 0);
    return arrangement;
}
