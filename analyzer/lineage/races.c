#include "lineage/races.h"

#include "lineage/order.h"
#include "region/index.h"

/* With skewed clocks, very many operations may lie near each write. Once so many for each of the
 * dataset's operations have been looked at, all that the other step touched counts as racing. */
#define LOOKS_PER_OPERATION 32

/* Up to so many search, asking each is cheaper than working out what a write covers. */
#define FEW_CONCURRENT 16

typedef struct {
    const Access *access;
    Time first, last;
    guint oldest; /* operations before this ended too early for any write to come */
} Concurrent;

struct RaceSearch {
    const Workflow *workflow;
    const Dataset *dataset;
    bool writers_apart;
    Time slack;
    GArray *all; /* Concurrent, by start */
    guint started;
    RegionIndex *running; /* what each touched, switched on once it starts; NULL if they are few */
    GArray *near; /* guint: the index's answer for a write or, without one, all that started */
    int64_t looks_left;
};

/* A write, and its region once that is needed. */
typedef struct {
    const Access *access;
    const Operation *operation;
    Region *region;
} Write;

static int compare_concurrent(const void *a, const void *b)
{
    return COMPARE(((const Concurrent *)a)->first, ((const Concurrent *)b)->first);
}

static RegionIndex *index_concurrent(const RaceSearch *search)
{
    GPtrArray *touched = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    FOR_EACH_VALUE (Concurrent, peer, search->all) {
        Region *written = search->writers_apart ? NULL : peer->access->written;
        g_ptr_array_add(touched, region_union(peer->access->read, written));
    }
    return region_index_new(touched);
}

RaceSearch *race_search_new(const Workflow *workflow, const Dataset *dataset, bool writers_apart)
{
    RaceSearch *search = g_new(RaceSearch, 1);
    *search = (RaceSearch){.workflow = workflow,
                           .dataset = dataset,
                           .writers_apart = writers_apart,
                           .slack = order_slack(workflow),
                           .all = g_array_new(FALSE, FALSE, sizeof(Concurrent)),
                           .near = g_array_new(FALSE, FALSE, sizeof(guint)),
                           .looks_left = 1 << 16};
    FOR_EACH (Access, access, dataset->accesses) {
        if (!access->read && (!access->written || writers_apart))
            continue;
        Concurrent peer = {access, g_array_index(access->operations, Operation, 0).began, INT64_MIN,
                           0};
        FOR_EACH_VALUE (Operation, operation, access->operations)
            peer.last = MAX(peer.last, operation->ended);
        g_array_append_val(search->all, peer);
        search->looks_left += (int64_t)access->operations->len * LOOKS_PER_OPERATION;
    }
    g_array_sort(search->all, compare_concurrent);
    if (search->all->len > FEW_CONCURRENT)
        search->running = index_concurrent(search);
    return search;
}

void race_search_free(RaceSearch *search)
{
    g_array_unref(search->all);
    g_array_unref(search->near);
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

static void race_against(RaceSearch *search, Concurrent *peer, Write *write, Races *races)
{
    const Operation *mine = write->operation;
    const Operation *theirs = (const Operation *)peer->access->operations->data;
    while (theirs[peer->oldest].ended < mine->began - search->slack)
        peer->oldest++;
    Region *overlap[2];
    if (theirs[peer->oldest].began - search->slack > mine->ended ||
        !find_overlap(search, peer, write, overlap))
        return;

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

static void find_near_concurrent(RaceSearch *search, Write *write)
{
    for (; search->started < search->all->len; search->started++) {
        const Concurrent *next = &g_array_index(search->all, Concurrent, search->started);
        if (next->first - search->slack > write->operation->ended)
            break;
        if (search->running)
            region_index_switch(search->running, search->started, true);
        else
            g_array_append_val(search->near, search->started);
    }
    if (search->running)
        region_index_find(search->running, region_of_write(search, write), search->near);
}

Races race_search_find(RaceSearch *search, const Access *access, const Operation *write)
{
    Races races = {0};
    Write mine = {access, write, NULL};
    find_near_concurrent(search, &mine);
    FOR_EACH_VALUE (guint, place, search->near) {
        Concurrent *peer = &g_array_index(search->all, Concurrent, *place);
        bool is_over = peer->last < write->began - search->slack;
        if (is_over && search->running)
            region_index_switch(search->running, *place, false);
        else if (!is_over && peer->access != access)
            race_against(search, peer, &mine, &races);
    }
    region_unref(mine.region);
    return races;
}

void races_clear(Races *races)
{
    FOR_EACH_VALUE (RegionAccess, read, races->reads)
        region_unref(read->region);
    g_clear_pointer(&races->reads, g_array_unref);
    g_clear_pointer(&races->contested, region_unref);
}
