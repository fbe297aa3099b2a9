#include "region/tree.h"

#define MAX_COUNTED_PIECES 100000

Region *region_of_box(const Box *box)
{
    return tree_of_box(box, tree_leaf(NO_LABEL));
}

Region *region_widened(Region *region)
{
    return tree_with_exactness(region_ref(region), false);
}

static Region *box_around(const Region *a, const Region *b)
{
    Box box = {.rank = a->rank};
    const Interval *x = tree_bounds(a), *y = tree_bounds(a->rank == b->rank ? b : a);
    for (int axis = 0; axis < box.rank; axis++) {
        box.start[axis] = MIN(x[axis].start, y[axis].start);
        box.length[axis] = MAX(x[axis].stop, y[axis].stop) - box.start[axis];
    }
    return region_of_box(&box);
}

Region *region_around(const Region *region)
{
    return region ? tree_with_exactness(box_around(region, region), false) : NULL;
}

Region *region_union(Region *a, Region *b)
{
    bool failed;
    Region *both = tree_combine(TREE_UNION, a, b, &failed);
    if (failed)
        return tree_with_exactness(box_around(a, b), false);
    return tree_with_exactness(both, region_is_exact(a) && region_is_exact(b));
}

Region *region_intersection(Region *a, Region *b)
{
    if (a && b && a->solid) {
        Region *box = a;
        a = b;
        b = box;
    }
    bool failed;
    Region *common = tree_combine(TREE_INTERSECTION, a, b, &failed);
    if (failed)
        return region_widened(region_elements(a) <= region_elements(b) ? a : b);
    return tree_with_exactness(common, region_is_exact(a) && region_is_exact(b));
}

Region *region_difference(Region *a, Region *b)
{
    /* No element is sure to be in a widened region, so none may be taken away. */
    if (!region_is_exact(b))
        return region_intersects(a, b) ? region_widened(a) : region_ref(a);
    bool failed;
    Region *rest = tree_combine(TREE_DIFFERENCE, a, b, &failed);
    return failed ? region_widened(a) : tree_with_exactness(rest, region_is_exact(a));
}

bool region_intersects(const Region *a, const Region *b)
{
    /* Only the counts of references change, and they change back. */
    g_autoptr(Region) common = region_intersection((Region *)a, (Region *)b);
    return common != NULL;
}

bool regions_are_identical(const Region *a, const Region *b)
{
    return tree_equal(a, b) && region_is_exact(a) == region_is_exact(b);
}

int64_t region_elements(const Region *region)
{
    return region ? region->elements : 0;
}

bool region_is_exact(const Region *region)
{
    return !region || !region->inexact;
}

bool region_bounds(const Region *region, Box *box)
{
    box->rank = region ? region->rank : 0;
    if (!region)
        return false;
    for (int axis = 0; axis < box->rank; axis++) {
        box->start[axis] = tree_bounds(region)[axis].start;
        box->length[axis] = tree_bounds(region)[axis].stop - box->start[axis];
    }
    if (region->solid || region->elements == INT64_MAX)
        return region->solid;
    /* Equal sets may differ in their strides, so a box need not look like one. */
    g_autoptr(Region) filled = region_of_box(box);
    return filled->elements == region->elements;
}

typedef struct {
    Box box;
    bool (*visit)(const Box *box, void *context);
    void *context;
} BoxWalk;

static bool walk_boxes(BoxWalk *walk, const Region *node);

static bool walk_span(BoxWalk *walk, int axis, const Span *span)
{
    if (!span->child)
        return true;
    walk->box.start[axis] = span->start;
    walk->box.length[axis] = span->stop - span->start;
    return walk_boxes(walk, span->child);
}

static bool walk_boxes(BoxWalk *walk, const Region *node)
{
    if (node->rank == 0)
        return walk->visit(&walk->box, walk->context);

    /* A block may straddle the end of its pattern, so each piece waits to see the next. */
    int axis = walk->box.rank - node->rank;
    Span held = {0};
    for (const Span *span = node->spans; span < node->spans + node->length; span++) {
        Cursor cursor = cursor_under(span->child);
        for (int64_t at = span->start; at < span->stop; at = held.stop) {
            Span piece = cursor_read(&cursor, at);
            piece.stop = MIN(piece.stop, span->stop);
            if (held.stop == at && tree_equal(held.child, piece.child))
                piece.start = held.start;
            else if (!walk_span(walk, axis, &held))
                return false;
            held = piece;
        }
    }
    return walk_span(walk, axis, &held);
}

void region_foreach_box(const Region *region, bool (*visit)(const Box *box, void *context),
                        void *context)
{
    if (region)
        walk_boxes(&(BoxWalk){{.rank = region->rank}, visit, context}, region);
}

typedef struct {
    struct trace_slab slab;
    bool (*visit)(const struct trace_slab *slab, void *context);
    void *context;
} SlabWalk;

static bool walk_slabs(SlabWalk *walk, const Region *node);

/* Visits `count` blocks, if there are any. */
static bool walk_blocks(SlabWalk *walk, struct trace_span blocks, const Region *child)
{
    if (blocks.count <= 0 || blocks.block <= 0)
        return true;
    if (blocks.count == 1)
        blocks.stride = blocks.block;
    walk->slab.spans[walk->slab.rank - child->rank - 1] = blocks;
    return walk_slabs(walk, child);
}

/* One piece of a pattern, wherever it falls in `span`. Its first and last blocks may be cut. */
static bool walk_repeats(SlabWalk *walk, const Span *span, const Span *piece)
{
    int64_t period = span->child->period, block = piece->stop - piece->start;
    int64_t start = span->start - span->start % period + piece->start;
    if (start < span->start) {
        struct trace_span head = {span->start, 1, 0, start + block - span->start};
        if (!walk_blocks(walk, head, piece->child))
            return false;
        start += period;
    }
    int64_t count = span->stop - start < block ? 0 : (span->stop - start - block) / period + 1;
    int64_t tail = start + count * period;
    return walk_blocks(walk, (struct trace_span){start, count, period, block}, piece->child) &&
           walk_blocks(walk, (struct trace_span){tail, 1, 0, span->stop - tail}, piece->child);
}

static bool walk_slabs(SlabWalk *walk, const Region *node)
{
    if (node->rank == 0)
        return walk->visit(&walk->slab, walk->context);
    for (const Span *span = node->spans; span < node->spans + node->length; span++) {
        const Region *child = span->child;
        struct trace_span whole = {span->start, 1, 0, span->stop - span->start};
        if (!child->period && !walk_blocks(walk, whole, child))
            return false;
        for (guint i = 0; child->period && i < child->length; i++)
            if (!walk_repeats(walk, span, &child->spans[i]))
                return false;
    }
    return true;
}

bool region_foreach_slab(const Region *region,
                         bool (*visit)(const struct trace_slab *slab, void *context), void *context)
{
    SlabWalk walk;
    walk.slab.rank = region ? region->rank : 0;
    walk.visit = visit;
    walk.context = context;
    return !region || walk_slabs(&walk, region);
}

static bool count_piece(const Box *box, void *count)
{
    (void)box;
    return ++*(int *)count <= MAX_COUNTED_PIECES;
}

char *region_describe(const Region *region)
{
    if (!region)
        return g_strdup("nothing");
    Box box;
    GString *text = g_string_new(region->inexact ? "at most " : "");
    if (!region_bounds(region, &box)) {
        int count = 0;
        region_foreach_box(region, count_piece, &count);
        if (count > MAX_COUNTED_PIECES)
            g_string_append(text, "very many pieces within ");
        else
            g_string_append_printf(text, "%d pieces within ", count);
    }
    g_string_append_c(text, '[');
    for (int axis = 0; axis < box.rank; axis++)
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT, axis ? ", " : "",
                               box.start[axis], box.start[axis] + box.length[axis]);
    g_string_append(text, box.rank ? "]" : "()]");
    return g_string_free(text, FALSE);
}
