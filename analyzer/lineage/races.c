#include "lineage/races.h"

#include "lineage/order.h"
#include "region/index.h"

/* With skewed clocks, very many operations may lie near each write. Once so many for each of the
 * dataset's operations have been looked at, all that the other step touched counts as racing. */
#define LOOKS_PER_OPERATION 32

/* Up to so many search, asking each is cheaper than working out what a write covers. */
#define FEW_CONCURRENT 16

/* Every step may race with every other. Once so many pairs for each operation have been found, a
 * write that meets more than a few is crowded. */
#define RACES_PER_OPERATION 16
#define FEW_RACES 4

typedef struct {
    const Access *access;
    Time first, last;
    Time wakes;   /* the start of its next operation, while it waits */
    guint oldest; /* operations before this ended too early for any write to come */
} Concurrent;

struct RaceSearch {
    const Workflow *workflow;
    const Dataset *dataset;
    bool writers_apart;
    Time slack;
    GArray *all;          /* Concurrent, by start */
    RegionIndex *running; /* what each touched, switched on unless it waits; NULL if they are few */
    GSequence *waiting;   /* Concurrent that are before or between their operations, by `wakes` */
    int64_t looks_left, races_left;
};

/* A write, its region once that is needed, and what it has met so far. */
typedef struct {
    RaceSearch *search;
    const Access *access;
    const Operation *operation;
    Region *region;
    guint met;
    Races races;
} Write;

static int compare_concurrent(const void *a, const void *b)
{
    return COMPARE(((const Concurrent *)a)->first, ((const Concurrent *)b)->first);
}

static int compare_waking(const void *a, const void *b, void *unused)
{
    (void)unused;
    return COMPARE(((const Concurrent *)a)->wakes, ((const Concurrent *)b)->wakes);
}

static void index_concurrent(RaceSearch *search)
{
    search->waiting = g_sequence_new(NULL);
    GPtrArray *touched = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    FOR_EACH_VALUE (Concurrent, peer, search->all) {
        Region *written = search->writers_apart ? NULL : peer->access->written;
        g_ptr_array_add(touched, region_union(peer->access->read, written));
        g_sequence_append(search->waiting, peer);
    }
    search->running = region_index_new(touched);
}

RaceSearch *race_search_new(const Workflow *workflow, const Dataset *dataset, bool writers_apart)
{
    RaceSearch *search = g_new(RaceSearch, 1);
    *search = (RaceSearch){.workflow = workflow,
                           .dataset = dataset,
                           .writers_apart = writers_apart,
                           .slack = order_slack(workflow),
                           .all = g_array_new(FALSE, FALSE, sizeof(Concurrent)),
                           .looks_left = 1 << 16,
                           .races_left = 1 << 16};
    FOR_EACH (Access, access, dataset->accesses) {
        if (!access->read && (!access->written || writers_apart))
            continue;
        Time first = g_array_index(access->operations, Operation, 0).began;
        Concurrent peer = {access, first, INT64_MIN, .wakes = first};
        FOR_EACH_VALUE (Operation, operation, access->operations)
            peer.last = MAX(peer.last, operation->ended);
        g_array_append_val(search->all, peer);
        search->looks_left += (int64_t)access->operations->len * LOOKS_PER_OPERATION;
        search->races_left += (int64_t)access->operations->len * RACES_PER_OPERATION;
    }
    g_array_sort(search->all, compare_concurrent);
    if (search->all->len > FEW_CONCURRENT)
        index_concurrent(search);
    return search;
}

void race_search_free(RaceSearch *search)
{
    g_array_unref(search->all);
    g_clear_pointer(&search->waiting, g_sequence_free);
    g_clear_pointer(&search->running, region_index_free);
    g_free(search);
}

bool operation_precedes(const Workflow *workflow, const File *file, const Operation *earlier,
                        const Operation *later)
{
    if (earlier->ended > later->began)
        return false;
    return workflow->clocks <= 1 ||
           order_is_certain(workflow, file, workflow_thread(workflow, earlier->thread)->process,
                            earlier->ended, workflow_thread(workflow, later->thread)->process,
                            later->began);
}

static bool are_unordered(const RaceSearch *search, const Operation *a, const Operation *b)
{
    const File *file = search->dataset->file;
    return !operation_precedes(search->workflow, file, a, b) &&
           !operation_precedes(search->workflow, file, b, a);
}

static Region *region_of_write(const RaceSearch *search, Write *write)
{
    if (!write->region)
        write->region = region_of_operation(write->operation, search->dataset);
    return write->region;
}

/* The parts of the write that the other step touched at all, by action. Returns whether there are
 * any.
 */
static bool find_overlap(const RaceSearch *search, const Concurrent *peer, Write *write,
                         Region *overlap[2])
{
    Region *mine = region_of_write(search, write);
    overlap[TRACE_READ] = region_intersection(mine, peer->access->read);
    overlap[TRACE_WRITE] =
        search->writers_apart ? NULL : region_intersection(mine, peer->access->written);
    return overlap[TRACE_READ] || overlap[TRACE_WRITE];
}

/* Narrows the overlap to the other step's operations that raced, and gives the reads' times. */
static void narrow_overlap(RaceSearch *search, const Concurrent *peer, const Operation *write,
                           Region *overlap[2], RegionAccess *reads)
{
    RegionBuilder *raced[2] = {region_builder_new(), region_builder_new()};
    const GArray *operations = peer->access->operations;
    for (guint i = peer->oldest; i < operations->len; i++) {
        const Operation *other = &g_array_index(operations, Operation, i);
        if (other->began - search->slack > write->ended)
            break;
        if (--search->looks_left < 0) {
            for (int action = 0; action < 2; action++)
                region_builder_add(raced[action], overlap[action]);
            break;
        }
        /* A later write will find this race in its own turn. */
        if (other->action == TRACE_RESIZE || !overlap[other->action] ||
            (other->action == TRACE_WRITE && other->began > write->began) ||
            !are_unordered(search, write, other))
            continue;
        region_builder_add_operation(raced[other->action], other, search->dataset);
        if (other->action == TRACE_READ) {
            reads->first = MIN(reads->first, other->began);
            reads->last = MAX(reads->last, other->ended);
        }
    }
    for (int action = 0; action < 2; action++) {
        g_autoptr(Region) wide = overlap[action];
        g_autoptr(Region) touched = region_builder_finish(raced[action]);
        overlap[action] = region_intersection(wide, touched);
    }
}

static void race_against(RaceSearch *search, const Concurrent *peer, Write *write)
{
    const Operation *mine = write->operation;
    Races *races = &write->races;
    Region *overlap[2];
    if (!find_overlap(search, peer, write, overlap))
        return;
    races->crowded = search->running && ++write->met > FEW_RACES && --search->races_left < 0;

    RegionAccess reads = {.step = peer->access->step, .first = TIME_NEVER, .last = INT64_MIN};
    narrow_overlap(search, peer, mine, overlap, &reads);
    if (overlap[TRACE_READ]) {
        reads.region = overlap[TRACE_READ];
        /* Where its reads were not looked at, they may have come at any time. */
        if (reads.first == TIME_NEVER) {
            reads.first = peer->first;
            reads.last = peer->last;
        }
        if (!races->reads)
            races->reads = g_array_new(FALSE, FALSE, sizeof(RegionAccess));
        g_array_append_val(races->reads, reads);
    }
    g_autoptr(Region) written = overlap[TRACE_WRITE];
    g_autoptr(Region) before = races->contested;
    races->contested = region_union(before, written);
}

/* A step that can meet no write for now leaves the index, so that many who take turns cost little.
 */
static void set_aside(RaceSearch *search, guint place, Time wakes)
{
    if (!search->running)
        return;
    Concurrent *peer = &g_array_index(search->all, Concurrent, place);
    region_index_switch(search->running, place, false);
    peer->wakes = wakes;
    if (wakes != TIME_NEVER)
        g_sequence_insert_sorted(search->waiting, peer, compare_waking, NULL);
}

static void wake_until(RaceSearch *search, Time time)
{
    while (!g_sequence_is_empty(search->waiting)) {
        GSequenceIter *next = g_sequence_get_begin_iter(search->waiting);
        const Concurrent *peer = g_sequence_get(next);
        if (peer->wakes - search->slack > time)
            return;
        region_index_switch(search->running, (guint)(peer - (Concurrent *)search->all->data), true);
        g_sequence_remove(next);
    }
}

static bool meet(guint place, void *context)
{
    Write *write = context;
    RaceSearch *search = write->search;
    Concurrent *peer = &g_array_index(search->all, Concurrent, place);
    const Operation *theirs = (const Operation *)peer->access->operations->data;
    Time since = write->operation->began - search->slack;
    if (peer->last < since) {
        set_aside(search, place, TIME_NEVER);
        return true;
    }
    while (theirs[peer->oldest].ended < since)
        peer->oldest++;
    if (theirs[peer->oldest].began - search->slack > write->operation->ended)
        set_aside(search, place, theirs[peer->oldest].began);
    else if (peer->access != write->access)
        race_against(search, peer, write);
    return !write->races.crowded;
}

Races race_search_find(RaceSearch *search, const Access *access, const Operation *write)
{
    Write mine = {.search = search, .access = access, .operation = write};
    if (search->running) {
        wake_until(search, write->ended);
        region_index_visit(search->running, region_of_write(search, &mine), meet, &mine);
    }
    for (guint place = 0; !search->running && place < search->all->len; place++)
        meet(place, &mine);
    /* Any of those that were not asked may have written there too. */
    if (mine.races.crowded) {
        region_unref(mine.races.contested);
        mine.races.contested = region_ref(mine.region);
    }
    region_unref(mine.region);
    return mine.races;
}

void race_search_charge(RaceSearch *search, guint shares)
{
    search->races_left -= MAX(shares, 1) - 1;
}

void races_clear(Races *races)
{
    FOR_EACH_VALUE (RegionAccess, read, races->reads)
        region_unref(read->region);
    g_clear_pointer(&races->reads, g_array_unref);
    g_clear_pointer(&races->contested, region_unref);
}
