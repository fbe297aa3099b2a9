#include "facts/stand_in.h"

#include "facts/keep.h"
#include "facts/other_traces.h"
#include "facts/unread.h"
#include "formats/formats.h"
#include "model/wording.h"

typedef struct {
    Time from, until;
} Span;

typedef struct {
    const Facts *facts;
    const Workflow *workflow;
    const Step *step;
    const Dataset *whole; /* the last that was found to hold only copies */
    GPtrArray *files;     /* of the copies and the sources */
    GHashTable *spans;    /* by file: while it must stay as it is */
} Case;

const Step *copy_updater(const Version *copy)
{
    FOR_EACH (Access, access, copy->dataset->accesses) {
        bool changes = access->written || access->calls[TRACE_RESIZE].count;
        if (changes && access->step->stage != copy->producer->stage && access->last > copy->last)
            return access->step;
    }
    return NULL;
}

/* Until when its values are wanted: also in copies of it, whose steps may go as well. */
static Time needed_until(const Facts *facts, const Version *version)
{
    if (version_ended(version) == TIME_NEVER &&
        (!facts_results_declared(facts) || facts_is_kept(facts, version->dataset)))
        return TIME_NEVER - 1;
    Time until = version->last;
    /* Whoever only asks for its shape needs a source to ask. */
    FOR_EACH (Access, access, version->dataset->accesses)
        if (access->step != version->producer && access->opens)
            until = MAX(until, MIN(access->opened, version_ended(version)));
    FOR_EACH (Use, use, version->uses) {
        until = MAX(until, use->last);
        FOR_EACH (Version, later, step_flow(facts->lineage, use->reader)->versions)
            if (until < TIME_NEVER - 1 && later->last > version->last &&
                is_certain_copy(facts, later) &&
                g_ptr_array_find(facts_copy(facts, later)->sources, version, NULL))
                until = MAX(until, needed_until(facts, later));
    }
    return until;
}

static void watch_file(Case *matter, File *file, Span span)
{
    Span *known = g_hash_table_lookup(matter->spans, file);
    if (known) {
        *known = (Span){MIN(known->from, span.from), MAX(known->until, span.until)};
        return;
    }
    g_hash_table_insert(matter->spans, file, g_memdup2(&span, sizeof span));
    g_ptr_array_add(matter->files, file);
}

/* Only a library that is asked for elements can get them from elsewhere. */
static bool asks_for_values(const Dataset *dataset, const Operation *read)
{
    const File *file = dataset->file;
    if (file->format->uses_libhdf5 && !file->mapped)
        return read->route == ROUTE_SELECTION || read->route == ROUTE_VIRTUAL;
    return read->route != ROUTE_COPY || dataset->kind == DATASET_BYTES;
}

static bool cuts_into(const Operation *resize, const Version *version)
{
    Box extent = {.rank = version->dataset->rank};
    if (!operation_resizes_to(resize, extent.rank, extent.length))
        return true;
    g_autoptr(Region) kept = region_of_box(&extent);
    g_autoptr(Region) cut = region_difference(version->region, kept);
    return cut != NULL;
}

static const char *obstacle_in_calls(const Case *matter, const Version *version)
{
    const Dataset *dataset = version->dataset;
    FOR_EACH (Access, access, dataset->accesses) {
        FOR_EACH_VALUE (Operation, call, access->last > version->last ? access->operations : NULL) {
            const char *what = NULL;
            if (call->action == TRACE_RESIZE && call->began > version->last &&
                cuts_into(call, version))
                what = "%s cuts %s short";
            else if (call->action == TRACE_READ &&
                     (access->step != matter->step || call->route == ROUTE_COPY) &&
                     !asks_for_values(dataset, call))
                what = "%s takes the stored bytes of %s, which a view would not have";
            if (what)
                return say_format(matter->workflow, what, say_step(access->step),
                                  say_dataset(matter->workflow, dataset));
        }
    }
    return NULL;
}

/* The steps of one stage may each copy a part. */
static bool holds_only_copies(Case *matter, const Dataset *dataset, Confidence least)
{
    if (dataset == matter->whole)
        return true;
    int64_t elements = 0;
    FOR_EACH (Version, version, dataset_versions(matter->facts->lineage, dataset)) {
        const Copy *copy = facts_copy(matter->facts, version);
        if (!copy || copy->confidence < least || version->producer->stage != matter->step->stage)
            return false;
        elements += region_elements(version->region);
    }
    matter->whole = elements == dataset_elements(dataset) ? dataset : NULL;
    return matter->whole != NULL;
}

static const char *obstacle_in_copy(Case *matter, const Version *version)
{
    const Workflow *workflow = matter->workflow;
    const Dataset *dataset = version->dataset;
    if (version->crowded)
        return say_format(workflow, "not all readers of %s are known",
                          say_dataset(workflow, dataset));
    const Step *updater = copy_updater(version);
    if (updater)
        return say_format(workflow, "%s writes into %s, and would change the sources in its place",
                          say_step(updater), say_dataset(workflow, dataset));
    if (!holds_only_copies(matter, dataset, facts_copy(matter->facts, version)->confidence))
        return say_format(workflow, "%s holds more than the copy, or less",
                          say_dataset(workflow, dataset));
    return obstacle_in_calls(matter, version);
}

/* The first moment after `time` at which it was written, resized or gone. */
static Time next_change(const Dataset *dataset, Time time)
{
    Time change = dataset_ended(dataset);
    FOR_EACH (Access, access, dataset->accesses) {
        bool changes = access->written || access->calls[TRACE_RESIZE].count;
        FOR_EACH_VALUE (Operation, call, changes && access->last > time ? access->operations : NULL)
            if (call->action != TRACE_READ && call->ended > time)
                change = MIN(change, call->began);
    }
    return change;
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

static const char *obstacle_in_source(Case *matter, const Version *version, const Dataset *source,
                                      Time until)
{
    const Workflow *workflow = matter->workflow;
    File *file = source->file;
    Time read = workflow_find_access(workflow, matter->step, source)->first;
    watch_file(matter, file, (Span){read, until});
    if (next_change(source, read) <= until)
        return say_format(workflow,
                          until == TIME_NEVER - 1
                              ? "%s is gone or changed later, and only the copy keeps its values"
                              : "%s was gone or changed before the copy was last read",
                          say_dataset(workflow, source));
    if (was_lost_unseen(file, version->dataset->file))
        return say_format(workflow, "%s has changed or gone, and only the copy may hold its values",
                          say_file(workflow, file));
    FOR_EACH (Use, use, file->host && workflow->clocks > 1 ? version->uses : NULL)
        if (is_out_of_reach(file, use->reader))
            return say_format(workflow, "%s lies on a disk of %s that %s cannot reach",
                              say_file(workflow, file), file->host, say_step(use->reader));
    return NULL;
}

/* A shell that only made the file, for `>`, changes nothing of it. */
static bool disturbs(const Case *matter, const Opening *opening)
{
    if (opening->step->stage == matter->step->stage)
        return opening->renames &&
               (opening->step != matter->step || opening->file->creator != matter->step);
    return opening->layer == TRACE_LAYER_PLAIN
               ? traffic_of_action(&opening->traffic, TRACE_WRITE).count > 0
               : opening_changed_file(opening);
}

/* Tools write under a temporary name, and some have `mv` give the file its own. */
static bool is_part_of_making(const Case *matter, const File *file, const Alteration *alteration)
{
    const Step *step = matter->step;
    return file->creator == step && alteration->time <= step->ended && alteration->step &&
           alteration->step->task == step->task;
}

static const Step *disturber_of(const Case *matter, const File *file, Span span)
{
    FOR_EACH (Opening, opening, file->openings)
        if (opening->closed > span.from && opening->opened <= span.until &&
            disturbs(matter, opening))
            return opening->step;
    /* Zarr keeps shapes and attributes in files of their own, and erases by removing a chunk. */
    FOR_EACH (File, part, file->parts) {
        const Step *step = disturber_of(matter, part, span);
        bool is_erased = part->fate == FATE_REMOVED && part->ended > span.from &&
                         part->ended <= span.until && part->ended_by != file->ended_by &&
                         part->ended_by != matter->step;
        if (step || (is_erased && part->ended_by))
            return step ? step : part->ended_by;
    }
    return NULL;
}

static const char *obstacle_in_file(const Case *matter, const File *file, Span span)
{
    const Workflow *workflow = matter->workflow;
    const char *name = say_file(workflow, file);
    if (file->edited_untraced || file->copied_untraced || facts_other_trace_of(matter->facts, file))
        return say_format(workflow, "something that is not in this trace used %s", name);
    const Step *disturber = disturber_of(matter, file, span);
    if (disturber)
        return say_format(workflow, "%s changes %s afterwards", say_step(disturber), name);
    FOR_EACH_VALUE (Alteration, alteration, file->alterations)
        if (alteration->time > span.from && alteration->time <= span.until &&
            !is_part_of_making(matter, file, alteration))
            return say_format(workflow, "%s is renamed, linked or cut afterwards", name);
    return NULL;
}

static const char *obstacle_in(Case *matter, const Version *version)
{
    Time until = needed_until(matter->facts, version);
    watch_file(matter, version->dataset->file, (Span){version->first, TIME_NEVER});
    const char *obstacle = obstacle_in_copy(matter, version);
    FOR_EACH_VALUE (CopyPiece, piece, facts_copy(matter->facts, version)->pieces)
        if (!obstacle)
            obstacle = obstacle_in_source(matter, version, piece->source, until);
    return obstacle;
}

const char *stand_in_obstacle(const Facts *facts, const GPtrArray *copies)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) spans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Case matter = {facts, facts->workflow, .files = files, .spans = spans};
    const char *obstacle = NULL;
    FOR_EACH (Version, version, copies) {
        matter.step = version->producer;
        if (!obstacle)
            obstacle = obstacle_in(&matter, version);
    }
    FOR_EACH (File, file, files)
        if (!obstacle)
            obstacle = obstacle_in_file(&matter, file, *(Span *)g_hash_table_lookup(spans, file));
    return obstacle;
}
