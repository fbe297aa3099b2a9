/* Whether a step that copies can go. People delete stages on this, so every doubt keeps it. This
 * file accounts for all that the step itself did, and stand_in.c for what happened afterwards. */
#include "facts/failures.h"
#include "facts/keep.h"
#include "facts/stand_in.h"
#include "formats/formats.h"
#include "model/housekeeping.h"
#include "model/wording.h"

/* What a program prints is often captured in a file. Any other small file may be its point. */
static bool is_log(const Facts *facts, const Version *version)
{
    const Dataset *dataset = version->dataset;
    return dataset->kind == DATASET_BYTES &&
           (double)version->bytes < facts_threshold(facts, COPY_MIN_BYTES) &&
           g_regex_match_simple("(^|[._-])(log|(std)?(out|err)|[oe][0-9]+)$|^log[._-]",
                                last_component(dataset->file->path), 0, 0);
}

/* Tools that gather take the attributes of their first source. */
static bool has_those_of_source(const Facts *facts, const Step *step, const File *file)
{
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions)
        if (version->dataset->file == file && is_certain_copy(facts, version) &&
            !version->dataset->coordinate)
            return attributes_are_inherited(
                file, g_array_index(facts_copy(facts, version)->pieces, CopyPiece, 0).source->file);
    return false;
}

/* Zarr keeps attributes in the documents that each reader fetches. Returns NULL unless the opening
 * wrote one. */
static const File *store_described_by(const Opening *opening)
{
    const File *store = opening->file->whole;
    bool is_document = store && store->format->is_store && !opening->file->chunk_of;
    return is_document && opening->mode & TRACE_MODE_WRITE ? store : NULL;
}

bool sets_own_attributes(const Facts *facts, const Step *step, const File *file)
{
    bool sets_some = false;
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions)
        sets_some |= version->dataset->kind == DATASET_ATTRIBUTES && version->dataset->file == file;
    FOR_EACH (Opening, opening, file->format->is_store ? step->openings : NULL)
        sets_some |= store_described_by(opening) == file;
    return sets_some && !has_those_of_source(facts, step, file);
}

static const char *reason_in_stores(const Facts *facts, const Step *step)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Opening, opening, step->openings) {
        const File *store = store_described_by(opening);
        if (store && !(store->creator == step && store->ended_by == step) &&
            g_hash_table_add(seen, (File *)store) && !has_those_of_source(facts, step, store))
            return say_format(facts->workflow,
                              "it writes attributes to %s, which are not certain to be a source's",
                              say_file(facts->workflow, store));
    }
    return NULL;
}

static const char *reason_in_attributes(const Facts *facts, const Version *attributes)
{
    const File *file = attributes->dataset->file;
    if (attributes->overwritten == TIME_NEVER &&
        has_those_of_source(facts, attributes->producer, file))
        return NULL;
    return say_format(facts->workflow,
                      "others read the attributes that it wrote to %s, which are not certain to "
                      "be a source's",
                      say_file(facts->workflow, file));
}

typedef struct {
    GHashTable *used_files; /* from which others read something that the step wrote */
    GHashTable *names_read;
} Work;

/* Small and constant values are never proved to be copies, so their name has to do. */
static bool is_own_work(const Facts *facts, const Version *version, const Work *work)
{
    if (version->dataset->coordinate || facts_copy(facts, version))
        return false;
    return !g_hash_table_contains(work->names_read, version->dataset->name) ||
           (double)version->bytes >= facts_threshold(facts, COPY_MIN_BYTES);
}

/* Opening, renaming or deleting it would fail if it were not there. */
static const Step *other_that_needs(const Version *version, const Work *work)
{
    const Dataset *dataset = version->dataset;
    const File *file = dataset->file;
    const Step *step = version->producer;
    FOR_EACH (Access, access, dataset->accesses)
        if (access->step != step)
            return access->step;
    if (g_hash_table_contains(work->used_files, file))
        return NULL;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->step != step && opening->opened > version->first)
            return opening->step;
    FOR_EACH_VALUE (Alteration, alteration, file->alterations)
        if (alteration->step && alteration->step != step && alteration->time > step->ended)
            return alteration->step;
    return file->fate == FATE_REMOVED && file->ended_by != step ? file->ended_by : NULL;
}

static const char *reason_in_output(const Facts *facts, const Version *version, const Work *work)
{
    const Workflow *workflow = facts->workflow;
    const Dataset *dataset = version->dataset;
    bool used = list_length(version->uses) > 0, copied = is_certain_copy(facts, version);
    if (version->crowded)
        return say_format(workflow, "too many steps race for %s to tell which read its values",
                          say_dataset(workflow, dataset));
    if (dataset->kind == DATASET_ATTRIBUTES)
        return used ? reason_in_attributes(facts, version) : NULL;
    if (facts_is_kept(facts, dataset))
        return say_format(workflow, "--keep names %s a result", say_dataset(workflow, dataset));
    if (used && !copied)
        return say_format(workflow, "others read %s, which is not a certain copy",
                          say_dataset(workflow, dataset));
    if (used || is_log(facts, version))
        return NULL;
    const Step *updater = copy_updater(version);
    if (updater)
        return say_format(workflow, "%s writes into %s", say_step(updater),
                          say_dataset(workflow, dataset));
    if (!copied && dataset->creator != version->producer && dataset->kind != DATASET_BYTES)
        return say_format(workflow, "it changes %s", say_dataset(workflow, dataset));
    const Step *other = is_own_work(facts, version, work) ? other_that_needs(version, work) : NULL;
    if (other)
        return say_format(workflow, "%s expects %s, which is not a copy", say_step(other),
                          say_dataset(workflow, dataset));
    if (facts_results_declared(facts) || dataset_ended(dataset) != TIME_NEVER)
        return NULL;
    if (!g_hash_table_contains(work->used_files, dataset->file))
        return say_format(workflow, "no step read %s, which may be a result",
                          say_file(workflow, dataset->file));
    if (is_own_work(facts, version, work))
        return say_format(workflow, "it also makes %s, which may be a result",
                          say_dataset(workflow, dataset));
    return NULL;
}

/* netCDF opens all of a file's datasets, so that alone tells only of one that no source has. */
static bool is_used_by_others(const Dataset *dataset, const Step *step)
{
    bool is_opened = false;
    FOR_EACH (Access, access, dataset->accesses) {
        if (access->step != step && access->operations)
            return true;
        is_opened |= access->step != step;
    }
    FOR_EACH (Access, access, is_opened ? step->accesses : NULL)
        if (access->dataset->creator != step && access->dataset->name == dataset->name)
            return false;
    return is_opened && !dataset->coordinate;
}

/* What it did to datasets into which it wrote nothing. */
static const char *reason_in_datasets(const Facts *facts, const Step *step)
{
    const Workflow *workflow = facts->workflow;
    FOR_EACH (Access, access, step->accesses) {
        const Dataset *dataset = access->dataset;
        if (dataset->creator == step && !access->written && is_used_by_others(dataset, step))
            return say_format(workflow, "others use %s, which it makes",
                              say_dataset(workflow, dataset));
        if (dataset->creator != step && !access->written && access->calls[TRACE_RESIZE].count)
            return say_format(workflow, "it resizes %s", say_dataset(workflow, dataset));
    }
    return NULL;
}

/* Attributes that no other step read are no version, and still may be what the step is for. */
static const char *reason_in_openings(const Facts *facts, const Step *step)
{
    const Workflow *workflow = facts->workflow;
    g_autoptr(GHashTable) filled = g_hash_table_new(NULL, NULL);
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions)
        if (version->dataset->kind != DATASET_ATTRIBUTES)
            g_hash_table_add(filled, version->dataset->file);
    FOR_EACH (Opening, opening, step->openings) {
        const File *file = opening->file;
        bool is_gone_with_it = file->creator == step && file->ended_by == step;
        if (opening->layer == TRACE_LAYER_PLAIN || opening->whole || file->in_memory ||
            is_gone_with_it)
            continue;
        const char *what = NULL;
        if (opening->renames && (file->creator != step || file->links))
            what = "it deletes, renames or links objects in %s";
        else if (g_hash_table_contains(filled, file))
            continue;
        else if (opening->attributes[TRACE_WRITE].count)
            what = "it writes attributes to %s";
        else if (opening_changed_file(opening))
            what = "it changes %s";
        if (what)
            return say_format(workflow, what, say_file(workflow, file));
    }
    return NULL;
}

/* Whoever removes a step that goes by its task's name removes the task's helpers too. */
static bool goes_with(const Step *other, const Step *step)
{
    return other == step || (other && other->incidental && other->task == step->task &&
                             step->name == step->task->name);
}

static void note_handling(GHashTable *handled, const Step *step, File *file)
{
    if (!step || file->whole || file->creator == step)
        return;
    if (!g_hash_table_contains(handled, step))
        g_hash_table_insert(handled, (Step *)step, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(handled, step), file);
}

/* By step: the files of others that it moved or removed, which needs no opening. Replacing one is
 * no more than writing that. */
static void *find_handled_files(const Facts *facts)
{
    GHashTable *handled =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (File, file, facts->workflow->files) {
        const Step *remover = file->fate == FATE_REMOVED ? file->ended_by : NULL;
        if (remover &&
            !workflow_file_at(facts->workflow, file->path, remover->processes->pdata[0],
                              remover->incidental ? remover->task->ended : remover->ended))
            note_handling(handled, remover, file);
        FOR_EACH_VALUE (Alteration, alteration, file->alterations)
            note_handling(handled, alteration->step, file);
    }
    return handled;
}

static const char *reason_in_names(const Facts *facts, const Step *step)
{
    static const Fact handled = {find_handled_files, (GDestroyNotify)g_hash_table_unref};
    FOR_EACH (Step, other, step->task->steps) {
        const GPtrArray *files =
            goes_with(other, step)
                ? g_hash_table_lookup((GHashTable *)facts_get(facts, &handled), other)
                : NULL;
        FOR_EACH (File, file, files)
            if (!goes_with(file->creator, step) && !file_is_cache(file))
                return say_format(facts->workflow, "it moves or removes %s",
                                  say_file(facts->workflow, file));
    }
    return NULL;
}

static const char *reason_in_outputs(const Facts *facts, const Step *step)
{
    const GPtrArray *versions = step_flow(facts->lineage, step)->versions;
    g_autoptr(GHashTable) used_files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names_read = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    FOR_EACH (Use, use, step_flow(facts->lineage, step)->uses)
        g_hash_table_add(names_read, (char *)use->version->dataset->name);
    FOR_EACH (Version, version, versions) {
        if (version->uses)
            g_hash_table_add(used_files, version->dataset->file);
        if (is_certain_copy(facts, version))
            g_ptr_array_add(copies, version);
    }
    const char *reason = NULL;
    FOR_EACH (Version, version, versions)
        reason =
            reason ? reason : reason_in_output(facts, version, &(Work){used_files, names_read});
    return reason ? reason : stand_in_obstacle(facts, copies);
}

/* It may check such values, print something of them, or pass them on in memory. */
static const char *reason_in_inputs(const Facts *facts, const Step *step)
{
    g_autoptr(GHashTable) passed_on = g_hash_table_new(NULL, NULL); /* datasets and names */
    FOR_EACH (Version, version, step_flow(facts->lineage, step)->versions) {
        const Copy *copy = facts_copy(facts, version);
        g_hash_table_add(passed_on, (char *)version->dataset->name);
        FOR_EACH_VALUE (CopyPiece, piece, copy ? copy->pieces : NULL)
            g_hash_table_add(passed_on, piece->source);
    }
    FOR_EACH (Use, use, step_flow(facts->lineage, step)->uses) {
        const Dataset *dataset = use->version->dataset;
        /* Whole blocks of a file that is mapped by its offsets bring the neighbours along. */
        bool is_asked_for = dataset->kind == DATASET_ARRAY && !dataset->coordinate &&
                            dataset->layout != TRACE_LAYOUT_VIRTUAL && !dataset->file->mapped;
        if (is_asked_for && (double)use->bytes >= facts_threshold(facts, COPY_MIN_BYTES) &&
            !g_hash_table_contains(passed_on, dataset) &&
            !g_hash_table_contains(passed_on, dataset->name))
            return say_format(facts->workflow, "it also reads %s, which it does not copy",
                              say_dataset(facts->workflow, dataset));
    }
    return NULL;
}

static const char *reason_in_trace(const Facts *facts, const Step *step)
{
    if (!facts->workflow->complete)
        return "the trace is incomplete, and may hide what else it does";
    if (step->failed)
        return "it exited with an error, and may have had more to do";
    return facts_failures(facts)->len ? "another step failed, and might have needed it" : NULL;
}

char *reason_to_keep_step(const Facts *facts, const Step *step)
{
    static const char *(*const checks[])(const Facts *, const Step *) = {
        reason_in_trace,  reason_in_openings, reason_in_datasets, reason_in_outputs,
        reason_in_inputs, reason_in_names,    reason_in_stores};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const char *reason = checks[i](facts, step);
        if (reason)
            return g_strdup_printf("%s has to stay for now: %s.", say_step(step), reason);
    }
    return NULL;
}
