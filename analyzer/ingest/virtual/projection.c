/* An element's rank on an axis is its place among the coordinates that a slab selects there. A part
 * goes from coordinates to ranks, from one slab's ranks to the other's, and back to coordinates. */
#include "ingest/virtual/projection.h"

#define MAX_STEPS (1 << 20)

typedef struct trace_slab Slab;
typedef struct trace_span Stride;

typedef struct {
    const Slab *from, *to;
    int same_axis[TRACE_MAX_RANK]; /* for each axis of `to`, one of `from`; -1: its size is 1 */
    bool reshapes;
    RegionBuilder *result;
    int64_t steps_left;
} Projection;

static int64_t size_of(const Stride *span)
{
    return span->count * span->block;
}

static Stride unbroken(int64_t start, int64_t length)
{
    return (Stride){start, 1, length, length};
}

static Stride strided(int64_t start, int64_t count, int64_t stride, int64_t block)
{
    if (count == 1 || stride == block)
        return unbroken(start, count * block);
    return (Stride){start, count, stride, block};
}

/* Whether the slabs have the same sizes, but for axes of size 1. */
static bool match_axes(Projection *work)
{
    int next = 0;
    for (int axis = 0; axis < work->to->rank; axis++) {
        work->same_axis[axis] = -1;
        if (size_of(&work->to->spans[axis]) == 1)
            continue;
        while (next < work->from->rank && size_of(&work->from->spans[next]) == 1)
            next++;
        if (next == work->from->rank ||
            size_of(&work->from->spans[next]) != size_of(&work->to->spans[axis]))
            return false;
        work->same_axis[axis] = next++;
    }
    return true;
}

/* Adds `ranks` of the target, in which the axes before `axis` are coordinates already. */
static void place(Projection *work, Slab *ranks, int axis)
{
    if (--work->steps_left < 0)
        return;
    if (axis == ranks->rank) {
        region_builder_add_slab(work->result, ranks);
        return;
    }
    const Stride wanted = ranks->spans[axis], *to = &work->to->spans[axis];
    if (to->count == 1 || (to->block == 1 && wanted.block == 1)) {
        int64_t scale = to->count == 1 ? 1 : to->stride;
        ranks->spans[axis] = strided(to->start + wanted.start * scale, wanted.count,
                                     wanted.stride * scale, wanted.block);
        place(work, ranks, axis + 1);
        ranks->spans[axis] = wanted;
        return;
    }
    for (int64_t i = 0; i < wanted.count && work->steps_left >= 0; i++) {
        int64_t at = wanted.start + i * wanted.stride, stop = at + wanted.block;
        while (at < stop) {
            int64_t within = at % to->block, whole = within ? 0 : (stop - at) / to->block;
            int64_t start = to->start + at / to->block * to->stride + within;
            ranks->spans[axis] = whole ? strided(start, whole, to->stride, to->block)
                                       : unbroken(start, MIN(to->block - within, stop - at));
            at += size_of(&ranks->spans[axis]);
            place(work, ranks, axis + 1);
        }
    }
    ranks->spans[axis] = wanted;
}

/* Adds the target's elements from `at` to `stop`, counted in row-major order, as few boxes. */
static void place_run(Projection *work, int64_t at, int64_t stop)
{
    Slab box = {.rank = work->to->rank};
    while (at < stop) {
        int64_t rest = at, volume = 1;
        bool whole = true; /* the box takes all of the later axes */
        for (int axis = box.rank - 1; axis >= 0; axis--) {
            int64_t size = size_of(&work->to->spans[axis]), rank = rest % size;
            int64_t length = whole ? MIN(size - rank, (stop - at) / volume) : 1;
            box.spans[axis] = unbroken(rank, length);
            whole &= length == size;
            volume *= length;
            rest /= size;
        }
        place(work, &box, 0);
        at += volume;
    }
}

/* Cuts `ranks` into row-major runs. `before` is the place of the axes before `axis`. */
static void place_runs(Projection *work, const Slab *ranks, int axis, int64_t before)
{
    int64_t volume = 1;
    bool whole = true;
    for (int later = axis + 1; later < ranks->rank; later++) {
        volume *= size_of(&work->from->spans[later]);
        whole &= size_of(&ranks->spans[later]) == size_of(&work->from->spans[later]);
    }
    const Stride *span = &ranks->spans[axis];
    before *= size_of(&work->from->spans[axis]);
    for (int64_t i = 0; i < span->count && work->steps_left >= 0; i++) {
        int64_t start = before + span->start + i * span->stride, stop = start + span->block;
        if (whole)
            place_run(work, start * volume, stop * volume);
        for (int64_t at = start; !whole && at < stop && work->steps_left >= 0; at++)
            place_runs(work, ranks, axis + 1, at);
    }
}

static void change_slabs(Projection *work, const Slab *ranks)
{
    if (work->reshapes) {
        place_runs(work, ranks, 0, 0);
        return;
    }
    Slab moved = {.rank = work->to->rank};
    for (int axis = 0; axis < moved.rank; axis++) {
        int same = work->same_axis[axis];
        moved.spans[axis] = same < 0 ? unbroken(0, 1) : ranks->spans[same];
    }
    place(work, &moved, 0);
}

static int64_t rank_of(const Stride *span, int64_t coordinate)
{
    int64_t offset = coordinate - span->start;
    return offset / span->stride * span->block + offset % span->stride;
}

/* `part` has ranks on the axes before `axis`, and coordinates from there on. */
static void take_ranks(Projection *work, Slab *part, int axis)
{
    if (axis == part->rank) {
        change_slabs(work, part);
        return;
    }
    const Stride span = part->spans[axis], *from = &work->from->spans[axis];
    bool evenly = from->count == 1 || span.stride % from->stride == 0;
    for (int64_t i = 0; i < (evenly ? 1 : span.count) && work->steps_left >= 0; i++) {
        int64_t first = rank_of(from, span.start + i * span.stride);
        int64_t stride = rank_of(from, span.start + span.stride) - first;
        part->spans[axis] = strided(first, evenly ? span.count : 1, stride, span.block);
        take_ranks(work, part, axis + 1);
    }
    part->spans[axis] = span;
}

static bool project_slab(const Slab *slab, void *context)
{
    Projection *work = context;
    Slab part = *slab;
    take_ranks(work, &part, 0);
    return work->steps_left >= 0;
}

Region *projection_apply(Region *part, Region *from, const Slab *from_slab, Region *to,
                         const Slab *to_slab)
{
    int64_t elements = region_elements(from);
    if (elements != region_elements(to) || elements == INT64_MAX || !region_is_exact(from) ||
        !region_is_exact(to))
        return region_widened(to);
    if (region_elements(part) == elements)
        return region_is_exact(part) ? region_ref(to) : region_widened(to);
    if (!from_slab || !to_slab)
        return region_widened(to);

    Projection work = {
        .from = from_slab, .to = to_slab, .result = region_builder_new(), .steps_left = MAX_STEPS};
    work.reshapes = !match_axes(&work);
    bool finished = region_foreach_slab(part, project_slab, &work);
    if (!region_is_exact(part))
        region_builder_widen(work.result);
    g_autoptr(Region) projected = region_builder_finish(work.result);
    return finished ? region_ref(projected) : region_widened(to);
}
