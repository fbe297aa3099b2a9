#include "ingest/plain/elements.h"

#include "ingest/plain/plain.h"

/* Selects the stored array's elements from `first` up to `end`, in row-major order, where they are
 * the dataset's. That takes at most two boxes for each axis. Returns their number of elements. */
static int64_t select_range(GString *selection, const Extent *extent, int64_t first, int64_t end)
{
    int rank = extent->dataset->rank;
    const int64_t *origin = extent->geometry, *held = origin + rank, *stored = held + rank;
    int64_t selected = 0;

    if (rank == 0) {
        plain_select_box(selection, 0, NULL, NULL);
        return 1;
    }
    while (first < end) {
        /* The box runs along `axis`, and spans all the axes after it. */
        int axis = rank - 1;
        int64_t unit = 1;
        while (axis > 0 && stored[axis] > 0 && stored[axis] <= (end - first) / unit &&
               first % (unit * stored[axis]) == 0)
            unit *= stored[axis--];

        int64_t start[TRACE_MAX_RANK], length[TRACE_MAX_RANK], rest = first, steps = 0;
        int64_t elements = 1;
        for (int each = rank - 1; each >= 0; each--) {
            if (stored[each] <= 0)
                return selected;
            int64_t place = rest % stored[each];
            int64_t count = each > axis ? stored[each] : 1;
            if (each == axis)
                count = steps = MIN(stored[each] - place, (end - first) / unit);
            rest /= stored[each];
            start[each] = origin[each] + place;
            length[each] = CLAMP(held[each] - place, 0, count);
            elements *= length[each];
        }
        if (rest > 0)
            return selected;
        if (elements > 0)
            plain_select_box(selection, rank, start, length);
        selected += elements;
        first += steps * unit;
    }
    return selected;
}

int64_t elements_select(GString *selection, const Extent *extent, int64_t first, int64_t end)
{
    const Dataset *dataset = extent->dataset;
    int64_t size = dataset->element_size;
    int rank = dataset->rank;

    g_string_truncate(selection, 0);
    if (!extent->filtered)
        return MIN(end - first,
                   size * select_range(selection, extent, first / size, (end + size - 1) / size));

    double elements = (double)(end - first) / (double)(extent->end - extent->offset);
    for (int axis = 0; axis < rank; axis++)
        elements *= (double)extent->geometry[rank + axis];
    plain_select_box(selection, rank, extent->geometry, extent->geometry + rank);
    return dataset_bytes(dataset, (int64_t)elements);
}
