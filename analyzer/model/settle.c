/* Brings the workflow's lists into an order that depends on the trace alone. */
#include "model/store.h"

#include <string.h>

static int compare_files(const void *first, const void *second)
{
    const File *a = *(File *const *)first, *b = *(File *const *)second;
    return a->created != b->created ? COMPARE(a->created, b->created) : strcmp(a->path, b->path);
}

static int compare_datasets(const void *first, const void *second)
{
    const Dataset *a = *(Dataset *const *)first, *b = *(Dataset *const *)second;
    if (a->created != b->created)
        return COMPARE(a->created, b->created);
    return a->file != b->file ? COMPARE(a->file->index, b->file->index)
                              : g_strcmp0(a->name, b->name);
}

static int compare_accesses(const void *first, const void *second)
{
    const Access *a = *(Access *const *)first, *b = *(Access *const *)second;
    if (a->step != b->step)
        return COMPARE(a->step->index, b->step->index);
    return COMPARE(a->dataset->index, b->dataset->index);
}

static int compare_operations(const void *first, const void *second)
{
    const Operation *a = first, *b = second;
    return COMPARE(a->began, b->began);
}

/* Sorting copies the array, and nearly all are in order already. */
static void sort_operations(GArray *operations)
{
    for (guint i = 1; operations && i < operations->len; i++) {
        const Operation *operation = &g_array_index(operations, Operation, i);
        if (operation->began < operation[-1].began) {
            g_array_sort(operations, compare_operations);
            return;
        }
    }
}

static bool reads_amid_writes(const GArray *operations)
{
    Time reach[2] = {INT64_MIN, INT64_MIN}, condensed_reach[2] = {INT64_MIN, INT64_MIN};
    FOR_EACH_VALUE (Operation, operation, operations) {
        int action = operation->action;
        if (action == TRACE_RESIZE)
            continue;
        if (operation->began < (operation->condensed ? reach : condensed_reach)[!action])
            return true;
        reach[action] = MAX(reach[action], operation->ended);
        if (operation->condensed)
            condensed_reach[action] = MAX(condensed_reach[action], operation->ended);
    }
    return false;
}

/* Condensed calls have no order. Where that matters within a step, its writes replace nothing for
 * sure, and its reads may have come before them or after. */
static void doubt_condensed(GArray *operations)
{
    if (!reads_amid_writes(operations))
        return;
    for (guint i = 0, count = operations->len; i < count; i++) {
        Operation *operation = &g_array_index(operations, Operation, i);
        operation->inexact |= operation->condensed;
        if (!operation_is_footprint(operation) || operation->action != TRACE_READ)
            continue;
        Operation late = *operation;
        late.began = late.ended;
        g_array_append_val(operations, late);
    }
    sort_operations(operations);
}

static void unite_selections(Access *access)
{
    RegionBuilder *builders[2] = {region_builder_new(), region_builder_new()};
    FOR_EACH_VALUE (Operation, operation, access->operations)
        if (operation->action <= TRACE_WRITE)
            region_builder_add_operation(builders[operation->action], operation, access->dataset);
    access->read = region_builder_finish(builders[TRACE_READ]);
    g_autoptr(Region) written = region_builder_finish(builders[TRACE_WRITE]);
    /* A step that updates in place needs one region for both. */
    access->written =
        region_ref(regions_are_identical(written, access->read) ? access->read : written);
}

static void settle_access(Access *access)
{
    sort_operations(access->operations);
    if (access->condensed)
        doubt_condensed(access->operations);
    unite_selections(access);
    if (access->opened == TIME_NEVER) {
        access->opened = access->first == TIME_NEVER ? access->step->began : access->first;
        access->closed = MAX(access->opened, access->last);
    }
    if (access->first == TIME_NEVER) {
        access->first = access->opened;
        access->last = access->closed;
    }
}

static void settle_datasets(Workflow *workflow, GPtrArray *datasets)
{
    g_ptr_array_sort(datasets, compare_datasets);
    FOR_EACH (Dataset, dataset, datasets) {
        dataset->index = dataset_index;
        if (dataset->accesses)
            g_ptr_array_sort(dataset->accesses, compare_accesses);
        FOR_EACH (Access, access, dataset->accesses) {
            access->index = workflow->access_count++;
            settle_access(access);
        }
        dataset_measure_payload(dataset);
    }
}

static void sum_io_time(Step *step)
{
    step->io_time = 0;
    FOR_EACH (Opening, opening, step->openings) {
        if (!opening->whole)
            step->io_time += opening->sniffed + opening_busy(opening);
    }
    FOR_EACH (Access, access, step->accesses) {
        step->io_time += access->open_time;
        for (size_t action = 0; action < G_N_ELEMENTS(access->calls); action++)
            step->io_time += access->calls[action].busy;
    }
}

static char *shared_folder(const GPtrArray *files)
{
    const char *first = NULL;
    size_t length = 0;
    FOR_EACH (File, file, files) {
        if (file->in_memory || file->whole || !file->datasets)
            continue;
        if (!first) {
            first = file->path;
            length = strlen(first);
        }
        size_t same = 0;
        while (same < length && file->path[same] == first[same])
            same++;
        length = same;
    }
    while (length && first[length - 1] != '/')
        length--;
    return length > 1 ? g_strndup(first, length) : g_strdup("");
}

/* A log or an input that lies far from the working folder would make every name long. */
static char *root_folder(const Workflow *workflow)
{
    g_autofree char *shared = shared_folder(workflow->files);
    const Process *first =
        workflow->processes->len ? g_ptr_array_index(workflow->processes, 0) : NULL;
    if (!first || !first->directory || !*first->directory)
        return g_steal_pointer(&shared);
    g_autofree char *working = g_strconcat(first->directory, "/", NULL);
    FOR_EACH (File, file, workflow->files)
        if ((file->datasets || file->parts) && g_str_has_prefix(file->path, working) &&
            g_str_has_prefix(working, shared))
            return g_steal_pointer(&working);
    return g_steal_pointer(&shared);
}

void workflow_settle(Workflow *workflow)
{
    g_ptr_array_sort(workflow->files, compare_files);
    FOR_EACH (File, file, workflow->files) {
        file->index = file_index;
        if (file->datasets)
            g_ptr_array_sort(file->datasets, compare_datasets);
    }
    settle_datasets(workflow, workflow->datasets);
    settle_datasets(workflow, workflow->attribute_sets);
    FOR_EACH (Process, process, workflow->processes)
        FOR_EACH (Opening, opening, process->openings)
            opening->index = workflow->opening_count++;

    g_ptr_array_sort(workflow->accesses, compare_accesses);
    FOR_EACH (Step, step, workflow->steps)
        g_clear_pointer(&step->accesses, g_ptr_array_unref);
    FOR_EACH (Access, access, workflow->accesses) {
        list_add(&access->step->accesses, access);
        workflow->condensed |= access->condensed;
    }
    FOR_EACH (Step, step, workflow->steps)
        sum_io_time(step);

    g_autofree char *root = root_folder(workflow);
    workflow->root = workflow_keep(workflow, root);
}
