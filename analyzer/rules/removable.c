/* Whether a task that copies can go. People delete stages on this, so every doubt keeps it. */
#include "rules/copy_findings.h"

static bool is_certain_copy(const Version *version)
{
    return version->copy && version->copy->confidence == CONFIDENCE_CERTAIN;
}

/* The first moment when some of what was copied from the source was gone. */
static Time end_of(const Workflow *workflow, const CopyPiece *piece, const Version *target)
{
    Time end = dataset_ended(piece->source);
    Time read = workflow_find_access(workflow, target->producer, piece->source)->first;
    FOR_EACH (Version, version, piece->source->versions) {
        if (!version->producer || !region_intersects(version->region, piece->from))
            continue;
        if (version->last > read && !g_ptr_array_find(target->copy->sources, version, NULL))
            end = MIN(end, version->first);
        else if (version->overwritten > read)
            end = MIN(end, version->overwritten);
    }
    return end;
}

static bool is_out_of_reach(const File *file, const Task *reader)
{
    FOR_EACH (Process, process, reader->processes)
        if (file->host && g_strcmp0(file->host, process->host) != 0)
            return true;
    return false;
}

static char *reason_in_sources(const Workflow *workflow, const Version *version)
{
    const Use *last = version->uses->pdata[0];
    FOR_EACH (Use, use, version->uses)
        if (use->last > last->last)
            last = use;
    FOR_EACH_VALUE (CopyPiece, piece, version->copy->pieces) {
        if (end_of(workflow, piece, version) <= last->last)
            return g_strdup_printf("%s was gone or rewritten before %s read the copy",
                                   say_dataset(workflow, piece->source), say_task(last->reader));
        const File *file = piece->source->file;
        FOR_EACH (Use, use, file->host && workflow->clocks > 1 ? version->uses : NULL)
            if (is_out_of_reach(file, use->reader))
                return g_strdup_printf("%s lies on a disk of %s that %s cannot reach",
                                       say_file(workflow, file), file->host, say_task(use->reader));
    }
    return NULL;
}

/* `used_files` are those from which others read something that the task wrote. */
static char *reason_in_output(const Analysis *analysis, const Version *version,
                              GHashTable *used_files)
{
    const Workflow *workflow = analysis->workflow;
    const Dataset *dataset = version->dataset;
    bool used = list_length(version->uses) > 0;
    if (dataset->kind == DATASET_ATTRIBUTES)
        return used ? g_strdup_printf("others read the attributes that it wrote to %s, and those "
                                      "were not compared",
                                      say_file(workflow, dataset->file))
                    : NULL;
    if (dataset->kept)
        return g_strdup_printf("--keep names %s a result", say_dataset(workflow, dataset));
    if (used && !is_certain_copy(version))
        return g_strdup_printf("others read %s, which is not a certain copy",
                               say_dataset(workflow, dataset));
    if (used)
        return reason_in_sources(workflow, version);

    bool is_log = dataset->kind == DATASET_BYTES &&
                  (double)version->bytes < threshold(analysis, COPY_MIN_BYTES);
    if (analysis->results_declared || is_log || dataset_ended(dataset) != TIME_NEVER ||
        g_hash_table_contains(used_files, dataset->file))
        return NULL;
    return g_strdup_printf("no task read %s, which may be a result",
                           say_file(workflow, dataset->file));
}

static char *find_reason(const Analysis *analysis, const Task *task)
{
    if (!analysis->workflow->complete)
        return g_strdup("the trace is incomplete, and may hide what else it does");
    g_autoptr(GHashTable) used_files = g_hash_table_new(NULL, NULL);
    FOR_EACH (Version, version, task->versions)
        if (list_length(version->uses))
            g_hash_table_add(used_files, version->dataset->file);
    FOR_EACH (Version, version, task->versions) {
        char *reason = reason_in_output(analysis, version, used_files);
        if (reason)
            return reason;
    }
    return NULL;
}

char *reason_to_keep_task(const Analysis *analysis, const Task *task)
{
    g_autofree char *reason = find_reason(analysis, task);
    return reason ? g_strdup_printf("%s has to stay for now: %s.", say_task(task), reason) : NULL;
}
