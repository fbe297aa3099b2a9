/* Operation rows, and the runs that keep regular access to one row. */
#include "content.h"

#include <stdatomic.h>
#include <string.h>

/* How far one call's selection lies from the last. */
struct move {
    int axis;
    int64_t step;
};

static bool may_extend(const struct run *run, const struct trace_operation *call, struct move move)
{
    const struct trace_operation *row = run->row;
    if (!row || run->epoch != dayu_record_epoch || row->dataset != call->dataset ||
        row->action != call->action || row->route != call->route || row->task != call->task ||
        row->thread != call->thread || row->transfer != call->transfer || row->calls == INT32_MAX ||
        fingerprint_kind_encoding(row->content_kind) !=
            fingerprint_kind_encoding(call->content_kind))
        return false;

    int64_t pause = call->time - (row->time + row->busy + row->idle);
    if (pause < 0 || pause > TRACE_RUN_PAUSE_NS ||
        call->time + call->busy - row->time > TRACE_RUN_SPAN_NS)
        return false;
    if (row->calls == 1)
        return move.step == (int32_t)move.step;
    return row->axis == move.axis && row->step == move.step;
}

static void extend(struct trace_operation *row, const struct trace_operation *call,
                   struct move move)
{
    row->axis = move.axis;
    row->step = (int32_t)move.step;
    row->idle = call->time - row->time - row->busy;
    row->busy += call->busy;
    row->bytes += call->bytes;
    atomic_thread_fence(memory_order_release);
    row->calls++;
}

/* Takes note of one axis's difference. Returns false if another axis differs too. */
static bool moves_along(struct move *move, int axis, int64_t step)
{
    if (!step)
        return true;
    if (move->step)
        return false;
    *move = (struct move){axis, step};
    return true;
}

static bool is_moved(const struct trace_slab *last, const struct trace_slab *next,
                     struct move *move)
{
    if (last->rank != next->rank)
        return false;
    for (int axis = 0; axis < next->rank; axis++) {
        const struct trace_span *from = &last->spans[axis], *to = &next->spans[axis];
        if (from->count != to->count || from->stride != to->stride || from->block != to->block ||
            !moves_along(move, axis, to->start - from->start))
            return false;
    }
    return true;
}

struct rows {
    struct trace_operation row;
    struct trace_operation *last;
};

static void append_piece(const char *text, void *data)
{
    struct rows *rows = data;
    rows->row.selection = text;
    rows->last = dayu_record_append(TRACE_OPERATION, &rows->row);

    /* Further rows only carry on the selection. */
    rows->row.idle += rows->row.busy;
    rows->row.calls = 0;
    rows->row.bytes = rows->row.busy = 0;
    rows->row.content_kind = 0;
    rows->row.content_sum = rows->row.content_weighted = 0;
}

static void begin_run(struct connector *connector, struct run *run,
                      const struct trace_operation *call, const struct selection *selection)
{
    struct rows rows = {.row = *call};
    rows.row.stack = dayu_record_stack();
    run->epoch = dayu_record_epoch;
    selection_format(connector->hdf5, selection, append_piece, &rows);
    run->row = selection->kind == SELECTION_SLAB ? rows.last : NULL;
}

static void sign(struct trace_operation *call)
{
    call->task = dayu_record_task();
    call->thread = dayu_record_thread();
    call->calls = 1;
}

void operation_record(struct connector *connector, struct dataset *dataset,
                      struct trace_operation *call, const struct selection *selection)
{
    struct dataset_object *shared = dataset->shared;
    struct run *run = &shared->transfers;
    const struct trace_slab *slab = &selection->slab;
    struct move move = {0};
    if (call->action == TRACE_WRITE && dataset->place.file->discards_writes)
        return;
    sign(call);

    if (selection->kind == SELECTION_SLAB && run->row && is_moved(&shared->last, slab, &move) &&
        may_extend(run, call, move)) {
        if (call->content_kind)
            content_extend_run(shared, call);
        extend(run->row, call, move);
        if (move.step)
            shared->last.spans[move.axis].start += move.step;
        return;
    }
    begin_run(connector, run, call, selection);
    shared->run_variety = shared->call_variety;
    if (run->row) {
        shared->last.rank = slab->rank;
        memcpy(shared->last.spans, slab->spans, slab->rank * sizeof *slab->spans);
    }
}

void operation_record_resize(struct connector *connector, struct dataset *dataset,
                             struct trace_operation *call, const int64_t *extent)
{
    struct dataset_object *shared = dataset->shared;
    struct move move = {0};
    bool regular = true, shrinks = false;
    for (int axis = 0; axis < shared->rank; axis++) {
        regular &= moves_along(&move, axis, extent[axis] - shared->extent[axis]);
        shrinks |= extent[axis] < shared->extent[axis];
        shared->extent[axis] = extent[axis];
    }
    if (dataset->place.file->discards_writes)
        return;
    sign(call);

    if (regular && !shrinks && may_extend(&shared->resizes, call, move)) {
        extend(shared->resizes.row, call, move);
        return;
    }
    struct selection whole;
    selection_of_box(shared->rank, NULL, extent, &whole);
    begin_run(connector, &shared->resizes, call, &whole);

    /* A shrink discards values, so its place among the transfers matters. */
    if (shrinks)
        shared->transfers.row = shared->resizes.row = NULL;
}
