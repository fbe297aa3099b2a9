/* Whether a step that copies can go. People delete stages on this, so every doubt keeps it. */
#include "facts/copies.h"
#include "facts/keep.h"
#include "formats/formats.h"
#include "model/wording.h"

static bool is_certain_copy(const Facts *facts, const Version *version)
{
    const Copy *copy = facts_copy(facts, version);
    return copy && copy->confidence == CONFIDENCE_CERTAIN;
}

const Step *copy_updater(const Lineage *lineage, const Version *copy)
{
    const GPtrArray *versions = dataset_versions(lineage, copy->dataset);
    for (guint index = copy->number - 1; index < versions->len; index++) {
        const Version *other = versions->pdata[index];
        if (other->producer && other->producer->stage != copy->producer->stage &&
            other->last > copy->last && region_intersects(other->region, copy->region))
            return other->producer;
    }
    return NULL;
}

/* The first moment when some of what was copied from the source was gone. */
static Time end_of(const Facts *facts, const CopyPiece *piece, const Version *target)
{
    const Workflow *workflow = facts->workflow;
    Time end = dataset_ended(piece->source);
    Time read = workflow_find_access(workflow, target->producer, piece->source)->first;
    FOR_EACH (Version, version, dataset_versions(facts->lineage, piece->source)) {
        if (!version->producer || !region_intersects(version->region, piece->from))
            continue;
        if (version->last > read &&
            !g_ptr_array_find(facts_copy(facts, target)->sources, version, NULL))
            end = MIN(end, version->first);
        else if (version->overwritten > read)
            end = MIN(end, version->overwritten);
    }
    return end;
}

static bool is_out_of_reach(const File *file, const Step *reader)
{
    FOR_EACH (Process, process, reader->processes)
        if (file->host && g_strcmp0(file->host, process->host) != 0)
            return true;
    return false;
}

/* Removals that no tracer saw show only on disk. Where the copy is gone too, the trace has merely
 * outlasted the files. */
static bool was_lost_unseen(const File *source, const File *copy)
{
    return !source->format->is_store && source->fate == FATE_PRESENT &&
           !file_is_unchanged(source) && file_is_unchanged(copy);
}

/* What a program prints is often captured in a file. Any other small file may be its point. */
static bool is_log(const Facts *facts, const Version *version)
{
    const Dataset *dataset = version->dataset;
    g_autofree char *name = g_path_get_basename(dataset->file->path);
    return dataset->kind == DATASET_BYTES &&
           (double)version->bytes < facts_threshold(facts, COPY_MIN_BYTES) &&
           g_regex_match_simple("(^|[._-])(log|(std)?(out|err)|[oe][0-9]+)$|^log[._-]", name, 0, 0);
}

static char *reason_in_sources(const Facts *facts, const Version *version)
{
    const Workflow *workflow = facts->workflow;
    const Use *last = version->uses->pdata[0];
    FOR_EACH (Use, use, version->uses)
        if (use->last > last->last)
            last = use;
    FOR_EACH_VALUE (CopyPiece, piece, facts_copy(facts, version)->pieces) {
        if (end_of(facts, piece, version) <= last->last)
            return g_strdup_printf("%s was gone or rewritten before %s read the copy",
                                   say_dataset(workflow, piece->source), say_step(last->reader));
        const File *file = piece->source->file;
        if (was_lost_unseen(file, version->dataset->file))
            return g_strdup_printf("%s has changed or gone, and only the copy may hold its values",
                                   say_file(workflow, file));
        FOR_EACH (Use, use, file->host && workflow->clocks > 1 ? version->uses : NULL)
            if (is_out_of_reach(file, use->reader))
                return g_strdup_printf("%s lies on a disk of %s that %s cannot reach",
                                       say_file(workflow, file), file->host, say_step(use->reader));
    }
    return NULL;
}

/* Tools that gather take the attributes of their first source. */
static char *reason_in_attributes(const Facts *facts, const Version *attributes)
{
    const Workflow *workflow = facts->workflow;
    const File *file = attributes->dataset->file, *source = NULL;
    FOR_EACH (Version, version, step_flow(facts->lineage, attributes->producer)->versions)
        if (!source && version->dataset->file == file && is_certain_copy(facts, version) &&
            !version->dataset->coordinate)
            source = g_array_index(facts_copy(facts, version)->pieces, CopyPiece, 0).source->file;
    if (source && attributes->overwritten == TIME_NEVER && attributes_are_inherited(file, source))
        return NULL;
    return g_strdup_printf("others read the attributes that it wrote to %s, which are not "
                           "certain to be a source's",
                           say_file(workflow, file));
}

/* `used_files` are those from which others read something that the step wrote. */
static char *reason_in_output(const Facts *facts, const Version *version, GHashTable *used_files)
{
    const Workflow *workflow = facts->workflow;
    const Dataset *dataset = version->dataset;
    bool used = list_length(version->uses) > 0;
    if (dataset->kind == DATASET_ATTRIBUTES)
        return used ? reason_in_attributes(facts, version) : NULL;
    if (facts_is_kept(facts, dataset))
        return g_strdup_printf("--keep names %s a result", say_dataset(workflow, dataset));
    if (used && !is_certain_copy(facts, version))
        return g_strdup_printf("others read %s, which is not a certain copy",
                               say_dataset(workflow, dataset));
    const Step *updater = facts_copy(facts, version) ? copy_updater(facts->lineage, version) : NULL;
    if (updater)
        return g_strdup_printf("%s writes into %s, and would change the sources in its place",
                               say_step(updater), say_dataset(workflow, dataset));
    if (used)
        return reason_in_sources(facts, version);

    if (facts_results_declared(facts) || is_log(facts, version) ||
        dataset_ended(dataset) != TIME_NEVER || g_hash_table_contains(used_files, dataset->file))
        return NULL;
    return g_strdup_printf("no task read %s, which may be a result",
                           say_file(workflow, dataset->file));
}

/* Attributes that no other step read are no version, and still may be what the step is for. */
static const File *file_only_annotated(const Facts *facts, const Step *step)
{
    g_autoptr(GHashTable) filled = g_hash_table_new(NULL, NULL);
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions)
        if (version->dataset->kind != DATASET_ATTRIBUTES)
            g_hash_table_add(filled, version->dataset->file);
    FOR_EACH (Opening, opening, step->openings)
        if (opening->attributes[TRACE_WRITE].count && opening->file->fate == FATE_PRESENT &&
            !opening->file->in_memory && !g_hash_table_contains(filled, opening->file))
            return opening->file;
    return NULL;
}

static char *find_reason(const Facts *facts, const Step *step)
{
    if (!facts->workflow->complete)
        return g_strdup("the trace is incomplete, and may hide what else it does");
    if (step->failed)
        return g_strdup("it exited with an error, and may have had more to do");
    g_autoptr(GHashTable) used_files = g_hash_table_new(NULL, NULL);
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions)
        if (list_length(version->uses))
            g_hash_table_add(used_files, version->dataset->file);
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions) {
        char *reason = reason_in_output(facts, version, used_files);
        if (reason)
            return reason;
    }
    const File *annotated = file_only_annotated(facts, step);
    return annotated
               ? g_strdup_printf("it writes attributes to %s", say_file(facts->workflow, annotated))
               : NULL;
}

char *reason_to_keep_step(const Facts *facts, const Step *step)
{
    g_autofree char *reason = find_reason(facts, step);
    return reason ? g_strdup_printf("%s has to stay for now: %s.", say_step(step), reason) : NULL;
}
