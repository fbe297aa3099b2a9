/* Of a library that is not seen from inside, nothing tells which attributes or links it moved. So
 * a file's metadata counts as one value, which each opening reads and each writer replaces. */
#include "ingest/plain/direct.h"

static bool moves_metadata(const Mapper *mapper, const Opening *opening, enum trace_action action)
{
    if (!is_library(mapper, opening) && !(opening->mode & TRACE_MODE_CALLS))
        return opening->attributes[action].count > 0;
    return action == TRACE_READ ? opening->before.size > 0
                                : traffic_of_action(&opening->traffic, TRACE_WRITE).count > 0;
}

/* Where there are no attributes or links, what a reader got outside the blocks matters only if the
 * file changed later: it may have been a dataset that is no longer there. */
static Time matters_until(const Mapper *mapper, const File *file)
{
    if (file->hides_values || file->layout_lost || g_hash_table_contains(mapper->annotated, file))
        return TIME_NEVER;
    Time until = INT64_MIN;
    FOR_EACH (Opening, opening, file->mapped && !file->format->list_kept ? file->openings : NULL)
        if ((opening->mode & TRACE_MODE_WRITE) && !stamp_equal(opening->before, opening->after))
            until = MAX(until, opening->closed);
    return until;
}

static bool passes_between_steps(const Mapper *mapper, const File *file, Time until)
{
    const Step *writer = NULL;
    bool unseen = false, passes = false;
    FOR_EACH (Opening, opening, file->openings) {
        unseen |= is_library(mapper, opening) || (opening->mode & TRACE_MODE_CALLS);
        passes |= writer && writer != opening->step && opening->opened < until &&
                  moves_metadata(mapper, opening, TRACE_READ);
        if (moves_metadata(mapper, opening, TRACE_WRITE))
            writer = opening->step;
    }
    return unseen && passes;
}

static void add_operation(Workflow *workflow, Dataset *set, const Opening *opening,
                          enum trace_action action)
{
    Recording *recording = workflow->recordings->pdata[opening->process->index];
    Time time = action == TRACE_READ ? opening->opened : opening->closed;
    Operation operation = {.selection = "0",
                           .began = time,
                           .ended = time,
                           .calls = 1,
                           .thread = recording_thread(workflow, recording, 0),
                           .site = site_index(opening->site),
                           .action = (guint8)action,
                           .route = ROUTE_PLAIN};
    plain_add(workflow, opening->step, set, &operation, 0);
}

static Dataset *add_set(Workflow *workflow, File *file, const char *name)
{
    Dataset *set = workflow_add_dataset(workflow, file, DATASET_ATTRIBUTES, name, file->created);
    set->creator = file->creator;
    set->element_size = 1;
    dataset_set_shape(set, 1, &(int64_t){1}, NULL);
    return set;
}

void metadata_follow_unknown(Workflow *workflow, File *file, const Opening *maker,
                             const GPtrArray *readers)
{
    FOR_EACH (Dataset, dataset, file->datasets)
        if (dataset->creator == maker->step)
            return;
    Dataset *set = add_set(workflow, file, "(contents)");
    add_operation(workflow, set, maker, TRACE_WRITE);
    FOR_EACH (Opening, reader, readers)
        add_operation(workflow, set, reader, TRACE_READ);
}

void metadata_follow(const Mapper *mapper, File *file)
{
    Workflow *workflow = mapper->workflow;
    Time until = matters_until(mapper, file);
    if (!passes_between_steps(mapper, file, until))
        return;

    Dataset *set = add_set(workflow, file, "(metadata)");
    FOR_EACH (Opening, opening, file->openings) {
        if (opening->opened < until && moves_metadata(mapper, opening, TRACE_READ))
            add_operation(workflow, set, opening, TRACE_READ);
        if (moves_metadata(mapper, opening, TRACE_WRITE))
            add_operation(workflow, set, opening, TRACE_WRITE);
    }
}
