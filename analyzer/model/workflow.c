/* Making and freeing the workflow and its entities. */
#include "model/store.h"

#include <string.h>

static void list_free(GPtrArray *list)
{
    if (list)
        g_ptr_array_unref(list);
}

static void values_free(GArray *values)
{
    if (values)
        g_array_unref(values);
}

static void opening_free(Opening *opening)
{
    values_free(opening->requests);
    g_free(opening);
}

static void process_free(void *pointer)
{
    Process *process = pointer;
    FOR_EACH (Opening, opening, process->openings)
        opening_free(opening);
    list_free(process->openings);
    g_free(process);
}

static void task_free(void *pointer)
{
    Task *task = pointer;
    list_free(task->processes);
    list_free(task->steps);
    g_free(task);
}

static void stage_free(void *pointer)
{
    Stage *stage = pointer;
    list_free(stage->steps);
    g_free(stage);
}

static void step_free(void *pointer)
{
    Step *step = pointer;
    GPtrArray *lists[] = {step->processes, step->openings, step->accesses};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        list_free(lists[i]);
    g_free(step);
}

static void file_free(void *pointer)
{
    File *file = pointer;
    g_clear_pointer(&file->alterations, g_array_unref);
    list_free(file->parts);
    list_free(file->openings);
    list_free(file->datasets);
    values_free(file->links);
    g_free(file);
}

static void access_free(Access *access)
{
    values_free(access->operations);
    values_free(access->lookups);
    region_unref(access->read);
    region_unref(access->written);
    g_free(access);
}

static void dataset_free(void *pointer)
{
    Dataset *dataset = pointer;
    FOR_EACH (Access, access, dataset->accesses)
        access_free(access);
    list_free(dataset->accesses);
    values_free(dataset->mappings);
    g_free(dataset->shape);
    g_free(dataset->first_shape);
    g_free(dataset->chunks);
    g_free(dataset);
}

Workflow *workflow_new(void)
{
    Workflow *workflow = g_new0(Workflow, 1);
    workflow->processes = g_ptr_array_new_with_free_func(process_free);
    workflow->tasks = g_ptr_array_new_with_free_func(task_free);
    workflow->stages = g_ptr_array_new_with_free_func(stage_free);
    workflow->steps = g_ptr_array_new_with_free_func(step_free);
    workflow->files = g_ptr_array_new_with_free_func(file_free);
    workflow->datasets = g_ptr_array_new_with_free_func(dataset_free);
    workflow->attribute_sets = g_ptr_array_new_with_free_func(dataset_free);
    workflow->accesses = g_ptr_array_new();
    workflow->threads = g_array_new(FALSE, TRUE, sizeof(Thread));
    workflow->contents = g_array_new(FALSE, TRUE, sizeof(Content));
    workflow->documents = g_array_new(FALSE, TRUE, sizeof(Document));
    workflow->missing_reads = g_array_new(FALSE, TRUE, sizeof(MissingRead));
    workflow->skipped = g_array_new(FALSE, TRUE, sizeof(Skipped));
    workflow->warnings = g_ptr_array_new_with_free_func(g_free);
    workflow->root = "";

    workflow->store = g_new0(struct WorkflowStore, 1);
    workflow->store->strings = g_string_chunk_new(64 * 1024);
    workflow->store->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    store_init_indexes(workflow->store);
    return workflow;
}

void workflow_free(Workflow *workflow)
{
    if (!workflow)
        return;
    store_free_indexes(workflow->store);
    FOR_EACH_VALUE (Owned, owned, workflow->store->owned)
        owned->release(owned->thing);

    GPtrArray *lists[] = {workflow->accesses, workflow->attribute_sets, workflow->datasets,
                          workflow->files,    workflow->steps,          workflow->stages,
                          workflow->tasks,    workflow->processes,      workflow->warnings,
                          workflow->untraced};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        list_free(lists[i]);
    GArray *arrays[] = {workflow->threads,       workflow->contents, workflow->documents,
                        workflow->missing_reads, workflow->skipped,  workflow->store->owned};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        values_free(arrays[i]);
    g_string_chunk_free(workflow->store->strings);
    g_free(workflow->store);
    g_free(workflow);
}

const char *workflow_keep(const Workflow *workflow, const char *text)
{
    return text ? g_string_chunk_insert(workflow->store->strings, text) : NULL;
}

const char *workflow_intern(const Workflow *workflow, const char *text)
{
    return text ? g_string_chunk_insert_const(workflow->store->strings, text) : NULL;
}

void *workflow_own(Workflow *workflow, void *thing, GDestroyNotify release)
{
    Owned owned = {thing, release};
    g_array_append_val(workflow->store->owned, owned);
    return thing;
}

void workflow_warn(Workflow *workflow, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(workflow->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

File *workflow_add_file(Workflow *workflow, const char *path, const Format *format, Time created)
{
    File *file = g_new0(File, 1);
    file->index = workflow->files->len;
    file->path = workflow_intern(workflow, path);
    file->format = format;
    file->stamp.size = -1;
    file->created = created;
    file->ended = TIME_NEVER;
    g_ptr_array_add(workflow->files, file);
    return file;
}

Dataset *workflow_add_dataset(Workflow *workflow, File *file, DatasetKind kind, const char *name,
                              Time created)
{
    GPtrArray *list = kind == DATASET_ATTRIBUTES ? workflow->attribute_sets : workflow->datasets;
    Dataset *dataset = g_new0(Dataset, 1);
    dataset->index = list->len;
    dataset->file = file;
    dataset->kind = kind;
    dataset->name = workflow_intern(workflow, name);
    dataset->rank = -1;
    dataset->created = created;
    dataset->deleted = TIME_NEVER;
    g_ptr_array_add(list, dataset);
    if (kind != DATASET_ATTRIBUTES)
        list_add(&file->datasets, dataset);
    return dataset;
}

/* A scalar gets one unused length, so that a known shape is never NULL. */
static int64_t *copy_lengths(const int64_t *lengths, int rank)
{
    return rank ? g_memdup2(lengths, rank * sizeof *lengths) : g_new0(int64_t, 1);
}

void dataset_set_shape(Dataset *dataset, int rank, const int64_t *shape, const int64_t *chunks)
{
    int64_t *new_shape = copy_lengths(shape, rank);
    int64_t *new_chunks = chunks ? copy_lengths(chunks, rank) : NULL;
    if (chunks || rank != dataset->rank) {
        g_free(dataset->chunks);
        dataset->chunks = new_chunks;
    }
    if (rank != dataset->rank)
        g_clear_pointer(&dataset->first_shape, g_free);
    else if (!dataset->first_shape && memcmp(dataset->shape, new_shape, rank * sizeof *shape) != 0)
        dataset->first_shape = g_steal_pointer(&dataset->shape);
    g_free(dataset->shape);
    dataset->shape = new_shape;
    dataset->rank = rank;
}
