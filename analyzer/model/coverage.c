/* From an operation's text, which may be corrupt, to the elements that its calls touched. */
#include "model/coverage.h"

/* A strided selection that moves is spelled out up to so many times, and else widened. */
#define MAX_REPEATS 65536

/* Adds the slab as moved 0 to `calls` - 1 times by `step`, which is positive. */
static void add_moving_slab(RegionBuilder *builder, struct trace_slab *slab, int axis,
                            int64_t calls, int64_t step)
{
    struct trace_span *span = &slab->spans[axis];
    if (span->count > 1 && span->count * span->stride == step) {
        span->count *= calls;
        region_builder_add_slab(builder, slab);
        return;
    }
    if (step <= span->block) {
        span->block += (calls - 1) * step;
        calls = 1;
    }
    /* Blocks and calls play the same part, so the fewer of them are spelled out. */
    if (calls > span->count) {
        struct trace_span blocks = *span;
        *span = (struct trace_span){blocks.start, calls, step, blocks.block};
        calls = blocks.count;
        step = blocks.stride;
    }
    if (calls > MAX_REPEATS) {
        span->block += (calls - 1) * step;
        calls = 1;
        region_builder_widen(builder);
    }
    for (int64_t call = 0; call < calls; call++, span->start += step)
        region_builder_add_slab(builder, slab);
}

static bool add_calls(RegionBuilder *builder, struct trace_slab *slab, const Operation *operation)
{
    if (operation->calls <= 1 || operation->advance == 0) {
        region_builder_add_slab(builder, slab);
        return true;
    }
    if (operation->axis >= slab->rank)
        return false;
    struct trace_span *span = &slab->spans[operation->axis];
    int64_t step = ABS((int64_t)operation->advance), travel = (operation->calls - 1) * step;
    if (operation->advance < 0)
        span->start -= travel;
    if (span->start < 0 || trace_span_stop(span) + travel > TRACE_MAX_COORDINATE)
        return false;
    add_moving_slab(builder, slab, operation->axis, operation->calls, step);
    return true;
}

static bool add_selection(RegionBuilder *builder, const Operation *operation, int rank)
{
    const char *cursor = operation->selection;
    struct trace_slab slab;
    while (trace_slab_parse(&cursor, &slab))
        if (slab.rank != rank || !add_calls(builder, &slab, operation))
            return false;
    return *cursor == '\0';
}

Region *region_of_dataset(const Dataset *dataset)
{
    Box box = {.rank = MAX(dataset->rank, 0)};
    for (int axis = 0; axis < box.rank; axis++)
        box.length[axis] = dataset->shape[axis];
    g_autoptr(Region) whole = region_of_box(&box);
    return dataset->rank >= 0 ? region_ref(whole) : region_widened(whole);
}

void region_builder_add_operation(RegionBuilder *builder, const Operation *operation,
                                  const Dataset *dataset)
{
    if (!operation->selection || !add_selection(builder, operation, dataset->rank)) {
        g_autoptr(Region) whole = region_of_dataset(dataset);
        region_builder_add(builder, whole);
        region_builder_widen(builder);
    } else if (operation->inexact) {
        region_builder_widen(builder);
    }
}

Region *region_of_operation(const Operation *operation, const Dataset *dataset)
{
    RegionBuilder *builder = region_builder_new();
    region_builder_add_operation(builder, operation, dataset);
    return region_builder_finish(builder);
}

Region *region_of_selection(const char *selection, const Dataset *dataset)
{
    return region_of_operation(&(Operation){.selection = selection}, dataset);
}
