#include "ingest/file_copies.h"

#include "ingest/requests.h"

/* Going through the requests is costly, and most traces show without it that there is no copy. */
static bool may_copy(const Process *process)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    FOR_EACH (Opening, opening, process->openings)
        if (opening->layer == TRACE_LAYER_PLAIN && !(opening->mode & TRACE_MODE_FRESH) &&
            opening->file->format->has_links && opening->before.size > 0)
            g_hash_table_add(sizes, GSIZE_TO_POINTER(opening->before.size));
    FOR_EACH (Opening, opening, process->openings)
        if (opening->layer == TRACE_LAYER_PLAIN && opening->mode & TRACE_MODE_WRITE &&
            g_hash_table_contains(sizes, GSIZE_TO_POINTER(opening->after.size)))
            return true;
    return false;
}

static void note_write(const Request *request, void *by_target)
{
    if (request->action != TRACE_WRITE || request->basis != TRACE_BASIS_COPIED || !request->peer)
        return;
    FileCopy *copy = g_hash_table_lookup(by_target, request->opening);
    if (!copy) {
        copy = g_memdup2(&(FileCopy){request->peer, request->opening, 0, request->began},
                         sizeof *copy);
        g_hash_table_insert(by_target, request->opening, copy);
    }
    if (copy->source == request->peer)
        copy->bytes += request->size * request->count;
}

static bool is_whole(const FileCopy *copy)
{
    const File *file = copy->target->file;
    return copy->bytes == copy->source->before.size && copy->bytes == copy->target->after.size &&
           file->creator == copy->target->step && file != copy->source->file;
}

static int compare_copies(const void *first, const void *second)
{
    return COMPARE(((const FileCopy *)first)->began, ((const FileCopy *)second)->began);
}

GArray *file_copies_find(const Workflow *workflow)
{
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(FileCopy));
    bool any = false;
    FOR_EACH (Process, process, workflow->processes)
        any = any || may_copy(process);
    if (!any)
        return copies;

    g_autoptr(GHashTable) by_target = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    requests_visit_unordered(workflow, note_write, by_target);
    FOR_EACH (Process, process, workflow->processes) {
        FOR_EACH (Opening, opening, process->openings) {
            const FileCopy *copy = g_hash_table_lookup(by_target, opening);
            if (copy && is_whole(copy))
                g_array_append_vals(copies, copy, 1);
        }
    }
    g_array_sort(copies, compare_copies);
    return copies;
}

Dataset *file_copy_add_dataset(Workflow *workflow, File *file, const Dataset *original, Time time)
{
    Dataset *copy = workflow_add_dataset(workflow, file, DATASET_ARRAY, original->name, time);
    copy->token = original->token;
    workflow_index_token(workflow, copy);
    return copy;
}
