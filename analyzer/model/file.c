#include "model/workflow.h"

#include <string.h>

static Tally tally_sum(Tally a, Tally b)
{
    return (Tally){a.count + b.count, a.bytes + b.bytes, a.busy + b.busy};
}

void traffic_add(Traffic *sum, const Traffic *more)
{
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        sum->system_calls[action] += more->system_calls[action];
        for (int kind = TRACE_RAW; kind <= TRACE_METADATA; kind++)
            sum->of[action][kind] = tally_sum(sum->of[action][kind], more->of[action][kind]);
    }
}

bool request_is_logical(const Request *request)
{
    return !request->beneath && g_strcmp0(request->opening->driver, "mpio") == 0;
}

bool request_is_regrouped(const Request *request)
{
    return !request->beneath && (request->opening->mpi & TRACE_MPI_PHYSICAL);
}

Tally traffic_of_action(const Traffic *traffic, enum trace_action action)
{
    return tally_sum(traffic->of[action][TRACE_RAW], traffic->of[action][TRACE_METADATA]);
}

Tally traffic_of_kind(const Traffic *traffic, enum trace_request_kind kind)
{
    return tally_sum(traffic->of[TRACE_READ][kind], traffic->of[TRACE_WRITE][kind]);
}

Time opening_busy(const Opening *opening)
{
    return opening->busy + opening->lookups.busy + opening->flushes.busy +
           opening->attributes[TRACE_READ].busy + opening->attributes[TRACE_WRITE].busy;
}

bool stamp_equal(Stamp a, Stamp b)
{
    return a.size >= 0 && a.size == b.size && a.mtime == b.mtime;
}

bool stamp_fits(Stamp known, Stamp found, Leeway leeway)
{
    return stamp_equal(known, found) || (known.size >= 0 && known.size == found.size &&
                                         leeway.from < found.mtime && found.mtime < leeway.until);
}

int openings_compare(const void *first, const void *second)
{
    const Opening *a = *(Opening *const *)first, *b = *(Opening *const *)second;
    return COMPARE(a->opened, b->opened);
}

/* A stamp may be too coarse to show a change, and one may change with no more than a touch. */
bool opening_changed_file(const Opening *opening)
{
    if (opening->mode & TRACE_MODE_FRESH || traffic_of_action(&opening->traffic, TRACE_WRITE).count)
        return true;
    return opening->mode & TRACE_MODE_WRITE &&
           (opening->layer == TRACE_LAYER_PLAIN ? opening->before.size != opening->after.size
                                                : !stamp_equal(opening->before, opening->after));
}

bool operation_resizes_to(const Operation *resize, int rank, int64_t *shape)
{
    struct trace_slab extent;
    const char *cursor = resize->selection;
    /* An empty extent does not tell which axis is. */
    if (cursor && !*cursor && rank > 0) {
        shape[0] = 0;
        return true;
    }
    if (!cursor || !trace_slab_parse(&cursor, &extent) || extent.rank != rank)
        return false;
    for (int axis = 0; axis < rank; axis++) {
        int64_t growth =
            axis == resize->axis ? (int64_t)resize->advance * MAX(resize->calls - 1, 0) : 0;
        shape[axis] =
            CLAMP(trace_span_stop(&extent.spans[axis]) + growth, 0, TRACE_MAX_COORDINATE - 1);
    }
    return true;
}

void dataset_shape_at(const Dataset *dataset, Time time, int64_t *shape)
{
    const Operation *last = NULL;
    bool resized_later = false;
    FOR_EACH (Access, access, dataset->chunks ? dataset->accesses : NULL) {
        FOR_EACH_VALUE (Operation, operation,
                        access->calls[TRACE_RESIZE].count ? access->operations : NULL) {
            if (operation->action != TRACE_RESIZE)
                continue;
            if (operation->began > time)
                resized_later = true;
            else if (!last || operation->ended > last->ended)
                last = operation;
        }
    }
    for (int axis = 0; axis < dataset->rank; axis++)
        shape[axis] =
            (resized_later && dataset->first_shape ? dataset->first_shape : dataset->shape)[axis];
    if (last && (resized_later || last->ended >= dataset->measured))
        operation_resizes_to(last, dataset->rank, shape);
}

static int64_t bounded_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? TRACE_MAX_COORDINATE
                                                  : MIN(product, TRACE_MAX_COORDINATE);
}

int64_t dataset_elements(const Dataset *dataset)
{
    int64_t elements = dataset->rank >= 0;
    for (int axis = 0; axis < dataset->rank; axis++)
        elements = bounded_product(elements, dataset->shape[axis]);
    return elements;
}

static double selected_elements(const Operation *operation)
{
    double total = 0;
    struct trace_slab slab;
    for (const char *cursor = operation->selection; trace_slab_parse(&cursor, &slab);) {
        double elements = 1;
        for (int axis = 0; axis < slab.rank; axis++)
            elements *= (double)slab.spans[axis].count * (double)slab.spans[axis].block;
        total += elements;
    }
    return total * MAX(operation->calls, 1);
}

/* Writes say more than reads, which may cover fill values or favour some elements. */
static double mean_payload(const Dataset *dataset)
{
    double bytes[2] = {0}, elements[2] = {0};
    FOR_EACH (Access, access, dataset->accesses) {
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            if (operation->selection && operation->action != TRACE_RESIZE &&
                operation->route != ROUTE_DEFINITION && !operation_is_footprint(operation)) {
                bytes[operation->action] += (double)operation->bytes;
                elements[operation->action] += selected_elements(operation);
            }
        }
    }
    int action = bytes[TRACE_WRITE] > 0 ? TRACE_WRITE : TRACE_READ;
    return elements[action] > 0 ? bytes[action] / elements[action] : 0;
}

void dataset_measure_payload(Dataset *dataset)
{
    if (dataset->variable && dataset->payload <= 0)
        dataset->payload = mean_payload(dataset);
}

int64_t dataset_bytes(const Dataset *dataset, int64_t elements)
{
    if (!dataset->variable)
        return bounded_product(elements, dataset->element_size);
    return (int64_t)MIN(dataset->payload * (double)elements + 0.5, (double)TRACE_MAX_COORDINATE);
}

Time dataset_ended(const Dataset *dataset)
{
    return MIN(dataset->deleted, dataset->file->ended);
}

bool attribute_is_bookkeeping(const char *name)
{
    static const char *const names[] = {"CLASS",
                                        "NAME",
                                        "DIMENSION_LIST",
                                        "DIMENSION_LABELS",
                                        "REFERENCE_LIST",
                                        "TITLE",
                                        "VERSION",
                                        "PYTABLES_FORMAT_VERSION",
                                        "FLAVOR",
                                        "_NCProperties",
                                        "_nc3_strict",
                                        "_FillValue",
                                        NULL};
    return g_str_has_prefix(name, "_Netcdf4") || g_strv_contains(names, name);
}
