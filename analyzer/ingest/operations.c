/* Hands the recorded operations, mappings and requests to the entities that they belong to. */
#include "ingest/parallel.h"
#include "ingest/passes.h"
#include "ingest/plain/keep.h"
#include "ingest/requests.h"

static void follow_resize(Dataset *dataset, const Operation *resize)
{
    struct trace_slab extent;
    const char *cursor = resize->selection;
    if (resize->ended < dataset->measured || !cursor || !trace_slab_parse(&cursor, &extent) ||
        (dataset->rank >= 0 && extent.rank != dataset->rank))
        return;
    int64_t shape[TRACE_MAX_RANK];
    for (int axis = 0; axis < extent.rank; axis++) {
        int64_t growth =
            axis == resize->axis ? (int64_t)resize->advance * MAX(resize->calls - 1, 0) : 0;
        shape[axis] =
            CLAMP(trace_span_stop(&extent.spans[axis]) + growth, 0, TRACE_MAX_COORDINATE - 1);
    }
    dataset_set_shape(dataset, extent.rank, shape, NULL);
    dataset->measured = resize->ended;
}

static void attach_batch(Workflow *workflow, Recording *recording, Batch *batch,
                         guint first_content)
{
    Dataset *dataset = recording_dataset(recording, batch->dataset);
    Step *step = recording_step(recording, batch->task);
    if (!dataset || !step) {
        recording->process->lossy = true;
        return;
    }
    const struct trace_dataset *row =
        &g_array_index(recording->datasets, struct trace_dataset, batch->dataset - 1);
    const Site *opened_at =
        recording_site(recording, row->stack, recording_opening(recording, row->file)->site);
    const Operation *last_resize = NULL;
    guint number = 0, thread = G_MAXUINT;
    FOR_EACH_VALUE (Operation, operation, batch->operations) {
        operation->began = recording_time(recording, operation->began);
        operation->ended = recording_time(recording, operation->ended);
        if (thread == G_MAXUINT || operation->thread != number) {
            number = operation->thread;
            thread = recording_thread(workflow, recording, (int32_t)number);
        }
        operation->thread = thread;
        operation->site =
            site_index(recording_site(recording, (int32_t)operation->site, opened_at));
        if (operation->content)
            operation->content += first_content;
        if (operation->action == TRACE_RESIZE)
            last_resize = operation;
    }
    if (last_resize)
        follow_resize(dataset, last_resize);
    access_take(workflow_access(workflow, step, dataset), g_steal_pointer(&batch->operations));
}

static void attach_mapping(const Recording *recording, const struct trace_mapping *row)
{
    Dataset *dataset = recording_dataset(recording, row->dataset);
    if (!dataset)
        return;
    int32_t task = g_array_index(recording->datasets, struct trace_dataset, row->dataset - 1).task;
    Mapping mapping = {
        .step = recording_step(recording, task),
        .time = recording_time(recording, row->time),
        .source_file = row->source_file,
        .source_dataset = row->source_dataset,
        .selection = row->selection,
        .source_selection = row->source_selection,
        .missing = row->missing,
    };
    if (!dataset->mappings)
        dataset->mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
    g_array_append_val(dataset->mappings, mapping);
}

static int compare_mappings(const void *first, const void *second)
{
    const Mapping *a = first, *b = second;
    return COMPARE(a->time, b->time);
}

void ingest_attach_operations(Workflow *workflow)
{
    FOR_EACH (Recording, recording, workflow->recordings) {
        guint first_content = workflow->contents->len;
        FOR_EACH_VALUE (RecordedContent, recorded, recording->contents) {
            recorded->content.source = recording_dataset(recording, recorded->source);
            g_array_append_val(workflow->contents, recorded->content);
        }
        FOR_EACH_VALUE (Batch, batch, recording->batches)
            attach_batch(workflow, recording, batch, first_content);
        FOR_EACH_VALUE (struct trace_mapping, row, recording->mappings)
            attach_mapping(recording, row);
    }
    FOR_EACH (Dataset, dataset, workflow->datasets) {
        dataset_measure_payload(dataset);
        if (dataset->mappings)
            g_array_sort(dataset->mappings, compare_mappings);
    }
}

static void tally_request(Traffic *traffic, const Request *request)
{
    if (request->beneath) {
        traffic->system_calls[request->action] += request->count;
        return;
    }
    Tally *tally = &traffic->of[request->action][request->kind];
    tally->count += request->count;
    tally->bytes += request->size * request->count;
    tally->busy += request->busy;
}

static void count_request(const Request *request, void *context)
{
    Opening *opening = request->opening;
    tally_request(&opening->traffic, request);
    if (request->dataset)
        tally_request(&workflow_access(context, request->step, request->dataset)->traffic, request);
    parallel_note_request(request);
    if (opening->layer == TRACE_LAYER_PLAIN)
        plain_keep_request(context, request);
}

void ingest_count_requests(Workflow *workflow)
{
    parallel_describe(workflow);
    requests_visit_by_process(workflow, count_request, plain_end_process, workflow);
}
