/* Operation rows. */
#include "dataset.h"

#include "trace/hot.h"

static void append_piece(const char *text, void *data)
{
    struct trace_operation *row = data;
    row->selection = text;
    dayu_record_append(TRACE_OPERATION, row);

    /* Further rows only carry on the selection. */
    row->idle += row->busy;
    row->calls = 0;
    row->bytes = row->busy = 0;
    row->content_kind = 0;
    row->content_sum = row->content_weighted = 0;
}

/* Only slabs make runs. */
HOT_CODE static void record(struct connector *connector, struct dayu_operations *operations,
                            struct trace_operation *call, const struct selection *selection,
                            const struct variety *variety)
{
    if (selection->kind == SELECTION_SLAB) {
        dayu_record_operation(operations, call, &selection->slab, variety);
        return;
    }
    struct trace_operation row = *call;
    row.task = dayu_record_task();
    row.thread = dayu_record_thread();
    row.stack = dayu_record_stack();
    row.calls = 1;
    selection_format(connector->hdf5, selection, append_piece, &row);
    operations->run.row = NULL;
}

HOT_CODE void operation_record(struct connector *connector, struct dataset *dataset,
                               struct trace_operation *call, const struct selection *selection)
{
    struct dataset_object *shared = dataset->shared;
    if (call->action != TRACE_WRITE || !dataset->place.file->discards_writes)
        record(connector, &shared->transfers, call, selection, &shared->call_variety);
}

void operation_record_resize(struct connector *connector, struct dataset *dataset,
                             struct trace_operation *call, const int64_t *extent)
{
    struct dataset_object *shared = dataset->shared;
    bool shrinks = false;
    for (int axis = 0; axis < shared->rank; axis++) {
        shrinks |= extent[axis] < shared->extent[axis];
        shared->extent[axis] = extent[axis];
    }
    if (dataset->place.file->discards_writes)
        return;

    struct selection whole;
    selection_of_box(shared->rank, NULL, extent, &whole);
    /* A shrink discards values, so its place among the transfers matters. */
    if (shrinks)
        shared->resizes.run.row = NULL;
    record(connector, &shared->resizes, call, &whole, NULL);
    if (shrinks)
        shared->transfers.run.row = shared->resizes.run.row = NULL;
}
