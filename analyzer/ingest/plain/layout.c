/* A file that is still as the trace left it can tell its own blocks, with their coordinates. For
 * any other there are the addresses of contiguous datasets and the requests that HDF5 made. */
#include "ingest/plain/layout.h"

#include "formats/formats.h"
#include "ingest/requests.h"

#include <string.h>

typedef struct {
    Workflow *workflow;
    GHashTable *located;
    GPtrArray *geometries;
    GHashTable *from_trace; /* the files that could not be listed */
    GHashTable *murky;      /* those of them with values whose place was not seen */
} Search;

typedef struct {
    Search *search;
    File *file;
    const Format *format;
    GArray *touched; /* the ranges of its plain requests */
    Time first_touch;
    Dataset *dataset; /* whose blocks are being listed; NULL until there is an entity */
} Listing;

static const int64_t *keep_geometry(Search *search, int rank, const int64_t *start,
                                    const int64_t *length, const int64_t *stored)
{
    int64_t *geometry = g_new(int64_t, 3 * rank + 1);
    for (int axis = 0; axis < rank; axis++) {
        geometry[axis] = start ? start[axis] : 0;
        geometry[rank + axis] = length[axis];
        geometry[2 * rank + axis] = stored[axis];
    }
    g_ptr_array_add(search->geometries, geometry);
    return geometry;
}

/* Compressed chunks move when they are written again. */
static bool may_have_moved(const Dataset *dataset, Time since)
{
    FOR_EACH (Access, access, dataset->accesses)
        if (dataset->filters && access->calls[TRACE_WRITE].count && access->last > since)
            return true;
    return false;
}

static void describe(Workflow *workflow, Dataset *dataset, const StoredDataset *stored)
{
    if (dataset->rank >= 0)
        return;
    dataset_set_shape(dataset, stored->extent.rank, stored->extent.length, NULL);
    dataset->type = workflow_intern(workflow, stored->type + strspn(stored->type, "<|"));
    dataset->element_size = stored->element_size;
    dataset->layout = stored->layout;
    dataset->variable = stored->obstacles & OBSTACLE_VARIABLE;
}

static bool begin_dataset(const StoredDataset *stored, void *context)
{
    Listing *listing = context;
    Workflow *workflow = listing->search->workflow;
    Dataset *known = workflow_dataset_at(workflow, listing->file, stored->token, TIME_NEVER);
    const unsigned elsewhere = OBSTACLE_VARIABLE | OBSTACLE_COMPACT | OBSTACLE_DAMAGED;

    listing->dataset = known && known->deleted == TIME_NEVER ? known : NULL;
    if (listing->dataset) {
        describe(workflow, known, stored);
        if (!(stored->obstacles & elsewhere) && !may_have_moved(known, listing->first_touch))
            g_hash_table_add(listing->search->located, known);
    }
    return stored->layout != TRACE_LAYOUT_EXTERNAL;
}

static Dataset *add_dataset(const Listing *listing, const StoredDataset *stored, const Block *block)
{
    Workflow *workflow = listing->search->workflow;
    File *file = listing->file;
    Dataset *dataset =
        workflow_add_dataset(workflow, file, DATASET_ARRAY, stored->name, file->created);

    describe(workflow, dataset, stored);
    if (stored->layout == TRACE_LAYOUT_CHUNKED)
        dataset_set_shape(dataset, dataset->rank, dataset->shape, block->stored.length);
    if (*block->filters)
        dataset->filters = workflow_intern(workflow, block->filters);
    dataset->token = stored->token;
    if (!workflow_dataset_at(workflow, file, stored->token, TIME_NEVER))
        workflow_index_token(workflow, dataset);
    g_hash_table_add(listing->search->located, dataset);
    file->format = listing->format;
    return dataset;
}

static void add_block(const StoredDataset *stored, const Block *block, void *context)
{
    Listing *listing = context;
    Extent extent = {.offset = block->offset, .end = block->offset + block->size};

    if (!extents_next(listing->touched, NULL, extent.offset, extent.end))
        return;
    if (!listing->dataset)
        listing->dataset = add_dataset(listing, stored, block);
    extent.dataset = listing->dataset;
    extent.filtered = *block->filters || extent.dataset->variable;
    if (block->box.rank == extent.dataset->rank)
        extent.geometry = keep_geometry(listing->search, block->box.rank, block->box.start,
                                        block->box.length, block->stored.length);
    g_array_append_val(listing->file->extents, extent);
}

static bool list_blocks(Search *search, File *file)
{
    if (!file_is_unchanged(file))
        return false;
    const Format *format = file->format->list ? file->format : format_recognise(file->path);
    if (!format->list)
        return false;

    g_autoptr(GArray) touched = extents_new();
    Listing listing = {search, file, format, touched, TIME_NEVER, NULL};

    FOR_EACH (Opening, opening, file->openings) {
        FOR_EACH_VALUE (Request, request, opening->requests) {
            extents_add_request(touched, request, NULL);
            listing.first_touch = MIN(listing.first_touch, request->began);
        }
    }
    extents_arrange(touched);
    BlockVisitor visitor = {begin_dataset, add_block, &listing, .skip_virtual = true};
    return format->list(file->path, &visitor, NULL);
}

static bool has_address(const Dataset *dataset)
{
    return dataset->layout == TRACE_LAYOUT_CONTIGUOUS && dataset->address > 0 &&
           dataset->rank >= 0 && !dataset->variable;
}

static void add_request(const Request *request, void *context)
{
    Search *search = context;
    File *file = request->opening->file;
    bool plain = request->opening->layer == TRACE_LAYER_PLAIN;

    if (request->kind != TRACE_RAW || !g_hash_table_contains(search->from_trace, file))
        return;
    if (plain || !request->dataset || request->offset < 0) {
        if (request->action == TRACE_WRITE)
            g_hash_table_add(search->murky, file);
    } else if (!has_address(request->dataset)) {
        extents_add_request(file->extents, request, request->dataset);
    }
}

static void add_addresses(Search *search, File *file)
{
    bool all_seen = !file->edited_untraced && !g_hash_table_contains(search->murky, file);
    FOR_EACH (Opening, opening, file->openings)
        all_seen &= !opening->process->no_offsets && !opening->driver;

    FOR_EACH (Dataset, dataset, file->datasets) {
        if (has_address(dataset)) {
            Extent extent = {
                .offset = dataset->address,
                .end = dataset->address + dataset_bytes(dataset, dataset_elements(dataset)),
                .dataset = dataset,
                .geometry =
                    keep_geometry(search, dataset->rank, NULL, dataset->shape, dataset->shape),
            };
            g_array_append_val(file->extents, extent);
        }
        bool requests_tell = all_seen && dataset->creator && !dataset->variable &&
                             dataset->layout != TRACE_LAYOUT_COMPACT;
        if (has_address(dataset) || requests_tell)
            g_hash_table_add(search->located, dataset);
    }
}

GHashTable *layout_find(Workflow *workflow, const GPtrArray *files)
{
    g_autoptr(GHashTable) from_trace = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) murky = g_hash_table_new(NULL, NULL);
    Search search = {workflow, g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func(g_free),
                     from_trace, murky};

    workflow_own(workflow, search.geometries, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (File, file, files) {
        file->extents = workflow_own(workflow, extents_new(), (GDestroyNotify)g_array_unref);
        if (!list_blocks(&search, file) && file->format->list)
            g_hash_table_add(from_trace, file);
        extents_arrange(file->extents);
    }
    if (g_hash_table_size(from_trace) > 0)
        requests_visit_unordered(workflow, add_request, &search);
    FOR_EACH (File, file, files) {
        if (g_hash_table_contains(from_trace, file)) {
            add_addresses(&search, file);
            extents_arrange(file->extents);
        }
    }
    return search.located;
}
