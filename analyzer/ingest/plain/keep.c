#include "ingest/plain/keep.h"

#include "formats/formats.h"
#include "ingest/plain/plain.h"

static _Thread_local Condenser *condenser;

static void append(const Request *request)
{
    Opening *opening = request->opening;
    if (!opening->requests)
        opening->requests = g_array_sized_new(FALSE, FALSE, sizeof(Request), 1);
    g_array_append_vals(opening->requests, request, 1);
}

static void append_condensed(SeriesOwner owner, const Operation *operation, void *context)
{
    Workflow *workflow = context;
    Operation *sum = workflow_own(workflow, g_memdup2(operation, sizeof *operation), g_free);
    sum->selection = workflow_keep(workflow, operation->selection);
    int64_t first = INT64_MAX, end = 0;
    struct trace_slab slab;
    for (const char *cursor = sum->selection; trace_slab_parse(&cursor, &slab);) {
        first = MIN(first, slab.spans[0].start);
        end = MAX(end, trace_span_stop(&slab.spans[0]));
    }
    append(&(Request){.opening = owner.object,
                      .step = owner.maker,
                      .sum = sum,
                      .site = operation_site(workflow, sum),
                      .offset = first,
                      .size = end - first,
                      .began = sum->began,
                      .ended = sum->ended,
                      .count = MAX(sum->calls, 1),
                      .action = sum->action,
                      .condensed = true});
}

/* What follows a truncation belongs to another file, and only its time tells. A library's requests
 * are of many datasets, which a total would not tell apart. */
static bool may_be_condensed(const Request *request)
{
    const File *next = request->opening->file->successor;
    return request->basis == TRACE_BASIS_NONE && request->offset >= 0 && request->size > 0 &&
           ABS(request->stride) <= INT32_MAX && !format_of_opening(request->opening)->list &&
           !(next && next->inode == request->opening->inode &&
             next->created <= request->opening->closed);
}

static bool condense(Workflow *workflow, const Request *request)
{
    const Recording *recording = workflow->recordings->pdata[request->opening->process->index];
    if (recording->allowance.per_run <= 0 || !may_be_condensed(request))
        return false;
    if (!condenser)
        condenser = condenser_new(recording->allowance, append_condensed, workflow);
    Operation run = plain_operation(request);
    run.advance = (int32_t)request->stride;
    struct trace_slab slab;
    slab.rank = 1;
    slab.spans[0] = (struct trace_span){request->offset, 1, 1, request->size};
    return condenser_take(condenser, (SeriesOwner){request->opening, request->step}, &run, &slab);
}

void plain_keep_request(Workflow *workflow, const Request *request)
{
    /* Where the calls are known, only those requests that none of them made have time to add. */
    if (request->opening->mode & TRACE_MODE_CALLS)
        request->opening->busy += request->dataset ? 0 : request->busy;
    else if (!condense(workflow, request))
        append(request);
}

void plain_end_process(void)
{
    g_clear_pointer(&condenser, condenser_free);
}
