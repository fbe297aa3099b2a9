/* Tells the plain openings that move a whole HDF5 file from those that go for parts of it. */
#include "ingest/plain/direct.h"

#include "ingest/plain/layout.h"

static bool reads_whole(const Opening *opening)
{
    return !traffic_of_action(&opening->traffic, TRACE_WRITE).count &&
           plain_moved_all(opening, TRACE_READ, opening->before.size);
}

/* A copier, a download, or an HDF5 that cannot be traced. Returns how many openings that took. */
static guint count_making_openings(const File *file)
{
    guint count = 0;
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->layer != TRACE_LAYER_PLAIN || opening->step != file->creator)
            break;
        count++;
    }
    return count;
}

static Operation share_of(Workflow *workflow, Operation all, const Dataset *dataset, int64_t size)
{
    int64_t elements = dataset_elements(dataset);
    all.bytes = dataset->layout == TRACE_LAYOUT_VIRTUAL ? 0 : dataset_bytes(dataset, elements);
    all.seconds *= (float)MIN(1.0, (double)all.bytes / (double)MAX(size, 1));
    if (dataset->rank >= 0) {
        g_autoptr(GString) selection = g_string_new(NULL);
        if (elements > 0)
            plain_select_box(selection, dataset->rank, (int64_t[TRACE_MAX_RANK]){0},
                             dataset->shape);
        all.selection = workflow_intern(workflow, selection->str);
    }
    return all;
}

static void read_every_dataset(Workflow *workflow, const Opening *opening)
{
    Operation all;
    Step *step = plain_sum_requests(opening, TRACE_READ, &all);

    if (g_array_index(opening->requests, Request, 0).basis == TRACE_BASIS_COPIED)
        all.route = ROUTE_COPY;
    FOR_EACH (Dataset, dataset, opening->file->datasets) {
        if (!dataset_exists_at(dataset, all.ended))
            continue;
        Operation share = share_of(workflow, all, dataset, opening->before.size);
        plain_add(workflow, step, dataset, &share, share.bytes);
    }
}

/* The copy holds all that its source did, whether or not anyone opens it there. */
static void inherit_datasets(Workflow *workflow, File *file, const File *source, Time time)
{
    FOR_EACH (Dataset, original, source->datasets) {
        if (!original->token || !dataset_exists_at(original, time))
            continue;
        Dataset *copy = workflow_dataset_at(workflow, file, original->token, time);
        if (!copy) {
            copy = workflow_add_dataset(workflow, file, DATASET_ARRAY, original->name, time);
            copy->token = original->token;
            workflow_index_token(workflow, copy);
        }
        if (copy->rank >= 0 || original->rank < 0)
            continue;
        dataset_set_shape(copy, original->rank, original->shape, original->chunks);
        copy->type = original->type;
        copy->filters = original->filters;
        copy->element_size = original->element_size;
        copy->layout = original->layout;
        copy->variable = original->variable;
        copy->coordinate = original->coordinate;
    }
}

static void write_every_dataset(Workflow *workflow, File *file, guint opening_count)
{
    const Opening *source = NULL;
    Operation all = {0}, part;

    for (guint i = 0; i < opening_count; i++) {
        const Opening *opening = g_ptr_array_index(file->openings, i);
        if (!plain_sum_requests(opening, TRACE_WRITE, &part))
            continue;
        source = all.calls ? NULL : plain_copy_source(opening);
        if (all.calls) {
            part.began = MIN(part.began, all.began);
            part.seconds += all.seconds;
            part.bytes += all.bytes;
        }
        all = part;
    }
    if (!all.calls)
        return;
    if (source && source->file != file)
        inherit_datasets(workflow, file, source->file, all.began);

    FOR_EACH (Dataset, dataset, file->datasets) {
        if (dataset->creator)
            continue;
        Operation share = share_of(workflow, all, dataset, all.bytes);
        Dataset *original =
            source ? workflow_dataset_at(workflow, source->file, dataset->token, all.began) : NULL;
        if (original)
            plain_mark_copy(workflow, &share, original);
        if (dataset->layout == TRACE_LAYOUT_VIRTUAL)
            share.route = ROUTE_DEFINITION;
        dataset->creator = file->creator;
        dataset->created = file->created;
        plain_add(workflow, file->creator, dataset, &share, share.bytes);
    }
}

static void charge_file(Workflow *workflow, File *file, GHashTable *located)
{
    g_autoptr(GPtrArray) partial = g_ptr_array_new();
    guint making = count_making_openings(file);

    write_every_dataset(workflow, file, making);
    FOR_EACH (Opening, opening, file->openings) {
        if (opening_index < making || !opening->requests)
            continue;
        if (reads_whole(opening))
            read_every_dataset(workflow, opening);
        else
            g_ptr_array_add(partial, opening);
    }
    direct_charge_parts(workflow, file, partial, located);
}

/* An input that no traced HDF5 opened may still be an HDF5 file, of which parts are read. */
static bool needs_layout(const File *file)
{
    if (file->whole || (!file->format->list && file->creator))
        return false;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->requests && (file->format->list || !reads_whole(opening)))
            return true;
    return false;
}

/* The members of a family or split file have no layout of their own, so any read may be of any
 * dataset. */
static void charge_member(Workflow *workflow, const File *member)
{
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();

    FOR_EACH (Opening, opening, member->openings)
        if (opening->requests)
            g_ptr_array_add(plain, opening);
    direct_charge_parts(workflow, member->whole, plain, none);
}

static void take_format_of_source(File *file)
{
    const Opening *source =
        file->creator && file->openings ? plain_copy_source(file->openings->pdata[0]) : NULL;
    if (source && source->file->format->list && source->file->datasets)
        file->format = source->file->format;
}

void direct_charge_datasets(Workflow *workflow)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (File, file, workflow->files) {
        if (!file->format->has_datasets)
            take_format_of_source(file);
        if (needs_layout(file))
            g_ptr_array_add(files, file);
        else if (file->whole && file->whole->format->list)
            charge_member(workflow, file);
    }

    g_autoptr(GHashTable) located = layout_find(workflow, files);
    FOR_EACH (File, file, files)
        if (file->format->list)
            charge_file(workflow, file, located);
}
