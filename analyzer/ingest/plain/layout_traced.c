/* Of a file that cannot tell its layout, the trace may have the addresses of contiguous datasets,
 * and the requests that a traced HDF5 made. */
#include "formats/formats.h"
#include "ingest/plain/direct.h"
#include "ingest/requests.h"

typedef struct {
    Mapper *mapper;
    GHashTable *murky; /* the files with values whose place was not seen */
} Search;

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

    if (request->kind != TRACE_RAW || !g_hash_table_contains(search->mapper->unlisted, file))
        return;
    if (plain || !request->dataset || request->offset < 0) {
        if (request->action == TRACE_WRITE)
            g_hash_table_add(search->murky, file);
    } else if (!has_address(request->dataset)) {
        extents_add_request(file->extents, request, request->dataset);
    }
}

/* Returns whether those are all the file's datasets, and all their places. */
static bool add_addresses(Search *search, File *file)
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
                .geometry = layout_keep_geometry(search->mapper, dataset->rank, NULL,
                                                 dataset->shape, dataset->shape),
            };
            g_array_append_val(file->extents, extent);
        }
        bool requests_tell = all_seen && dataset->creator && !dataset->variable &&
                             dataset->layout != TRACE_LAYOUT_COMPACT;
        if (has_address(dataset) || requests_tell)
            g_hash_table_add(search->mapper->located, dataset);
    }
    extents_arrange(file->extents);
    return all_seen && file->creator;
}

static bool opened_by_traced_hdf5(const File *file)
{
    FOR_EACH (Opening, opening, file->openings)
        if (opening->layer == TRACE_LAYER_HDF5)
            return true;
    return false;
}

/* With no dataset to charge, its bytes still tell who needs whom. */
static gboolean becomes_plain(void *key, void *reason, void *context)
{
    (void)context;
    File *file = key;
    if (!file->mapped || file->datasets)
        return FALSE;
    file->format = &plain_format;
    file->layout_lost = reason;
    return TRUE;
}

void layout_from_trace(Mapper *mapper)
{
    g_autoptr(GHashTable) murky = g_hash_table_new(NULL, NULL);
    Search search = {mapper, murky};
    bool has_requests = false;

    g_hash_table_foreach_remove(mapper->unlisted, becomes_plain, NULL);
    FOR_EACH (File, file, mapper->workflow->files)
        has_requests |=
            g_hash_table_contains(mapper->unlisted, file) && opened_by_traced_hdf5(file);
    if (has_requests)
        requests_visit_unordered(mapper->workflow, add_request, &search);
    FOR_EACH (File, file, mapper->workflow->files) {
        const char *reason = g_hash_table_lookup(mapper->unlisted, file);
        if (reason && !add_addresses(&search, file) && file->mapped)
            file->layout_lost = reason;
    }
}
