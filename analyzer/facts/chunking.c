#include "facts/chunking.h"

#include <math.h>
#include <string.h>

typedef struct {
    Pattern pattern;
    int64_t calls;
} Vote;

/* Calls walk along an axis if this share of them go on from the one before. */
#define WALKING_SHARE 0.7

static bool selects_values(const Operation *operation)
{
    return operation->selection && operation->action != TRACE_RESIZE &&
           !operation_is_footprint(operation) &&
           (operation->route == ROUTE_SELECTION || operation->route == ROUTE_VIRTUAL);
}

static bool first_slab(const Operation *operation, int rank, struct trace_slab *slab)
{
    const char *cursor = operation->selection;
    return selects_values(operation) && trace_slab_parse(&cursor, slab) && slab->rank == rank;
}

/* The one axis along which the second selection goes on from the first, or -1. */
static int axis_between(const struct trace_slab *from, const struct trace_slab *to)
{
    int moved = -1;
    for (int axis = 0; axis < MIN(from->rank, to->rank); axis++) {
        if (from->spans[axis].start == to->spans[axis].start)
            continue;
        if (moved >= 0 || to->spans[axis].start < trace_span_stop(&from->spans[axis]))
            return -1;
        moved = axis;
    }
    return moved;
}

/* A majority vote in one pass: unlike selections cancel each other's calls. */
static void cast(Vote *leader, const Pattern *pattern, int rank, int64_t calls)
{
    if (memcmp(leader->pattern.lengths, pattern->lengths, rank * sizeof *pattern->lengths) == 0) {
        leader->calls += calls;
        if (pattern->axis >= 0)
            leader->pattern.axis = pattern->axis;
    } else if (calls > leader->calls) {
        *leader = (Vote){*pattern, calls - leader->calls};
    } else {
        leader->calls -= calls;
    }
}

bool pattern_of_access(const Access *access, Pattern *pattern)
{
    int rank = access->dataset->rank;
    Vote leader = {.pattern.axis = -1};
    struct trace_slab slab, previous = {0};
    int64_t calls = 0, walking = 1;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (!first_slab(operation, rank, &slab))
            continue;
        Pattern own = {.axis = operation->calls > 1 && operation->advance
                                   ? operation->axis
                                   : axis_between(&previous, &slab)};
        for (int axis = 0; axis < rank; axis++)
            own.lengths[axis] = slab.spans[axis].block;
        cast(&leader, &own, rank, operation->calls);
        previous = slab;
        calls += operation->calls;
        walking += own.axis >= 0 ? operation->calls : 0;
    }
    *pattern = leader.pattern;
    if ((double)walking < WALKING_SHARE * (double)calls)
        pattern->axis = -1;
    return rank > 0 && pattern->lengths[0] > 0;
}

static double chunks_in_range(int64_t start, int64_t stop, int64_t chunk)
{
    int64_t count = (stop - 1) / MAX(1, chunk) - start / MAX(1, chunk) + 1;
    return (double)count;
}

static double chunks_in_slab(const struct trace_slab *slab, const int64_t *chunks)
{
    double count = 1;
    for (int axis = 0; axis < slab->rank; axis++) {
        const struct trace_span *span = &slab->spans[axis];
        double block = chunks_in_range(span->start, span->start + span->block, chunks[axis]);
        count *= MIN(block * span->count,
                     chunks_in_range(span->start, trace_span_stop(span), chunks[axis]));
    }
    return count;
}

double chunks_around(const Access *access, const int64_t *chunks)
{
    g_autoptr(Region) region = region_union(access->read, access->written);
    Box box;
    if (!region)
        return 0;
    region_bounds(region, &box);
    double count = 1;
    for (int axis = 0; axis < MIN(box.rank, access->dataset->rank); axis++)
        count *= chunks_in_range(box.start[axis], box.start[axis] + box.length[axis], chunks[axis]);
    return count;
}

double chunks_touched(const Access *access, const int64_t *chunks)
{
    double total = 0, most_in_a_call = chunks_around(access, chunks);
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (!selects_values(operation))
            continue;
        double count = 0;
        struct trace_slab slab;
        for (const char *cursor = operation->selection; trace_slab_parse(&cursor, &slab);)
            count += slab.rank == access->dataset->rank ? chunks_in_slab(&slab, chunks) : 0;
        total += MIN(count, most_in_a_call) * MAX(1, operation->calls);
    }
    return total;
}

double chunks_size(const Dataset *dataset, const int64_t *chunks)
{
    double bytes = MAX(1, dataset->element_size);
    for (int axis = 0; axis < dataset->rank; axis++)
        bytes *= chunks[axis];
    return bytes;
}

static void grow(const Dataset *dataset, int64_t *chunks, int axis, int64_t least)
{
    double wanted = chunks[axis] * ceil(least / chunks_size(dataset, chunks));
    chunks[axis] = (int64_t)MAX(chunks[axis], MIN(wanted, dataset->shape[axis]));
}

void chunks_fit(const Dataset *dataset, int64_t *chunks, int axis, int64_t least, int64_t most)
{
    for (int i = 0; i < dataset->rank; i++)
        chunks[i] = MAX(1, MIN(chunks[i], dataset->shape[i]));
    if (axis >= 0 && axis < dataset->rank)
        grow(dataset, chunks, axis, least);
    for (int i = dataset->rank - 1; i >= 0; i--)
        grow(dataset, chunks, i, least);

    /* Halving the outer axes first keeps rows whole. */
    for (int i = 0; i < dataset->rank; i++)
        while (chunks[i] > 1 && chunks_size(dataset, chunks) > most)
            chunks[i] = (chunks[i] + 1) / 2;
}

json_t *chunks_json(const Dataset *dataset, const int64_t *chunks)
{
    json_t *lengths = json_array();
    for (int axis = 0; axis < dataset->rank; axis++)
        json_array_append_new(lengths, json_integer(chunks[axis]));
    return lengths;
}
