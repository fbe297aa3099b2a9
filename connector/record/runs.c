#include "record/runs.h"

#include "record/holds.h"
#include "record/recorder.h"
#include "trace/hot.h"

#include <string.h>

/* Returns the run's row, which stays in its place until the hold ends, or NULL. */
static void *row_of(const struct dayu_run *run, struct hold hold)
{
    return run->epoch == dayu_record_epoch && run->turn == hold.turn ? run->row : NULL;
}

static void begin_run(struct dayu_run *run, struct hold hold, enum trace_table table,
                      const void *row)
{
    unsigned epoch = dayu_record_epoch;
    *run = (struct dayu_run){recorder_append_held(table, row), epoch, hold.turn};
}

static bool is_alike(const struct trace_request *run, const struct trace_request *next)
{
    return run->size == next->size && run->token == next->token && run->file == next->file &&
           run->action == next->action && run->kind == next->kind && run->basis == next->basis &&
           run->peer == next->peer && run->level == next->level &&
           (next->stack <= 0 || run->stack == next->stack);
}

static bool extend_requests(struct trace_request *run, const struct trace_request *next)
{
    if (run->offset < 0 || next->offset < run->offset || run->count == INT32_MAX)
        return false;
    int64_t distance = next->offset - run->offset;
    int64_t stride = run->count == 1 ? distance : run->stride;
    int64_t pause = next->time - (run->time + run->busy + run->idle);
    int64_t expected;
    if (__builtin_mul_overflow(stride, run->count, &expected) || expected != distance ||
        pause > TRACE_RUN_PAUSE_NS || next->time + next->busy - run->time > TRACE_RUN_SPAN_NS)
        return false;
    run->stride = stride;
    run->busy += next->busy;
    run->idle += pause > 0 ? pause : 0;
    __atomic_store_n(&run->count, run->count + 1, __ATOMIC_RELEASE);
    return true;
}

HOT_CODE void dayu_record_request(struct dayu_run *run, const struct trace_request *row)
{
    int32_t task = dayu_record_task();
    int32_t thread = dayu_record_thread();
    /* Such a row tells of bytes that moved at some time in a span, which no run can. */
    bool is_vague = row->idle > TRACE_RUN_PAUSE_NS;
    struct hold hold = hold_begin();
    struct trace_request *last = row->count > 1 || is_vague ? NULL : row_of(run, hold);
    if (!last || last->task != task || last->thread != thread || !is_alike(last, row) ||
        !extend_requests(last, row)) {
        struct trace_request first = *row;
        first.task = task;
        first.thread = thread;
        if (row->stack == DAYU_STACK_WANTED)
            first.stack = is_vague ? 0 : dayu_record_stack();
        first.count = row->count > 1 ? row->count : 1;
        first.idle = is_vague ? row->idle : 0;
        begin_run(run, hold, TRACE_REQUEST, &first);
    }
    hold_end(hold);
}

/* How far one call's selection lies from the last. */
struct move {
    int axis;
    int64_t step;
};

static bool may_extend(const struct trace_operation *row, const struct trace_operation *call,
                       struct move move)
{
    if (row->dataset != call->dataset || row->action != call->action || row->route != call->route ||
        row->task != call->task || row->thread != call->thread || row->transfer != call->transfer ||
        row->calls == INT32_MAX ||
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

static void extend_operations(struct trace_operation *row, const struct trace_operation *call,
                              struct move move)
{
    row->axis = move.axis;
    row->step = (int32_t)move.step;
    row->idle = call->time - row->time - row->busy;
    row->busy += call->busy;
    row->bytes += call->bytes;
    __atomic_store_n(&row->calls, row->calls + 1, __ATOMIC_RELEASE);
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

/* A transfer moves its slab, and a resize lengthens it. */
static bool is_moved(const struct trace_slab *last, const struct trace_slab *next, bool resizes,
                     struct move *move)
{
    if (last->rank != next->rank)
        return false;
    for (int axis = 0; axis < next->rank; axis++) {
        const struct trace_span *from = &last->spans[axis], *to = &next->spans[axis];
        bool same_shape =
            from->count == to->count && from->stride == to->stride && from->block == to->block;
        int64_t step =
            resizes ? trace_span_stop(to) - trace_span_stop(from) : to->start - from->start;
        if (!(resizes || same_shape) || !moves_along(move, axis, step))
            return false;
    }
    return true;
}

static void add_content(struct trace_operation *row, struct variety *total,
                        const struct trace_operation *call, const struct variety *variety)
{
    struct fingerprint print = {(uint64_t)row->content_sum, (uint64_t)row->content_weighted};
    fingerprint_add(&print, (struct fingerprint){(uint64_t)call->content_sum,
                                                 (uint64_t)call->content_weighted});
    variety_merge(total, variety);
    row->content_sum = (int64_t)print.sum;
    row->content_weighted = (int64_t)print.weighted;
    row->content_kind = fingerprint_kind_encoding(row->content_kind) | total->count;
}

HOT_CODE void dayu_record_operation(struct dayu_operations *operations,
                                    struct trace_operation *call, const struct trace_slab *slab,
                                    const struct variety *variety)
{
    call->task = dayu_record_task();
    call->thread = dayu_record_thread();
    call->calls = 1;
    struct move move = {0};
    struct hold hold = hold_begin();
    struct trace_operation *row = row_of(&operations->run, hold);
    if (row && is_moved(&operations->last, slab, call->action == TRACE_RESIZE, &move) &&
        may_extend(row, call, move)) {
        if (call->content_kind)
            add_content(row, &operations->variety, call, variety);
        extend_operations(row, call, move);
    } else {
        char text[TRACE_MAX_SLAB_TEXT];
        struct trace_operation first = *call;
        trace_slab_format(text, slab);
        first.selection = text;
        first.stack = dayu_record_stack();
        begin_run(&operations->run, hold, TRACE_OPERATION, &first);
        if (call->content_kind)
            operations->variety = *variety;
    }
    hold_end(hold);
    operations->last.rank = slab->rank;
    memcpy(operations->last.spans, slab->spans, slab->rank * sizeof *slab->spans);
}
