/* A file that is still as the trace left it can tell its own blocks, with their coordinates. So can
 * an unchanged copy of it, and the headers that the tracer kept. */
#include "base/search.h"
#include "formats/formats.h"
#include "ingest/coordinates.h"
#include "ingest/plain/direct.h"

#include <string.h>

typedef struct {
    Mapper *mapper;
    File *file;
    const Format *format;
    GArray *touched; /* the ranges of its plain requests; NULL: every dataset counts */
    Time first_touch;
    const Opening *maker; /* of the datasets that are listed for the first time; may be NULL */
    Dataset *dataset;     /* whose blocks are being listed; NULL until there is an entity */
    bool cut_short;
} Listing;

const int64_t *layout_keep_geometry(Mapper *mapper, int rank, const int64_t *start,
                                    const int64_t *length, const int64_t *stored)
{
    int64_t *geometry = g_new(int64_t, 3 * rank + 1);
    for (int axis = 0; axis < rank; axis++) {
        geometry[axis] = start ? start[axis] : 0;
        geometry[rank + axis] = length[axis];
        geometry[2 * rank + axis] = stored[axis];
    }
    g_ptr_array_add(mapper->geometries, geometry);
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
    const Box *extent = &stored->extent;
    if (dataset->rank < 0) {
        dataset->type = workflow_intern(workflow, stored->type + strspn(stored->type, "<|"));
        dataset->element_size = stored->element_size;
        dataset->layout = stored->layout;
        dataset->variable = stored->obstacles & OBSTACLE_VARIABLE;
    }
    /* Records are added, and datasets resized, without a word to the tracer. */
    if (dataset->rank < 0 || (dataset->rank > 0 && dataset->rank == extent->rank &&
                              extent->length[0] > dataset->shape[0]))
        dataset_set_shape(dataset, extent->rank, extent->length, NULL);
    dataset->coordinate |= is_coordinate(dataset, stored->is_scale, stored->has_scales);
}

static Dataset *add_dataset(const Listing *listing, const StoredDataset *stored)
{
    Workflow *workflow = listing->mapper->workflow;
    File *file = listing->file;
    Dataset *dataset =
        workflow_add_dataset(workflow, file, DATASET_ARRAY, stored->name, file->created);

    describe(workflow, dataset, stored);
    dataset->token = stored->token;
    if (!workflow_dataset_at(workflow, file, stored->token, TIME_NEVER))
        workflow_index_token(workflow, dataset);
    file->format = listing->format;
    return dataset;
}

static void set_creator(Dataset *dataset, const Opening *maker)
{
    dataset->creator = maker->step;
    dataset->created = maker->opened;
}

static bool begin_dataset(const StoredDataset *stored, void *context)
{
    Listing *listing = context;
    Mapper *mapper = listing->mapper;
    Dataset *known =
        workflow_dataset_at(mapper->workflow, listing->file, stored->token, TIME_NEVER);
    const unsigned elsewhere = OBSTACLE_VARIABLE | OBSTACLE_COMPACT | OBSTACLE_DAMAGED;

    listing->cut_short |= stored->obstacles & OBSTACLE_TRUNCATED;
    listing->dataset = known && known->deleted == TIME_NEVER ? known : NULL;
    if (listing->dataset)
        describe(mapper->workflow, known, stored);
    else if (!listing->touched)
        listing->dataset = add_dataset(listing, stored);

    Dataset *dataset = listing->dataset;
    if (dataset && !(stored->obstacles & elsewhere) &&
        !may_have_moved(dataset, listing->first_touch) &&
        g_hash_table_add(mapper->located, dataset) && listing->maker)
        set_creator(dataset, listing->maker);
    return stored->layout != TRACE_LAYOUT_EXTERNAL;
}

static void add_dataset_of_block(Listing *listing, const StoredDataset *stored, const Block *block)
{
    Dataset *dataset = listing->dataset = add_dataset(listing, stored);
    if (stored->layout == TRACE_LAYOUT_CHUNKED)
        dataset_set_shape(dataset, dataset->rank, dataset->shape, block->stored.length);
    if (*block->filters)
        dataset->filters = workflow_intern(listing->mapper->workflow, block->filters);
    g_hash_table_add(listing->mapper->located, dataset);
}

static void add_block(const StoredDataset *stored, const Block *block, void *context)
{
    Listing *listing = context;
    Extent extent = {.offset = block->offset, .stride = block->stride, .size = block->size};
    int64_t count = block->stride ? block->box.length[0] : 1;

    extent.end = block->offset + (count - 1) * block->stride + block->size;
    if (listing->touched && !extents_next(listing->touched, NULL, extent.offset, extent.end))
        return;
    if (!listing->dataset)
        add_dataset_of_block(listing, stored, block);
    extent.dataset = listing->dataset;
    extent.filtered = *block->filters || extent.dataset->variable;
    if (block->box.rank == extent.dataset->rank)
        extent.geometry = layout_keep_geometry(listing->mapper, block->box.rank, block->box.start,
                                               block->box.length, block->stored.length);
    g_array_append_val(listing->file->extents, extent);
}

static GArray *find_touched(const File *file, Time *first_touch)
{
    GArray *touched = extents_new();
    FOR_EACH (Opening, opening, file->openings) {
        FOR_EACH_VALUE (Request, request, opening->requests) {
            extents_add_request(touched, request, NULL);
            *first_touch = MIN(*first_touch, request->began);
        }
    }
    extents_arrange(touched);
    return touched;
}

static void note_metadata(Mapper *mapper, File *file, Metadata metadata)
{
    file->hides_values = file->mapped && metadata.values;
    if (metadata.attributes)
        g_hash_table_add(mapper->annotated, file);
    else
        g_hash_table_remove(mapper->annotated, file);
}

static bool list_header(const Opening *opening, const GString *text, const BlockVisitor *visitor)
{
    return text && opening->file->format->list_kept(
                       text->str, MAX(opening->before.size, opening->after.size), visitor, NULL);
}

/* Returns whether the file has any that can be read. A variable that is new in a writer's header is
 * that writer's. */
static bool list_headers(Mapper *mapper, File *file)
{
    Listing listing = {mapper, file, file->format, .first_touch = TIME_NEVER};
    Metadata metadata;
    BlockVisitor visitor = {begin_dataset, .context = &listing, .metadata = &metadata};
    const GString *last = NULL;

    FOR_EACH (Opening, opening, file->format->list_kept ? file->openings : NULL) {
        const GString *found = g_hash_table_lookup(mapper->found, opening);
        listing.maker = NULL;
        if (!last && list_header(opening, found, &visitor))
            last = found;

        const GString *text = g_hash_table_lookup(mapper->headers, opening);
        if (!text || (last && g_string_equal(text, last)))
            continue;
        if ((opening->mode & TRACE_MODE_WRITE) && (last || opening->before.size <= 0))
            listing.maker = opening;
        if (list_header(opening, text, &visitor))
            last = text;
    }
    if (last)
        note_metadata(mapper, file, metadata);
    return last != NULL;
}

void layout_turn_to(Mapper *mapper, const Opening *opening)
{
    File *file = opening->file;
    const GString *text = g_hash_table_lookup(mapper->headers, opening);
    /* A process that reads a file again keeps no second header. */
    for (guint i = list_count_at_most(file->openings, offsetof(Opening, opened), opening->opened);
         file->format->list_kept && !text && i-- > 0;)
        text = g_hash_table_lookup(mapper->headers, file->openings->pdata[i]);
    if (!text || !file->format->list_kept || !file->extents)
        return;

    Listing listing = {mapper, file, file->format, .first_touch = TIME_NEVER};
    BlockVisitor visitor = {begin_dataset, add_block, &listing, .takes_series = true};
    guint former = file->extents->len;
    if (!list_header(opening, text, &visitor))
        return;
    g_array_remove_range(file->extents, 0, former);
    extents_arrange(file->extents);
}

static const char *say_why_changed(const File *file)
{
    if (file->fate != FATE_PRESENT)
        return file->fate == FATE_REMOVED ? "was removed" : "was replaced";
    if (!g_file_test(file->path, G_FILE_TEST_EXISTS))
        return "is no longer there";
    return file->stamp.size < 0 ? "was never closed" : "has changed since the run";
}

/* Returns NULL, or why it could not. */
static const char *list_on_disk(Mapper *mapper, File *file, bool has_headers)
{
    const File *twin = g_hash_table_lookup(mapper->twins, file);
    const File *present = file_is_unchanged(file) ? file : twin;
    if (!present || (present == twin && !file_is_unchanged(twin)))
        return say_why_changed(file);
    const Format *format = file->format->list ? file->format : format_recognise(present->path);
    if (!format->list)
        return NULL;

    Listing listing = {mapper, file, format, .first_touch = TIME_NEVER};
    g_autoptr(GArray) touched = has_headers ? NULL : find_touched(file, &listing.first_touch);
    g_autoptr(GError) error = NULL;
    Metadata metadata;
    BlockVisitor visitor = {begin_dataset, add_block, &listing, &metadata, true, true};

    listing.touched = touched;
    if (!format->list(present->path, &visitor, &error)) {
        g_autofree char *reason = g_strdup_printf("is damaged (%s)", error->message);
        return workflow_keep(mapper->workflow, reason);
    }
    note_metadata(mapper, file, metadata);
    if (listing.cut_short)
        workflow_warn(mapper->workflow, "%s is cut short: it ends before its values do.",
                      file->path);
    return NULL;
}

void layout_list(Mapper *mapper, File *file)
{
    file->extents = workflow_own(mapper->workflow, extents_new(), (GDestroyNotify)g_array_unref);
    bool has_headers = list_headers(mapper, file);
    const char *failure = list_on_disk(mapper, file, has_headers);
    if (failure && !has_headers && file->format->list)
        g_hash_table_insert(mapper->unlisted, file, (char *)failure);
    extents_arrange(file->extents);

    /* The last header stands for a file that is gone. */
    if (failure && has_headers)
        layout_turn_to(mapper, file->openings->pdata[file->openings->len - 1]);
}

/* A library's opening for writing, and where the file ended before it. */
typedef struct {
    int64_t size;
    const Opening *opening;
} Growth;

/* A token is the address of a dataset's header, which HDF5 puts at the end of the file. */
void layout_find_creators(const Mapper *mapper, File *file)
{
    g_autoptr(GArray) growths = g_array_new(FALSE, FALSE, sizeof(Growth));
    FOR_EACH (Opening, opening, file->mapped ? file->openings : NULL) {
        Growth growth = {MAX(opening->before.size, 0), opening};
        if (!is_library(mapper, opening) ||
            !traffic_of_action(&opening->traffic, TRACE_WRITE).count)
            continue;
        if (opening->step == file->creator && (opening->mode & TRACE_MODE_FRESH))
            growth.size = 0;
        g_array_set_size(growths, values_count_at_most(growths, 0, growth.size - 1));
        g_array_append_val(growths, growth);
    }
    FOR_EACH (Dataset, dataset, file->datasets) {
        guint count = values_count_at_most(growths, 0, dataset->token);
        if (count && !dataset->creator)
            set_creator(dataset, g_array_index(growths, Growth, count - 1).opening);
    }
}
