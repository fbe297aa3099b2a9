/* Operations whose order does not matter are applied together, step by step: all the reads between
 * two writes, and the writes between two reads unless different steps wrote the same element. Most
 * datasets thus take one write and one read, however many calls there were. */
#include "lineage/replay.h"

#include "lineage/order.h"
#include "lineage/races.h"

/* Few enough that one overlap does not send a long stretch of writes down the slow path. */
#define MAX_TURNS 4096

typedef struct Cursor Cursor;

/* So many of an access's reads, or of its writes, from some operation on. */
typedef struct {
    Cursor *cursor;
    guint start, count;
} OperationRange;

/* How far the replay has come in one access. */
struct Cursor {
    const Access *access;
    guint next;
    guint counts[2];        /* of all its reads and writes */
    OperationRange waiting; /* its part of the batch */
    RegionAccess gathered;
    Version *version;              /* that its last writes went into */
    OperationRange version_writes; /* those writes */
};

typedef struct {
    const Workflow *workflow;
    Dataset *dataset;
    History *history;
    RaceSearch *search; /* NULL if there is one step */
    bool writers_apart;
    GPtrArray *batch; /* Cursor */
    GArray *turns;    /* OperationRange: the order of a batch of writes, if that may matter */
    enum trace_action batch_action;
    const Operation *last_change; /* the write or resize that ended last */
    Box extent;                   /* after the last resize; rank -1: there was none */
} Replay;

static const Operation *operation_at(const Cursor *cursor, guint place)
{
    return &g_array_index(cursor->access->operations, Operation, place);
}

/* A virtual dataset holds its definition alone: what is written through it lands in its sources. */
static bool takes_effect(const Dataset *dataset, const Operation *operation)
{
    return !dataset->mappings || operation->action == TRACE_READ ||
           operation->route == ROUTE_DEFINITION;
}

static int compare_starts(const void *first, const void *second)
{
    return COMPARE((*(Access *const *)first)->first, (*(Access *const *)second)->first);
}

/* Only steps that run at once can race or take turns, so each wave of them is counted alone. */
static bool writers_are_apart(const Workflow *workflow, const Dataset *dataset)
{
    g_autoptr(GPtrArray) writers = NULL;
    FOR_EACH (Access, access, dataset->accesses)
        if (access->written)
            list_add(&writers, access);
    if (list_length(writers) <= 1)
        return true;
    g_ptr_array_sort(writers, compare_starts);

    g_autoptr(GPtrArray) wave = g_ptr_array_new();
    Time end = INT64_MIN;
    FOR_EACH (Access, access, writers) {
        if (access->first - order_slack(workflow) > end) {
            if (!regions_are_disjoint(wave))
                return false;
            g_ptr_array_set_size(wave, 0);
        }
        g_ptr_array_add(wave, access->written);
        end = MAX(end, access->last);
    }
    return regions_are_disjoint(wave);
}

static RegionAccess gather(const Replay *replay, OperationRange range, enum trace_action action)
{
    const Access *access = range.cursor->access;
    bool everything = range.count == range.cursor->counts[action];
    RegionBuilder *builder = region_builder_new();
    if (everything)
        region_builder_add(builder, action == TRACE_READ ? access->read : access->written);

    Time first = operation_at(range.cursor, range.start)->began;
    RegionAccess gathered = {.step = access->step, .first = first, .last = first};
    for (guint i = range.start; range.count; i++) {
        const Operation *operation = operation_at(range.cursor, i);
        if (operation->action != action || !takes_effect(replay->dataset, operation))
            continue;
        if (!everything)
            region_builder_add_operation(builder, operation, replay->dataset);
        gathered.last = MAX(gathered.last, operation->ended);
        gathered.seconds += operation->seconds;
        range.count--;
    }
    gathered.region = region_builder_finish(builder);
    return gathered;
}

/* A version's region is gathered only once it is whole. Most take all of a step's writes, and then
 * share the access's region. */
static void complete_version(const Replay *replay, const Cursor *cursor)
{
    if (cursor->version)
        cursor->version->region = gather(replay, cursor->version_writes, TRACE_WRITE).region;
}

static void apply_write(Replay *replay, OperationRange range, const RegionAccess *write,
                        Region *contested)
{
    Cursor *cursor = range.cursor;
    Version *version = history_write(replay->history, write, contested);
    if (!version || version == cursor->version) {
        cursor->version_writes.count += range.count;
        return;
    }
    complete_version(replay, cursor);
    cursor->version = version;
    cursor->version_writes = range;
}

static void apply(Replay *replay, OperationRange range, RegionAccess gathered)
{
    if (replay->batch_action == TRACE_READ)
        history_read(replay->history, &gathered, false);
    else
        apply_write(replay, range, &gathered, NULL);
}

/* Where the steps of a batch of writes took turns, and wrote over each other. */
static bool needs_turns(const Replay *replay)
{
    if (replay->turns->len <= replay->batch->len)
        return false;
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    FOR_EACH (Cursor, cursor, replay->batch)
        g_ptr_array_add(regions, cursor->gathered.region);
    return !regions_are_disjoint(regions);
}

static void apply_batch(Replay *replay)
{
    FOR_EACH (Cursor, cursor, replay->batch)
        cursor->gathered = gather(replay, cursor->waiting, replay->batch_action);
    bool by_turns = needs_turns(replay);
    for (guint i = 0; by_turns && i < replay->turns->len; i++) {
        OperationRange range = g_array_index(replay->turns, OperationRange, i);
        RegionAccess turn = gather(replay, range, TRACE_WRITE);
        apply(replay, range, turn);
        region_unref(turn.region);
    }
    FOR_EACH (Cursor, cursor, replay->batch) {
        if (!by_turns)
            apply(replay, cursor->waiting, cursor->gathered);
        region_unref(cursor->gathered.region);
        cursor->waiting.count = 0;
    }
    g_ptr_array_set_size(replay->batch, 0);
    g_array_set_size(replay->turns, 0);
}

static void add_to_batch(Replay *replay, Cursor *cursor, enum trace_action action)
{
    if (action != replay->batch_action || replay->turns->len == MAX_TURNS)
        apply_batch(replay);
    replay->batch_action = action;
    OperationRange alone = {cursor, cursor->next, 1};
    if (cursor->waiting.count++ == 0) {
        cursor->waiting = alone;
        g_ptr_array_add(replay->batch, cursor);
    }
    if (action == TRACE_READ || replay->writers_apart)
        return;
    GArray *turns = replay->turns;
    if (turns->len && g_array_index(turns, OperationRange, turns->len - 1).cursor == cursor)
        g_array_index(turns, OperationRange, turns->len - 1).count++;
    else
        g_array_append_val(turns, alone);
}

/* A read that raced with the write is credited with the values before it and after it. */
static void apply_doubtful_write(Replay *replay, Cursor *cursor, const Operation *operation,
                                 const Races *races)
{
    g_autoptr(Region) region = region_of_operation(operation, replay->dataset);
    RegionAccess write = {cursor->access->step, region, operation->began, operation->ended,
                          operation->seconds};
    apply_batch(replay);
    FOR_EACH_VALUE (RegionAccess, read, races->reads)
        race_search_charge(replay->search, history_read(replay->history, read, true));
    apply_write(replay, (OperationRange){cursor, cursor->next, 1}, &write, races->contested);
    if (races->crowded)
        cursor->version->crowded = true;
    FOR_EACH_VALUE (RegionAccess, read, races->reads)
        history_read(replay->history, read, true);
}

static void replay_write(Replay *replay, Cursor *cursor, const Operation *operation)
{
    Races races = {0};
    if (replay->search)
        races = race_search_find(replay->search, cursor->access, operation);
    if (races.reads || races.contested || operation->inexact || !operation->selection)
        apply_doubtful_write(replay, cursor, operation, &races);
    else
        add_to_batch(replay, cursor, TRACE_WRITE);
    races_clear(&races);
}

/* The extents after a run of resizes' first and last calls. An empty one has only zeros. */
static bool parse_resize(const Operation *operation, int rank, Box *first, Box *last)
{
    const char *text = operation->selection;
    struct trace_slab slab;
    if (!text || rank <= 0 || operation->axis >= rank || operation->inexact)
        return false;
    bool empty = !*text;
    if (!empty && (!trace_slab_parse(&text, &slab) || *text || slab.rank != rank))
        return false;
    first->rank = rank;
    for (int axis = 0; axis < rank; axis++) {
        first->start[axis] = 0;
        first->length[axis] = empty ? 0 : trace_span_stop(&slab.spans[axis]);
    }
    *last = *first;
    last->length[operation->axis] += (int64_t)MAX(operation->calls - 1, 0) * operation->advance;
    return true;
}

static bool may_shrink(const Box *before, const Box *after)
{
    for (int axis = 0; axis < before->rank; axis++)
        if (after->length[axis] < before->length[axis])
            return true;
    return before->rank < 0;
}

static void drop_beyond(Replay *replay, Step *step, const Operation *operation, const Box *extent)
{
    Box boundless = *extent;
    for (int axis = 0; axis < boundless.rank; axis++)
        boundless.length[axis] = TRACE_MAX_COORDINATE;
    g_autoptr(Region) all = region_of_box(&boundless);
    g_autoptr(Region) kept = region_of_box(extent);
    g_autoptr(Region) cut = region_difference(all, kept);
    apply_batch(replay);
    history_drop(replay->history,
                 &(RegionAccess){step, cut, operation->began, operation->ended, 0});
}

static void replay_resize(Replay *replay, const Cursor *cursor, const Operation *operation)
{
    Box first, last;
    if (!parse_resize(operation, replay->dataset->rank, &first, &last))
        return;
    /* Runs of appends overlap in time, and so do those of a step's ranks: a run may then begin with
     * an extent that others have passed, and yet cut nothing. */
    const Box *smallest = operation->advance < 0 ? &last : &first;
    if (may_shrink(&replay->extent, smallest) &&
        (!replay->last_change || operation_precedes(replay->workflow, replay->dataset->file,
                                                    replay->last_change, operation)))
        drop_beyond(replay, cursor->access->step, operation, smallest);
    replay->extent = last;
}

static void replay_next(Replay *replay, Cursor *cursor)
{
    const Operation *operation = operation_at(cursor, cursor->next);
    if (!takes_effect(replay->dataset, operation))
        return;
    if (operation->action == TRACE_READ) {
        add_to_batch(replay, cursor, TRACE_READ);
        return;
    }
    if (operation->action == TRACE_WRITE)
        replay_write(replay, cursor, operation);
    else
        replay_resize(replay, cursor, operation);
    if (!replay->last_change || operation->ended > replay->last_change->ended)
        replay->last_change = operation;
}

static bool comes_first(const Cursor *a, const Cursor *b)
{
    const Operation *x = operation_at(a, a->next), *y = operation_at(b, b->next);
    if (x->began != y->began)
        return x->began < y->began;
    return x->ended != y->ended ? x->ended < y->ended : a < b;
}

static void sift_down(Cursor **heap, guint length, guint place)
{
    for (guint child; (child = 2 * place + 1) < length; place = child) {
        if (child + 1 < length && comes_first(heap[child + 1], heap[child]))
            child++;
        if (!comes_first(heap[child], heap[place]))
            return;
        Cursor *parent = heap[place];
        heap[place] = heap[child];
        heap[child] = parent;
    }
}

static void replay_in_order(Replay *replay, Cursor *cursors, guint length)
{
    g_autofree Cursor **heap = g_new(Cursor *, length);
    for (guint i = length; i-- > 0;) {
        heap[i] = &cursors[i];
        sift_down(heap, length, i);
    }
    while (length) {
        Cursor *cursor = heap[0];
        replay_next(replay, cursor);
        if (++cursor->next == cursor->access->operations->len)
            heap[0] = heap[--length];
        sift_down(heap, length, 0);
    }
    apply_batch(replay);
}

GPtrArray *replay_dataset(const Workflow *workflow, Dataset *dataset, const guint *cycles)
{
    g_autoptr(GArray) all = g_array_new(FALSE, TRUE, sizeof(Cursor));
    Cursor *cursors = (Cursor *)g_array_set_size(all, list_length(dataset->accesses))->data;
    guint length = 0;
    FOR_EACH (Access, access, dataset->accesses) {
        if (!access->operations || !access->operations->len)
            continue;
        Cursor *cursor = &cursors[length++];
        cursor->access = access;
        FOR_EACH_VALUE (Operation, operation, access->operations)
            if (operation->action <= TRACE_WRITE)
                cursor->counts[operation->action]++;
    }
    if (!length)
        return NULL;

    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(OperationRange));
    Replay replay = {.workflow = workflow,
                     .dataset = dataset,
                     .history = history_new(dataset, cycles),
                     .writers_apart = writers_are_apart(workflow, dataset),
                     .batch = batch,
                     .turns = turns,
                     .extent.rank = -1};
    if (length > 1)
        replay.search = race_search_new(workflow, dataset, replay.writers_apart);
    replay_in_order(&replay, cursors, length);
    g_clear_pointer(&replay.search, race_search_free);
    GPtrArray *versions = history_finish(replay.history);
    for (guint i = 0; i < length; i++)
        complete_version(&replay, &cursors[i]);
    return versions;
}
