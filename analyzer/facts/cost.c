#include "facts/cost.h"

#define MIB (1024.0 * 1024.0)
#define SMALL_BYTES 4096       /* up to here, a call's or request's size hardly matters */
#define BULK_BYTES (64 * 1024) /* from here, only its size does */
#define FEW_DATASETS 20
#define MEMORY_RATE (4096 * MIB)

/* Each rate starts from one mebibyte at its typical figure, which real traffic soon outweighs. */
#define TYPICAL_RATE (1024 * MIB)
#define TYPICAL_FILTERED_RATE (100 * MIB)
#define TYPICAL_CALL 10e-6
#define TYPICAL_OPEN 30e-6
#define TYPICAL_FILE 300e-6
#define TYPICAL_REQUEST 2e-6
#define TYPICAL_HEAP_OBJECT 1.5e-6

static int compare_doubles(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* A median, because a single call may have waited for anything. */
static double median(GArray *samples, double otherwise)
{
    if (samples->len == 0)
        return otherwise;
    g_array_sort(samples, compare_doubles);
    return g_array_index(samples, double, (samples->len - 1) / 2);
}

static void add_mean_if_small(GArray *samples, Tally tally)
{
    if (tally.count == 0 || tally.busy == 0 || tally.bytes / tally.count > SMALL_BYTES)
        return;
    double seconds = time_seconds(tally.busy) / tally.count;
    g_array_append_val(samples, seconds);
}

static double fit_per_request(const Workflow *workflow, int action)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    FOR_EACH (Step, step, workflow->steps) {
        FOR_EACH (Opening, opening, step->openings) {
            add_mean_if_small(samples, opening->traffic.of[action][TRACE_RAW]);
            add_mean_if_small(samples, opening->traffic.of[action][TRACE_METADATA]);
        }
    }
    return median(samples, TYPICAL_REQUEST);
}

static double fit_per_byte(const Workflow *workflow, int action)
{
    double per_request = fit_per_request(workflow, action);
    double bytes = MIB, seconds = MIB / TYPICAL_RATE;
    FOR_EACH (Step, step, workflow->steps) {
        FOR_EACH (Opening, opening, step->openings) {
            Tally raw = opening->traffic.of[action][TRACE_RAW];
            if (raw.count == 0 || raw.busy == 0 || raw.bytes / raw.count <= SMALL_BYTES)
                continue;
            bytes += raw.bytes;
            seconds +=
                MAX(time_seconds(raw.busy) - raw.count * per_request, raw.bytes / MEMORY_RATE);
        }
    }
    return seconds / bytes;
}

static double fit_per_filtered_byte(const Workflow *workflow, int action)
{
    double bytes = MIB, seconds = MIB / TYPICAL_FILTERED_RATE;
    FOR_EACH (Access, access, workflow->accesses) {
        Tally calls = access->calls[action];
        int64_t chunk = chunk_bytes(access->dataset);
        if (access->dataset->filters && chunk >= BULK_BYTES && calls.count > 0 &&
            calls.bytes / calls.count >= chunk) {
            bytes += calls.bytes;
            seconds += time_seconds(calls.busy + (action == TRACE_WRITE ? access->open_time : 0));
        }
    }
    return seconds / bytes;
}

static void fit_fixed_costs(CostModel *costs, const Workflow *workflow)
{
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) opens = g_array_new(false, false, sizeof(double));
    FOR_EACH (Access, access, workflow->accesses) {
        const Dataset *dataset = access->dataset;
        if (dataset->layout != TRACE_LAYOUT_CONTIGUOUS || dataset->variable)
            continue;
        add_mean_if_small(calls, access->calls[TRACE_READ]);
        add_mean_if_small(calls, access->calls[TRACE_WRITE]);
        add_mean_if_small(opens, (Tally){.count = access->opens, .busy = access->open_time});
    }
    costs->per_call = median(calls, TYPICAL_CALL);
    costs->per_open = median(opens, TYPICAL_OPEN);
}

static double fit_per_file(const Workflow *workflow)
{
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(double));
    FOR_EACH (File, file, workflow->files)
        if (file->format->uses_libhdf5 && list_length(file->datasets) <= FEW_DATASETS)
            FOR_EACH (Opening, opening, file->openings)
                if (opening->layer == TRACE_LAYER_HDF5)
                    add_mean_if_small(samples, (Tally){.count = 1, .busy = opening->busy});
    return median(samples, TYPICAL_FILE);
}

static void *fit_costs(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    CostModel *costs = g_new0(CostModel, 1);
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        costs->per_byte[action] = fit_per_byte(workflow, action);
        costs->per_filtered_byte[action] = fit_per_filtered_byte(workflow, action);
    }
    fit_fixed_costs(costs, workflow);
    costs->per_file = fit_per_file(workflow);
    /* No trace times these apart from their calls. A chunk is a request and a search. */
    costs->per_chunk = 2 * fit_per_request(workflow, TRACE_WRITE);
    costs->per_heap_object = TYPICAL_HEAP_OBJECT;
    return costs;
}

const CostModel *facts_costs(const Facts *facts)
{
    static const Fact fact = {fit_costs, g_free};
    return facts_get(facts, &fact);
}

double cost_of_calls(const CostModel *costs, const Dataset *dataset, int action, int64_t calls,
                     int64_t bytes)
{
    const double *per_byte = dataset->filters ? costs->per_filtered_byte : costs->per_byte;
    return calls * costs->per_call + bytes * per_byte[action];
}

double cost_beyond_memory(Tally requests)
{
    return MAX(0, time_seconds(requests.busy) - requests.bytes / MEMORY_RATE);
}

int64_t chunk_bytes(const Dataset *dataset)
{
    if (!dataset->chunks || !dataset->shape)
        return 0;
    double bytes = dataset->element_size;
    for (int axis = 0; axis < dataset->rank; axis++)
        bytes *= MAX(1, MIN(dataset->chunks[axis], dataset->shape[axis]));
    return (int64_t)MIN(bytes, (double)TRACE_MAX_COORDINATE);
}

int64_t elements_moved(const Dataset *dataset)
{
    double moved = 0;
    FOR_EACH (Access, access, dataset->accesses)
        moved += MAX(region_elements(access->read), region_elements(access->written));
    return (int64_t)MIN(moved, dataset_elements(dataset));
}

Traffic file_hdf5_traffic(const File *file)
{
    Traffic traffic = {0};
    FOR_EACH (Opening, opening, file->openings)
        if (opening->layer == TRACE_LAYER_HDF5)
            traffic_add(&traffic, &opening->traffic);
    return traffic;
}
