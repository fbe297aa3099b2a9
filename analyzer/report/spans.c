#include "report/spans.h"

enum { FINEST_NS = 100000, COARSENING = 4 };

static int by_step_and_start(const void *first, const void *second)
{
    const Span *a = first, *b = second;
    if (a->step != b->step)
        return COMPARE(a->step->index, b->step->index);
    return a->began != b->began ? COMPARE(a->began, b->began) : COMPARE(b->ended, a->ended);
}

/* Joins `span` to the one at `*open`, if there is one that began less than `resolution` before. */
static void add_span(GArray *spans, guint *open, const Span *span, Time resolution)
{
    Span *last = *open < spans->len ? &g_array_index(spans, Span, *open) : NULL;
    if (!last || span->began - last->began >= resolution) {
        *open = spans->len;
        g_array_append_val(spans, *span);
        return;
    }
    last->began = MIN(last->began, span->began);
    last->ended = MAX(last->ended, span->ended);
    last->calls += span->calls;
    last->bytes += span->bytes;
    last->seconds += span->seconds;
    if (last->dataset != span->dataset)
        last->dataset = NULL;
}

static void add_access(GArray *spans, const Access *access, Time resolution, guint open[2])
{
    Step *step = access->step;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action == TRACE_RESIZE || (operation->calls == 0 && operation->bytes == 0))
            continue;
        Span span = {.step = step,
                     .dataset = access->dataset,
                     .action = operation->action,
                     .began = CLAMP(operation->began, step->began, step->ended),
                     .calls = operation->calls,
                     .bytes = operation->bytes,
                     .seconds = operation->seconds};
        span.ended = CLAMP(operation->ended, span.began, step->ended);
        add_span(spans, &open[span.action], &span, resolution);
    }
}

/* Gives up, and returns false, once there are more than `limit`. */
static bool collect_by_dataset(const Workflow *workflow, GArray *spans, Time resolution,
                               guint limit)
{
    g_array_set_size(spans, 0);
    FOR_EACH (Access, access, workflow->accesses) {
        add_access(spans, access, resolution, (guint[2]){G_MAXUINT, G_MAXUINT});
        if (spans->len > limit)
            return false;
    }
    return true;
}

static void collect_by_step(const Workflow *workflow, GArray *spans)
{
    g_array_set_size(spans, 0);
    FOR_EACH (Step, step, workflow->steps) {
        guint open[2] = {G_MAXUINT, G_MAXUINT};
        FOR_EACH (Access, access, step->accesses)
            add_access(spans, access, TIME_NEVER, open);
    }
}

GArray *spans_collect(const Workflow *workflow, guint limit)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    if (collect_by_dataset(workflow, spans, TIME_NEVER, limit)) {
        guint64 operations = 0;
        FOR_EACH (Access, access, workflow->accesses)
            operations += access->operations ? access->operations->len : 0;
        Time resolution = operations <= limit ? 0 : FINEST_NS;
        while (!collect_by_dataset(workflow, spans, resolution, limit))
            resolution =
                resolution < TIME_NEVER / COARSENING ? resolution * COARSENING : TIME_NEVER;
    } else {
        collect_by_step(workflow, spans);
    }
    g_array_sort(spans, by_step_and_start);
    return spans;
}
