/* Unites many pieces. Those that are one span of the first axis are sorted and joined in batches.
 * The results go on a stack, where each is united with its neighbour once they are of like size. */
#include "region/tree.h"

#include <stdlib.h>

/* A batch is as large as what it will be united with, within these bounds. */
enum { LEAST_BATCH = 1 << 16, MOST_BATCH = 1 << 20 };

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_SPANS = 512 };

struct RegionBuilder {
    Region *first;    /* most builders never get a second piece */
    GArray *loose;    /* Span, in any order; they may overlap */
    GPtrArray *stack; /* Region, the heaviest first */
    Region *inner;    /* the later axes of the last slab, which the next is likely to share */
    bool inexact;
};

RegionBuilder *region_builder_new(void)
{
    return g_new0(RegionBuilder, 1);
}

static Region *stack_pop(RegionBuilder *builder)
{
    return g_ptr_array_steal_index(builder->stack, builder->stack->len - 1);
}

/* Takes over the reference. */
static void stack_push(RegionBuilder *builder, Region *region)
{
    if (!region)
        return;
    if (!builder->stack)
        builder->stack = g_ptr_array_new();
    while (builder->stack->len) {
        const Region *top = g_ptr_array_index(builder->stack, builder->stack->len - 1);
        if (top->weight / 2 > region->weight)
            break;
        g_autoptr(Region) older = stack_pop(builder);
        g_autoptr(Region) newer = region;
        region = region_union(older, newer);
    }
    g_ptr_array_add(builder->stack, region);
}

static int compare_spans(const void *a, const void *b)
{
    const Span *x = a, *y = b;
    return x->start != y->start ? COMPARE(x->start, y->start) : COMPARE(x->stop, y->stop);
}

static inline uint64_t sort_key(const Span *span, bool by_start)
{
    return (uint64_t)(by_start ? span->start : span->stop - span->start);
}

/* A radix sort that skips the digits in which all agree; qsort took most of a report's time. */
static void sort_spans(Span *spans, guint count)
{
    if (count < FEW_SPANS) {
        qsort(spans, count, sizeof *spans, compare_spans);
        return;
    }
    uint64_t varying[2] = {0};
    bool sorted = true;
    for (guint i = 1; i < count; i++) {
        sorted = sorted && compare_spans(&spans[i - 1], &spans[i]) <= 0;
        for (int by_start = 0; by_start < 2; by_start++)
            varying[by_start] |= sort_key(&spans[i], by_start) ^ sort_key(spans, by_start);
    }
    if (sorted)
        return;
    g_autofree Span *other = g_new(Span, count);
    Span *from = spans, *to = other;
    for (int by_start = 0; by_start < 2; by_start++) {
        while (varying[by_start]) {
            int shift = __builtin_ctzll(varying[by_start]);
            varying[by_start] &= ~((uint64_t)(DIGITS - 1) << shift);
            guint places[DIGITS + 1] = {0};
            for (guint i = 0; i < count; i++)
                places[(sort_key(&from[i], by_start) >> shift) % DIGITS + 1]++;
            for (int digit = 1; digit < DIGITS; digit++)
                places[digit] += places[digit - 1];
            for (guint i = 0; i < count; i++)
                to[places[(sort_key(&from[i], by_start) >> shift) % DIGITS]++] = from[i];
            Span *filled = to;
            to = from;
            from = filled;
        }
    }
    if (from != spans)
        memcpy(spans, from, count * sizeof *spans);
}

/* Unites the children of the spans from *place on that cover the same stretch, and moves past. */
static Region *unite_children(RegionBuilder *builder, guint *place)
{
    const Span *spans = (const Span *)builder->loose->data, *first = &spans[*place];
    RegionBuilder *children = NULL;
    while (++*place < builder->loose->len && compare_spans(first, &spans[*place]) == 0) {
        if (spans[*place].child == first->child)
            continue;
        if (!children) {
            children = region_builder_new();
            region_builder_add(children, first->child);
        }
        region_builder_add(children, spans[*place].child);
    }
    Region *child = children ? region_builder_finish(children) : region_ref(first->child);
    builder->inexact |= child->inexact;
    return tree_with_exactness(child, true);
}

static void join_loose_spans(RegionBuilder *builder)
{
    sort_spans((Span *)builder->loose->data, builder->loose->len);
    Line line = {0};
    for (guint place = 0; place < builder->loose->len;) {
        Span span = g_array_index(builder->loose, Span, place);
        g_autoptr(Region) child = unite_children(builder, &place);
        Span *last = line.length ? &line.spans[line.length - 1] : NULL;
        if (last && span.start < last->stop && tree_equal(last->child, child)) {
            last->stop = MAX(last->stop, span.stop);
            continue;
        }
        if (last && span.start < last->stop)
            stack_push(builder, line_finish(&line, 0));
        line_append(&line, span.start, span.stop, child);
    }
    stack_push(builder, line_finish(&line, 0));
    FOR_EACH_VALUE (Span, span, builder->loose)
        region_unref(span->child);
    g_array_set_size(builder->loose, 0);
}

static int64_t stack_weight(const RegionBuilder *builder)
{
    int64_t weight = 0;
    FOR_EACH (Region, region, builder->stack)
        weight += region->weight;
    return weight;
}

static void add_span(RegionBuilder *builder, Span span)
{
    if (!builder->loose)
        builder->loose = g_array_new(FALSE, FALSE, sizeof(Span));
    if (builder->loose->len) {
        Span *last = &g_array_index(builder->loose, Span, builder->loose->len - 1);
        if (span.start >= last->start && span.start <= last->stop &&
            tree_equal(last->child, span.child)) {
            last->stop = MAX(last->stop, span.stop);
            return;
        }
    }
    region_ref(span.child);
    g_array_append_val(builder->loose, span);
    if (builder->loose->len % LEAST_BATCH == 0 &&
        builder->loose->len >= MIN(stack_weight(builder), MOST_BATCH))
        join_loose_spans(builder);
}

static void add_tree(RegionBuilder *builder, Region *region)
{
    if (region->length == 1 && !region->spans[0].child->period)
        add_span(builder, region->spans[0]);
    else
        stack_push(builder, region_ref(region));
}

void region_builder_add(RegionBuilder *builder, Region *region)
{
    if (!region || region == builder->first)
        return;
    builder->inexact |= region->inexact;
    if (builder->first)
        add_tree(builder, region);
    else
        builder->first = region_ref(region);
}

static Region *tree_of_spans(const struct trace_span *spans, int rank)
{
    if (rank == 0)
        return tree_leaf(NO_LABEL);
    g_autoptr(Region) child = tree_of_spans(spans + 1, rank - 1);
    g_autoptr(Region) pattern = NULL;
    Line line = {0};
    if (spans->count > 1 && spans->stride > spans->block) {
        int64_t start = spans->start % spans->stride, stop = start + spans->block;
        if (stop > spans->stride)
            line_append(&line, 0, stop - spans->stride, child);
        line_append(&line, start, MIN(stop, spans->stride), child);
        pattern = line_finish(&line, spans->stride);
    }
    line_append(&line, spans->start, trace_span_stop(spans), pattern ? pattern : child);
    return line_finish(&line, 0);
}

Region *region_of_slab(const struct trace_slab *slab)
{
    return tree_of_spans(slab->spans, slab->rank);
}

static bool is_box_of_spans(const Region *node, const struct trace_span *spans, int rank)
{
    if (!node || !node->solid || node->rank != rank)
        return false;
    for (int axis = 0; axis < rank; axis++) {
        Interval bounds = tree_bounds(node)[axis];
        if (spans[axis].count != 1 || spans[axis].start != bounds.start ||
            spans[axis].block != bounds.stop - bounds.start)
            return false;
    }
    return true;
}

void region_builder_add_slab(RegionBuilder *builder, const struct trace_slab *slab)
{
    /* Any two scattered calls make a run, whose pattern would cut across all other pieces. */
    const struct trace_span *span = slab->spans;
    if (!builder->first || slab->rank == 0 || span->count > 2) {
        g_autoptr(Region) region = region_of_slab(slab);
        region_builder_add(builder, region);
        return;
    }
    if (!is_box_of_spans(builder->inner, slab->spans + 1, slab->rank - 1)) {
        region_unref(builder->inner);
        builder->inner = tree_of_spans(slab->spans + 1, slab->rank - 1);
    }
    for (int64_t i = 0, start = span->start; i < span->count; i++, start += span->stride)
        add_span(builder, (Span){start, start + span->block, builder->inner});
}

void region_builder_widen(RegionBuilder *builder)
{
    builder->inexact = true;
}

/* Leaves the builder without pieces. */
static Region *take_all(RegionBuilder *builder)
{
    Region *all = g_steal_pointer(&builder->first);
    if (builder->loose) {
        join_loose_spans(builder);
        g_clear_pointer(&builder->loose, g_array_unref);
    }
    while (builder->stack && builder->stack->len) {
        g_autoptr(Region) heavier = stack_pop(builder);
        g_autoptr(Region) lighter = all;
        all = region_union(heavier, lighter);
    }
    return all;
}

void region_builder_limit(RegionBuilder *builder, int64_t pieces)
{
    int64_t held = (builder->first ? builder->first->weight : 0) + stack_weight(builder);
    if (held + (builder->loose ? builder->loose->len : 0) <= pieces)
        return;
    g_autoptr(Region) all = take_all(builder);
    builder->first = all && all->weight > pieces / 2 ? region_around(all) : region_ref(all);
    builder->inexact |= !region_is_exact(builder->first);
}

Region *region_builder_finish(RegionBuilder *builder)
{
    Region *all = take_all(builder);
    if (builder->inexact)
        all = tree_with_exactness(all, false);
    g_clear_pointer(&builder->stack, g_ptr_array_unref);
    region_unref(builder->inner);
    g_free(builder);
    return all;
}
