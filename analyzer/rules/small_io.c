/* small-io: a step moves its data in very many small calls. */
#include "facts/ranks.h"
#include "facts/typical.h"
#include "findings/savings.h"
#include "model/housekeeping.h"
#include "rules/rule.h"

#define BATCH_BYTES (1024 * 1024)

/* A dataset with this fraction of the threshold's calls is reported if the step has many such. */
#define SPREAD 10

/* However dear a library's calls are, they count at most so many times. */
#define MOST_WEIGHT 25

typedef struct {
    Access *access;
    int64_t calls, bytes;
    double seconds;
    int processes;
} SmallCalls;

/* A call through netCDF4, xarray or pandas costs as much as many of h5py's, so fewer and larger
 * ones do the same harm. */
static double weight_of(const Access *access)
{
    return MIN(MOST_WEIGHT, access_call_weight(access));
}

/* Direct chunks are as large as their layout lets them be, and plain files are buffered. */
static SmallCalls count_small(const Inquiry *inquiry, Access *access, int action)
{
    SmallCalls small = {.access = access};
    double most_bytes = threshold(inquiry, SMALL_IO_MAX_BYTES) * weight_of(access);
    g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action != action || operation->route != ROUTE_SELECTION ||
            operation->bytes == 0 || operation->bytes >= most_bytes * operation->calls)
            continue;
        small.calls += operation->calls;
        small.bytes += operation->bytes;
        small.seconds += operation->seconds;
        g_hash_table_add(processes, workflow_thread(inquiry->workflow, operation->thread)->process);
    }
    small.processes = MAX(1, g_hash_table_size(processes));
    small.seconds = spent_with_around(inquiry->facts, access, action, small.seconds);
    return small;
}

static void count_saving(Finding *finding, const Facts *facts, const SmallCalls *small, int action)
{
    const Dataset *dataset = small->access->dataset;
    const CostModel *costs = facts_costs(facts);
    int64_t batches = small->processes + small->bytes / BATCH_BYTES;
    double left = cost_of_calls(costs, dataset, action, batches, small->bytes);
    /* Batching saves the calls, and not what each element or chunk costs in any call. */
    if (dataset->variable)
        left += small->calls * costs->per_heap_object;
    if (chunk_bytes(dataset) > 0 && !dataset->variable)
        left += (double)small->bytes / chunk_bytes(dataset) * costs->per_chunk;
    finding_save_transfers(finding, small->access, action, small->seconds - left, 0);
}

static void advise(Finding *finding, const SmallCalls *worst, int action)
{
    const Access *access = worst->access;
    Box box;
    Region *region = action == TRACE_READ ? access->read : access->written;
    bool filled = region && region_bounds(region, &box);
    g_autoptr(Region) bounds = region ? region_of_box(&box) : NULL;
    int64_t bytes = dataset_bytes(access->dataset, region_elements(bounds));
    if (bounds && worst->processes == 1 && bytes <= 64 * BATCH_BYTES &&
        (filled || action == TRACE_READ)) {
        g_autofree char *where = region_describe(bounds);
        finding_advise(
            finding, (Advice){.kind = action == TRACE_READ ? ADVICE_READ_BLOCK : ADVICE_WRITE_BLOCK,
                              .dataset = access->dataset,
                              .text = where,
                              .bytes = bytes});
        return;
    }
    int64_t batch = MIN(worst->calls / worst->processes, BATCH_BYTES * worst->calls / worst->bytes);
    const Dataset *dataset = access->dataset;
    int64_t slab[TRACE_MAX_RANK] = {0};
    for (int axis = 0; axis < dataset->rank; axis++)
        slab[axis] = dataset->shape[axis];
    int64_t row = dataset_bytes(dataset, dataset_elements(dataset) / MAX(1, slab[0]));
    slab[0] = BATCH_BYTES / MAX(1, row);
    finding_advise(finding,
                   (Advice){.kind = action == TRACE_READ ? ADVICE_BATCH_READS : ADVICE_BATCH_WRITES,
                            .dataset = dataset,
                            .rank = MAX(0, dataset->rank),
                            .shape = filled && slab[0] > 1 ? slab : NULL,
                            .count = MAX(2, batch),
                            .flags = !filled});
}

static void report(Inquiry *inquiry, Step *step, const GArray *found, int action)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, step);
    finding->likeness = g_strdup(action == TRACE_READ ? "reads" : "writes");

    SmallCalls total = {0};
    const SmallCalls *worst = &g_array_index(found, SmallCalls, 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH_VALUE (SmallCalls, small, found) {
        finding_add_dataset(finding, small->access->dataset);
        count_saving(finding, inquiry->facts, small, action);
        g_ptr_array_add(names, (void *)say_dataset(workflow, small->access->dataset));
        total.calls += small->calls;
        total.bytes += small->bytes;
        total.seconds += small->seconds;
        if (small->calls > worst->calls)
            worst = small;
    }

    finding->message = g_strdup_printf(
        "%s %s %s in %s of about %s.", say_step(step), action == TRACE_READ ? "reads" : "writes",
        say_list(workflow, names), say_count(total.calls, "call").text,
        say_bytes(total.bytes / MAX(1, total.calls)).text);
    finding_add_evidence(finding, "They moved %s in %s.", say_bytes(total.bytes).text,
                         say_seconds(total.seconds).text);
    advise(finding, worst, action);
    json_object_set_new(finding->details, "calls", json_integer(total.calls));
}

static void judge(Inquiry *inquiry, Step *step, int action)
{
    double least = MAX(2, threshold(inquiry, SMALL_IO_MIN_CALLS));
    g_autoptr(GArray) very_many = g_array_new(false, false, sizeof(SmallCalls));
    g_autoptr(GArray) many = g_array_new(false, false, sizeof(SmallCalls));
    double total = 0;
    FOR_EACH (Access, access, step->accesses) {
        double weight = weight_of(access);
        if (weight * (double)access->calls[action].count < least / SPREAD ||
            access->dataset->file->in_memory || dataset_is_housekeeping(access->dataset))
            continue;
        SmallCalls small = count_small(inquiry, access, action);
        /* A process cannot batch another's calls. */
        double calls = (double)small.calls / small.processes;
        if (calls < MAX(2, least / MAX(SPREAD, weight)) ||
            ranks_interleave(inquiry->facts, access, action))
            continue;
        calls *= weight;
        g_array_append_val(many, small);
        if (calls >= least)
            g_array_append_val(very_many, small);
        total += calls;
    }
    const GArray *found = total >= SPREAD * least ? many : very_many;
    if (found->len > 0)
        report(inquiry, step, found, action);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        judge(inquiry, step, TRACE_READ);
        judge(inquiry, step, TRACE_WRITE);
    }
}

const Rule small_io_rule = {
    .name = "small-io",
    .finds = "Very many small dataset operations",
    .advises = "Batch them",
    .explanation =
        "Counts each process's small reads, and small writes, of each HDF5 dataset. A step is also "
        "reported if it makes ten times the threshold's calls over several datasets. Calls of "
        "netCDF4, xarray and pandas cost more, so fewer and larger ones count. The saving is "
        "their time, with the library's work around them, less that of the same bytes in calls of "
        "1 MiB.",
    .run = run,
};
