#include "facts/effort.h"

#include "facts/chunking.h"
#include "facts/typical.h"

#include <string.h>

/* Fewer elements cost too little to be worth parsing their selection. */
#define FEW_ELEMENTS 256

int64_t operation_pieces(const Operation *operation)
{
    if (operation_is_footprint(operation))
        return 0;
    int64_t joints = 0;
    for (const char *at = operation->selection; at && (at = strchr(at, ';')); at++)
        joints++;
    return joints ? joints + 1 : 0;
}

double operation_steps(const Operation *operation, const Dataset *dataset)
{
    const char *cursor = operation->selection;
    struct trace_slab slab;
    if (!cursor ||
        operation->bytes / MAX(1, dataset->element_size) <
            (int64_t)FEW_ELEMENTS * operation->calls ||
        !trace_slab_parse(&cursor, &slab) || *cursor)
        return 0;
    double stretches = 0;
    for (int axis = slab.rank - 1; axis >= 0; axis--) {
        const struct trace_span *span = &slab.spans[axis];
        if (stretches > 0)
            stretches *= (double)span->count * (double)span->block;
        else if (span->count > 1)
            stretches = (double)span->count;
    }
    return stretches * operation->calls;
}

int access_main_action(const Access *access)
{
    return access->calls[TRACE_WRITE].count || access->calls[TRACE_RESIZE].count ? TRACE_WRITE
                                                                                 : TRACE_READ;
}

int64_t access_file_openings(const Access *access)
{
    const File *file = access->dataset->file;
    bool by_step = list_length(access->step->openings) < list_length(file->openings);
    int64_t count = 0;
    FOR_EACH (Opening, opening, by_step ? access->step->openings : file->openings)
        count += opening->file == file && opening->step == access->step && !opening->sniffing;
    return count;
}

int64_t access_refetches(const Access *access)
{
    int64_t count = 0;
    FOR_EACH_VALUE (Operation, operation, access->operations)
        count += operation->action == TRACE_READ && operation->route == ROUTE_CHUNK &&
                 operation->selection && !*operation->selection;
    return count;
}

Tally access_requests(const Access *access, int action, int direction)
{
    Tally requests = access->traffic.of[direction][TRACE_RAW];
    int charged = access->calls[direction].count > 0 ? direction : access_main_action(access);
    return charged == action ? requests : (Tally){0};
}

/* A shard that is written in part keeps its other chunks as they are. */
static double zarr_filtered_bytes(const Access *access, int action)
{
    const Dataset *dataset = access->dataset;
    if (!dataset_is_sharded(dataset) || !access_refetches(access))
        return (double)access->calls[action].bytes;
    const Region *region = action == TRACE_READ ? access->read : access->written;
    return (double)dataset_bytes(dataset, region_elements(region));
}

double access_typical_filtering(const Access *access, int action)
{
    const Dataset *dataset = access->dataset;
    if (!dataset->filters || !dataset->chunks)
        return 0;
    if (dataset->file->format->is_store)
        return zarr_filtered_bytes(access, action) * typical_filtering(dataset, action);

    double seconds = 0, size = chunks_size(dataset, dataset->chunks);
    for (int direction = TRACE_READ; direction <= TRACE_WRITE; direction++)
        seconds += (double)access_requests(access, action, direction).count * size *
                   typical_filtering(dataset, direction);
    /* Without requests in the trace, all that is known is what was asked for. */
    return seconds > 0 ? seconds
                       : (double)access->calls[action].bytes * typical_filtering(dataset, action);
}
