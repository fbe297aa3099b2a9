#include "record/recorder.h"

static bool is_alike(const struct trace_request *run, const struct trace_request *next)
{
    return run->size == next->size && run->token == next->token && run->file == next->file &&
           run->action == next->action && run->kind == next->kind && run->basis == next->basis &&
           run->peer == next->peer;
}

static bool extend(struct trace_request *run, const struct trace_request *next)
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

void dayu_record_request(struct trace_request **last, const struct trace_request *row)
{
    int32_t task = dayu_record_task();
    int32_t thread = dayu_record_thread();
    struct trace_request *run = *last;
    if (run && row->count <= 1 && run->task == task && run->thread == thread &&
        is_alike(run, row) && extend(run, row))
        return;
    struct trace_request first = *row;
    first.task = task;
    first.thread = thread;
    if (row->stack == DAYU_STACK_WANTED)
        first.stack = dayu_record_stack();
    first.count = row->count > 1 ? row->count : 1;
    first.idle = 0;
    *last = dayu_record_append(TRACE_REQUEST, &first);
}
