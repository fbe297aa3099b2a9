#include "ingest/plain/whole.h"

#include "ingest/file_copies.h"

static Operation share_of(Workflow *workflow, Operation all, const Dataset *dataset, int64_t size)
{
    int64_t shape[TRACE_MAX_RANK];
    dataset_shape_at(dataset, all.began, shape);
    int64_t elements = dataset_elements(&(Dataset){.rank = dataset->rank, .shape = shape});
    all.bytes = dataset->layout == TRACE_LAYOUT_VIRTUAL ? 0 : dataset_bytes(dataset, elements);
    all.seconds *= (float)MIN(1.0, (double)all.bytes / (double)MAX(size, 1));
    if (dataset->rank >= 0) {
        g_autoptr(GString) selection = g_string_new(NULL);
        if (elements > 0)
            plain_select_box(selection, dataset->rank, (int64_t[TRACE_MAX_RANK]){0}, shape);
        all.selection = workflow_intern(workflow, selection->str);
    }
    return all;
}

void whole_read_every_dataset(Workflow *workflow, const Opening *opening)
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

static bool had_names_changed(const File *file)
{
    FOR_EACH (Opening, opening, file->openings)
        if (opening->renames)
            return true;
    return false;
}

static void describe_like(Dataset *copy, const Dataset *original, Time time)
{
    int64_t shape[TRACE_MAX_RANK];
    dataset_shape_at(original, time, shape);
    dataset_set_shape(copy, original->rank, shape, original->chunks);
    copy->type = original->type;
    copy->filters = original->filters;
    copy->element_size = original->element_size;
    copy->layout = original->layout;
    copy->variable = original->variable;
    copy->coordinate = original->coordinate;
}

/* Datasets that turned up in the source only after the copy was made were in it too, but nothing
 * says which of them a later edit took away. */
static void inherit_datasets(Workflow *workflow, File *file, const File *source, Time time)
{
    bool takes_all = !had_names_changed(file);
    FOR_EACH (Dataset, original, source->datasets) {
        if (!original->token || !dataset_exists_at(original, time))
            continue;
        Dataset *copy = workflow_dataset_at(workflow, file, original->token, time);
        if (!copy && takes_all)
            copy = file_copy_add_dataset(workflow, file, original, time);
        if (copy && copy->rank < 0 && original->rank >= 0)
            describe_like(copy, original, time);
        /* Opening a dataset, without moving its values, does not record how it is stored. */
        if (copy && copy->rank == original->rank && !copy->chunks && original->chunks) {
            dataset_set_shape(copy, copy->rank, copy->shape, original->chunks);
            copy->filters = original->filters;
        }
    }
}

void whole_write_every_dataset(Workflow *workflow, File *file, guint opening_count)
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
    if (source && source->file != file) {
        file->copy_of = source->file;
        inherit_datasets(workflow, file, source->file, all.began);
    }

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
