#include "flow/races.h"

#include "flow/order.h"
#include "model/region_index.h"

/* With skewed clocks, very many operations may lie near each write. Once so many for each of the
 * dataset's operations have been looked at, all that the other task touched counts as racing. */
#define LOOKS_PER_OPERATION 32

/* Up to so many rivals, asking each is cheaper than working out what a write covers. */
#define FEW_RIVALS 16

typedef struct {
    const Access *access;
    Time first, last;
    guint oldest; /* operations before this ended too early for any write to come */
} Rival;

struct Rivals {
    const Workflow *workflow;
    const Dataset *dataset;
    bool writers_apart;
    Time slack;
    GArray *all; /* Rival, by start */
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

static int compare_rivals(const void *a, const void *b)
{
    return COMPARE(((const Rival *)a)->first, ((const Rival *)b)->first);
}

static RegionIndex *index_rivals(const Rivals *rivals)
{
    GPtrArray *touched = g_ptr_array_new_with_free_func((GDestroyNotify)region_unref);
    FOR_EACH_VALUE (Rival, rival, rivals->all) {
        Region *written = rivals->writers_apart ? NULL : rival->access->written;
        g_ptr_array_add(touched, region_union(rival->access->read, written));
    }
    return region_index_new(touched);
}

Rivals *rivals_new(const Workflow *workflow, const Dataset *dataset, bool writers_apart)
{
    Rivals *rivals = g_new(Rivals, 1);
    *rivals = (Rivals){.workflow = workflow,
                       .dataset = dataset,
                       .writers_apart = writers_apart,
                       .slack = order_slack(workflow),
                       .all = g_array_new(FALSE, FALSE, sizeof(Rival)),
                       .near = g_array_new(FALSE, FALSE, sizeof(guint)),
                       .looks_left = 1 << 16};
    FOR_EACH (Access, access, dataset->accesses) {
        if (!access->read && (!access->written || writers_apart))
            continue;
        Rival rival = {access, g_array_index(access->operations, Operation, 0).began, INT64_MIN, 0};
        FOR_EACH_VALUE (Operation, operation, access->operations)
            rival.last = MAX(rival.last, operation->ended);
        g_array_append_val(rivals->all, rival);
        rivals->looks_left += (int64_t)access->operations->len * LOOKS_PER_OPERATION;
    }
    g_array_sort(rivals->all, compare_rivals);
    if (rivals->all->len > FEW_RIVALS)
        rivals->running = index_rivals(rivals);
    return rivals;
}

void rivals_free(Rivals *rivals)
{
    g_array_unref(rivals->all);
    g_array_unref(rivals->near);
    g_clear_pointer(&rivals->running, region_index_free);
    g_free(rivals);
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

static bool are_unordered(const Rivals *rivals, const Operation *a, const Operation *b)
{
    const File *file = rivals->dataset->file;
    return !operation_precedes(rivals->workflow, file, a, b) &&
           !operation_precedes(rivals->workflow, file, b, a);
}

static Region *region_of_write(const Rivals *rivals, Write *write)
{
    if (!write->region)
        write->region = region_of_operation(write->operation, rivals->dataset);
    return write->region;
}

/* The parts of the write that the rival touched at all, by action. Returns whether there are any.
 */
static bool find_overlap(const Rivals *rivals, const Rival *rival, Write *write, Region *overlap[2])
{
    Region *mine = region_of_write(rivals, write);
    overlap[TRACE_READ] = region_intersection(mine, rival->access->read);
    overlap[TRACE_WRITE] =
        rivals->writers_apart ? NULL : region_intersection(mine, rival->access->written);
    return overlap[TRACE_READ] || overlap[TRACE_WRITE];
}

/* Narrows the overlap to the rival's operations that raced, and gives the reads' times. */
static void narrow_overlap(Rivals *rivals, const Rival *rival, const Operation *write,
                           Region *overlap[2], Transfer *reads)
{
    RegionBuilder *raced[2] = {region_builder_new(), region_builder_new()};
    const GArray *operations = rival->access->operations;
    for (guint i = rival->oldest; i < operations->len; i++) {
        const Operation *other = &g_array_index(operations, Operation, i);
        if (other->began - rivals->slack > write->ended)
            break;
        if (--rivals->looks_left < 0) {
            for (int action = 0; action < 2; action++)
                region_builder_add(raced[action], overlap[action]);
            break;
        }
        /* A later write will find this race in its own turn. */
        if (other->action == TRACE_RESIZE || !overlap[other->action] ||
            (other->action == TRACE_WRITE && other->began > write->began) ||
            !are_unordered(rivals, write, other))
            continue;
        region_builder_add_operation(raced[other->action], other, rivals->dataset);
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

static void race_against(Rivals *rivals, Rival *rival, Write *write, Races *races)
{
    const Operation *mine = write->operation;
    const Operation *theirs = (const Operation *)rival->access->operations->data;
    while (theirs[rival->oldest].ended < mine->began - rivals->slack)
        rival->oldest++;
    Region *overlap[2];
    if (theirs[rival->oldest].began - rivals->slack > mine->ended ||
        !find_overlap(rivals, rival, write, overlap))
        return;

    Transfer reads = {.task = rival->access->task, .first = TIME_NEVER, .last = INT64_MIN};
    narrow_overlap(rivals, rival, mine, overlap, &reads);
    if (overlap[TRACE_READ]) {
        reads.region = overlap[TRACE_READ];
        /* Where its reads were not looked at, they may have come at any time. */
        if (reads.first == TIME_NEVER) {
            reads.first = rival->first;
            reads.last = rival->last;
        }
        if (!races->reads)
            races->reads = g_array_new(FALSE, FALSE, sizeof(Transfer));
        g_array_append_val(races->reads, reads);
    }
    g_autoptr(Region) written = overlap[TRACE_WRITE];
    g_autoptr(Region) before = races->contested;
    races->contested = region_union(before, written);
}

static void find_near_rivals(Rivals *rivals, Write *write)
{
    for (; rivals->started < rivals->all->len; rivals->started++) {
        const Rival *next = &g_array_index(rivals->all, Rival, rivals->started);
        if (next->first - rivals->slack > write->operation->ended)
            break;
        if (rivals->running)
            region_index_switch(rivals->running, rivals->started, true);
        else
            g_array_append_val(rivals->near, rivals->started);
    }
    if (rivals->running)
        region_index_find(rivals->running, region_of_write(rivals, write), rivals->near);
}

Races rivals_race(Rivals *rivals, const Access *access, const Operation *write)
{
    Races races = {0};
    Write mine = {access, write, NULL};
    find_near_rivals(rivals, &mine);
    FOR_EACH_VALUE (guint, place, rivals->near) {
        Rival *rival = &g_array_index(rivals->all, Rival, *place);
        bool is_over = rival->last < write->began - rivals->slack;
        if (is_over && rivals->running)
            region_index_switch(rivals->running, *place, false);
        else if (!is_over && rival->access != access)
            race_against(rivals, rival, &mine, &races);
    }
    region_unref(mine.region);
    return races;
}

void races_clear(Races *races)
{
    FOR_EACH_VALUE (Transfer, read, races->reads)
        region_unref(read->region);
    g_clear_pointer(&races->reads, g_array_unref);
    g_clear_pointer(&races->contested, region_unref);
}
