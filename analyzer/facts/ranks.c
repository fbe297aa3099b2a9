#include "facts/ranks.h"

#define COLLECTIVE_RATE (512.0 * 1024 * 1024) /* the bytes are sent, and then moved */
#define NETWORK_REQUEST 100e-6
#define NETWORK_RATE (1024.0 * 1024 * 1024)

TransferMode operation_mode(const Operation *operation)
{
    if (!operation->transfer)
        return MODE_SERIAL;
    if (!(operation->transfer & TRACE_TRANSFER_INDEPENDENT))
        return MODE_COLLECTIVE;
    return operation->transfer & TRACE_TRANSFER_ASKED ? MODE_FELL_BACK : MODE_INDEPENDENT;
}

typedef struct {
    RankShare share;
    RegionBuilder *builder;
} Gathering;

static void add_calls(RankShare *share, const Operation *operation)
{
    share->calls += operation->calls;
    share->bytes += operation->bytes;
    share->seconds += operation->seconds;
}

static int compare_shares(const void *first, const void *second)
{
    const Process *a = ((const RankShare *)first)->process;
    const Process *b = ((const RankShare *)second)->process;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->index, b->index);
}

static GArray *finish_shares(GHashTable *by_process)
{
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(RankShare));
    g_autoptr(GList) gatherings = g_hash_table_get_values(by_process);
    for (const GList *link = gatherings; link; link = link->next) {
        Gathering *gathering = link->data;
        gathering->share.region = region_builder_finish(gathering->builder);
        if (gathering->share.region)
            g_array_append_val(shares, gathering->share);
    }
    g_array_sort(shares, compare_shares);
    return shares;
}

Division *division_new(const Workflow *workflow, Access *access, int action, unsigned modes)
{
    if (access->calls[action].bytes == 0 || access->dataset->kind == DATASET_BYTES ||
        access->dataset->file->in_memory)
        return NULL;
    RankShare total = {0};
    g_autoptr(GHashTable) by_process = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        Process *process = workflow_thread(workflow, operation->thread)->process;
        if (process->rank < 0 || operation->action != action || operation->route == ROUTE_VIRTUAL ||
            !(operation_mode(operation) & modes))
            continue;
        Gathering *gathering = g_hash_table_lookup(by_process, process);
        if (!gathering) {
            gathering = g_new(Gathering, 1);
            *gathering = (Gathering){{.process = process}, region_builder_new()};
            g_hash_table_insert(by_process, process, gathering);
        }
        g_autoptr(Region) region = region_of_operation(operation, access->dataset);
        region_builder_add(gathering->builder, region);
        add_calls(&gathering->share, operation);
        add_calls(&total, operation);
    }
    Division *division = g_new(Division, 1);
    *division = (Division){access, action, finish_shares(by_process), total};
    if (division->shares->len == 0 || total.bytes == 0)
        g_clear_pointer(&division, division_free);
    return division;
}

void division_free(Division *division)
{
    FOR_EACH_VALUE (RankShare, share, division->shares)
        region_unref(share->region);
    g_array_unref(division->shares);
    g_free(division);
}

typedef struct {
    const Dataset *dataset;
    double pieces;
} Count;

/* A stretch goes on through the inner axes that are selected whole, and ends on the next one. A
 * chunk is stored like a dataset of its own. */
static bool count_pieces(const struct trace_slab *slab, void *context)
{
    Count *count = context;
    const Dataset *dataset = count->dataset;
    const int64_t *stored = dataset->chunks ? dataset->chunks : dataset->shape;
    double pieces = 1;
    bool unbroken = true;
    for (int axis = MIN(slab->rank, dataset->rank) - 1; axis >= 0; axis--) {
        const struct trace_span *span = &slab->spans[axis];
        bool solid = span->count == 1 || span->stride == span->block;
        double selected = (double)span->count * (double)span->block;
        double stretch = solid ? selected : (double)span->block;
        pieces *= unbroken ? selected / stretch : selected;
        unbroken = unbroken && stretch >= (double)MIN(stored[axis], dataset->shape[axis]);
    }
    count->pieces += pieces;
    return true;
}

double division_piece_bytes(const Division *division)
{
    Count count = {division->access->dataset, 0};
    double bytes = 0;
    FOR_EACH_VALUE (RankShare, share, division->shares) {
        bytes += (double)dataset_bytes(count.dataset, region_elements(share->region));
        if (count.dataset->shape)
            region_foreach_slab(share->region, count_pieces, &count);
    }
    return bytes / MAX(1, count.pieces);
}

/* Where a share begins and ends in the order of storage. */
typedef struct {
    double first, last;
} Reach;

static Reach reach_of(const Region *region, const Dataset *dataset)
{
    Box box;
    Reach reach = {0};
    region_bounds(region, &box);
    for (int axis = 0; axis < MIN(box.rank, dataset->rank); axis++) {
        double length = (double)dataset->shape[axis];
        reach.first = reach.first * length + (double)box.start[axis];
        reach.last = reach.last * length + (double)(box.start[axis] + box.length[axis] - 1);
    }
    return reach;
}

static int compare_reaches(const void *first, const void *second)
{
    return COMPARE(((const Reach *)first)->first, ((const Reach *)second)->first);
}

bool division_interleaves(const Division *division, const Facts *facts)
{
    /* Filtered chunks and variable-length values are not stored where their elements lie. */
    const Dataset *dataset = division->access->dataset;
    if (division->shares->len < 2 || !dataset->shape || dataset->filters || dataset->variable)
        return false;
    double piece = division_piece_bytes(division);
    double share = (double)division->total.bytes / division->shares->len;
    if (piece >= facts_threshold(facts, INDEPENDENT_IO_MAX_BYTES) || 2 * piece > share)
        return false;

    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(Reach));
    FOR_EACH_VALUE (RankShare, each, division->shares) {
        Reach reach = reach_of(each->region, dataset);
        g_array_append_val(reaches, reach);
    }
    g_array_sort(reaches, compare_reaches);
    double end = -1;
    FOR_EACH_VALUE (Reach, reach, reaches) {
        if (reach->first < end)
            return true;
        end = reach->last;
    }
    return false;
}

bool ranks_interleave(const Facts *facts, Access *access, int action)
{
    if (list_length(access->step->processes) < 2)
        return false;
    g_autoptr(Division) division =
        division_new(facts->workflow, access, action, MODE_INDEPENDENT | MODE_FELL_BACK);
    return division && division_interleaves(division, facts);
}

int step_ranks(const Step *step)
{
    int ranks = 0;
    FOR_EACH (Process, process, step->processes)
        if (process->rank >= 0)
            ranks = MAX(ranks, MAX(process->ranks, process->rank + 1));
    return ranks;
}

double cost_of_collective(int64_t bytes)
{
    return (double)bytes / COLLECTIVE_RATE;
}

double cost_at_scale(int64_t requests, int64_t bytes)
{
    return (double)requests * NETWORK_REQUEST + (double)bytes / NETWORK_RATE;
}
