/* From ranges of an HDF5 file's bytes to the elements of its datasets. */
#include "ingest/plain/direct.h"

/* What one step moved that no known extent holds. */
typedef struct {
    Step *step;
    Operation operation;
} Stray;

typedef struct {
    Workflow *workflow;
    GString *selection;
    GPtrArray *strays;
    GHashTable *stray_of[2]; /* by action, then step */
} Charge;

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

/* Gives `operation` the selection and the bytes that [offset, end) of an extent stand for. */
static void select_elements(Charge *charge, const Extent *extent, int64_t offset, int64_t end,
                            Operation *operation)
{
    const Dataset *dataset = extent->dataset;
    int64_t size = dataset->element_size;
    int rank = dataset->rank;

    operation->bytes = end - offset;
    if (!extent->geometry || size <= 0)
        return;
    g_string_truncate(charge->selection, 0);
    if (extent->filtered) {
        double elements = (double)(end - offset) / (double)(extent->end - extent->offset);
        for (int axis = 0; axis < rank; axis++)
            elements *= (double)extent->geometry[rank + axis];
        plain_select_box(charge->selection, rank, extent->geometry, extent->geometry + rank);
        operation->bytes = dataset_bytes(dataset, (int64_t)elements);
        operation->inexact |= offset > extent->offset || end < extent->end;
    } else {
        int64_t first = (offset - extent->offset) / size;
        int64_t stop = (end - extent->offset + size - 1) / size;
        int64_t elements = select_range(charge->selection, extent, first, stop);
        operation->bytes = MIN(operation->bytes, elements * size);
    }
    operation->selection = workflow_keep(charge->workflow, charge->selection->str);
}

static void note_stray(Charge *charge, const Request *run, int64_t bytes)
{
    Stray *stray = g_hash_table_lookup(charge->stray_of[run->action], run->step);
    if (!stray) {
        stray = g_new(Stray, 1);
        *stray = (Stray){run->step, plain_operation(run)};
        stray->operation.selection = NULL;
        stray->operation.bytes = 0;
        g_ptr_array_add(charge->strays, stray);
        g_hash_table_insert(charge->stray_of[run->action], run->step, stray);
    }
    stray->operation.began = MIN(stray->operation.began, run->began);
    stray->operation.ended = MAX(stray->operation.ended, run->ended);
    stray->operation.bytes += bytes;
}

/* `repeats`: how many times, on average, the run moved each byte of the range. */
static void charge_range(Charge *charge, const Request *run, const Extent *range, double repeats)
{
    const GArray *extents = run->opening->file->extents;
    int64_t placed_up_to = range->offset, stray_bytes = 0;

    for (const Extent *extent = NULL;
         (extent = extents_next(extents, extent, range->offset, range->end));) {
        if (!dataset_exists_at(extent->dataset, run->ended))
            continue;
        int64_t offset = MAX(range->offset, extent->offset), end = MIN(range->end, extent->end);
        int64_t moved = (int64_t)((double)(end - offset) * repeats);
        Operation operation = plain_operation(run);
        operation.seconds *= (float)moved / (float)MAX(operation.bytes, 1);
        operation.calls =
            (int32_t)MIN(MAX((moved + run->size - 1) / run->size, 1), operation.calls);
        /* One call tells where a whole total went, which holds only if there is one dataset. */
        operation.inexact |= run->count > MAX_REQUESTS_IN_RUN ||
                             (run->condensed && run->opening->file->datasets->len > 1);
        operation.selection = NULL;
        select_elements(charge, extent, offset, end, &operation);
        operation.bytes = (int64_t)((double)operation.bytes * repeats);
        plain_add(charge->workflow, run->step, extent->dataset, &operation, moved);

        stray_bytes += MAX(offset - placed_up_to, 0);
        placed_up_to = MAX(placed_up_to, end);
    }
    stray_bytes += range->end - placed_up_to;
    if (stray_bytes > 0)
        note_stray(charge, run, stray_bytes);
}

static void charge_run(Charge *charge, const Request *run)
{
    g_autoptr(GArray) ranges = extents_new();

    extents_add_request(ranges, run, NULL);
    FOR_EACH_VALUE (Extent, range, ranges) {
        double moved = (double)plain_operation(run).bytes / ranges->len;
        charge_range(charge, run, range, moved / (double)(range->end - range->offset));
    }
}

static bool was_written(const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset->accesses)
        FOR_EACH_VALUE (Operation, operation, access->operations)
            if (operation->action == TRACE_WRITE && operation->route != ROUTE_PLAIN)
                return true;
    return false;
}

/* The datasets that stray bytes may be of, since their own were not all found. Stray writes are
 * taken to fill those that HDF5 left empty, if there are any. */
static GPtrArray *find_suspects(const File *file, enum trace_action action, GHashTable *located)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) empty = g_ptr_array_new();

    FOR_EACH (Dataset, dataset, file->datasets) {
        if (g_hash_table_contains(located, dataset) || dataset->layout == TRACE_LAYOUT_VIRTUAL)
            continue;
        g_ptr_array_add(all, dataset);
        if (action == TRACE_WRITE && !was_written(dataset))
            g_ptr_array_add(empty, dataset);
    }
    return empty->len ? g_steal_pointer(&empty) : g_steal_pointer(&all);
}

/* If no dataset is suspect, stray bytes are metadata. */
static void charge_strays(const Charge *charge, const File *file, GHashTable *located)
{
    g_autoptr(GPtrArray) of_reads = find_suspects(file, TRACE_READ, located);
    g_autoptr(GPtrArray) of_writes = find_suspects(file, TRACE_WRITE, located);

    FOR_EACH (Stray, stray, charge->strays) {
        Operation operation = stray->operation;
        const GPtrArray *suspects = operation.action == TRACE_READ ? of_reads : of_writes;
        operation.inexact = true;
        operation.calls = 1;
        operation.seconds = 0;
        if (suspects->len > 1)
            operation.bytes = 0;
        FOR_EACH (Dataset, dataset, suspects)
            if (dataset_exists_at(dataset, operation.began) ||
                dataset_exists_at(dataset, operation.ended))
                plain_add(charge->workflow, stray->step, dataset, &operation, 0);
    }
}

void direct_charge_parts(Workflow *workflow, const File *file, const GPtrArray *openings,
                         GHashTable *located)
{
    g_autoptr(GString) selection = g_string_new(NULL);
    g_autoptr(GPtrArray) strays = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) reads = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) writes = g_hash_table_new(NULL, NULL);
    Charge charge = {workflow, selection, strays, {[TRACE_READ] = reads, [TRACE_WRITE] = writes}};

    FOR_EACH (Opening, opening, openings)
        FOR_EACH_VALUE (Request, run, opening->requests)
            charge_run(&charge, run);
    if (strays->len > 0)
        charge_strays(&charge, file, located);
}
