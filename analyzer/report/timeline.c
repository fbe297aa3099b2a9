/* Each step is a "process". Its first "thread" holds the step's own span, with its I/O nested in
 * it. Spans on one thread may not cross, so I/O that overlaps goes on further ones. */
#include "report/timeline.h"

#include "model/wording.h"
#include "report/spans.h"

#include <stdlib.h>

typedef struct {
    const Workflow *workflow;
    FILE *output;
    guint64 events;
    json_int_t threads; /* viewers want a thread's id to be unique over all processes */
} Timeline;

typedef struct {
    json_int_t thread;
    Time free_from;
} Lane;

static json_int_t track_of(const Step *step)
{
    return (json_int_t)step->index + 1;
}

static json_t *microseconds(Time time)
{
    return json_real((double)time / 1000);
}

/* Takes the reference to `event`. */
static void emit(Timeline *timeline, const Step *step, json_int_t thread, json_t *event)
{
    json_object_set_new(event, "pid", json_integer(track_of(step)));
    json_object_set_new(event, "tid", json_integer(thread));
    char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputs(timeline->events++ ? ",\n" : "\n", timeline->output);
    fputs(text, timeline->output);
    free(text);
    json_decref(event);
}

static void emit_name(Timeline *timeline, const Step *step, json_int_t thread, const char *kind,
                      const char *name)
{
    emit(timeline, step, thread,
         json_pack("{ss ss s{so}}", "ph", "M", "name", kind, "args", "name", text_json(name)));
}

static json_t *slice(const char *name, const char *category, Time began, Time ended, json_t *args)
{
    return json_pack("{ss so ss so so so}", "ph", "X", "name", text_json(name), "cat", category,
                     "ts", microseconds(began), "dur", microseconds(ended - began), "args", args);
}

static void emit_step(Timeline *timeline, const Step *step)
{
    json_int_t track = track_of(step);
    const Process *process = list_length(step->processes) ? step->processes->pdata[0] : NULL;
    emit_name(timeline, step, track, "process_name", step->label);
    emit_name(timeline, step, track, "thread_name", step->label);
    emit(timeline, step, track,
         json_pack("{ss ss s{sI}}", "ph", "M", "name", "process_sort_index", "args", "sort_index",
                   track));
    json_t *args = json_pack("{so so si sf sb}", "id", text_json(step->id), "host",
                             text_json(process ? process->host : NULL), "processes",
                             (int)list_length(step->processes), "io_seconds",
                             time_seconds(step->io_time), "complete", step->complete);
    emit(timeline, step, track, slice(step->name, "task", step->began, step->ended, args));
}

static void emit_span(Timeline *timeline, const Span *span, json_int_t thread)
{
    const char *verb = span->action == TRACE_WRITE ? "write" : "read";
    const Dataset *dataset = span->dataset;
    g_autofree char *name = g_strconcat(
        verb, " ", dataset ? say_dataset(timeline->workflow, dataset) : "several datasets", NULL);
    json_t *args = dataset ? subject_json(dataset->file, dataset) : json_object();
    json_object_set_new(args, "calls", json_integer(span->calls));
    json_object_set_new(args, "bytes", json_integer(span->bytes));
    json_object_set_new(args, "busy_ns", json_integer((json_int_t)(span->seconds * TIME_SECOND)));
    emit(timeline, span->step, thread, slice(name, verb, span->began, span->ended, args));
}

/* The further lanes take turns: the one that has waited longest is the likeliest to be free. */
static Lane *further_lane(Timeline *timeline, GQueue *lanes, const Span *span)
{
    Lane *lane = g_queue_peek_head(lanes);
    if (lane && lane->free_from < span->began) {
        g_queue_pop_head(lanes);
    } else {
        lane = g_new(Lane, 1);
        lane->thread = ++timeline->threads;
        emit_name(timeline, span->step, lane->thread, "thread_name", "overlapping I/O");
    }
    g_queue_push_tail(lanes, lane);
    return lane;
}

static void emit_steps(Timeline *timeline, guint limit)
{
    g_autoptr(GArray) spans = spans_collect(timeline->workflow, limit);
    guint next = 0;
    FOR_EACH (Step, step, timeline->workflow->steps) {
        if (step->incidental && !step->accesses)
            continue;
        emit_step(timeline, step);
        Lane first = {track_of(step), step->began - 1};
        GQueue lanes = G_QUEUE_INIT;
        for (; next < spans->len && g_array_index(spans, Span, next).step == step; next++) {
            const Span *span = &g_array_index(spans, Span, next);
            Lane *lane =
                first.free_from < span->began ? &first : further_lane(timeline, &lanes, span);
            lane->free_from = span->ended;
            emit_span(timeline, span, lane->thread);
        }
        g_queue_clear_full(&lanes, g_free);
    }
}

/* An arrow's end binds to the span around it, so it must lie inside its step. */
static Time inside(const Step *step, Time time)
{
    return MAX(step->began, MIN(time, step->ended - 1));
}

static void emit_arrow(Timeline *timeline, const Dependency *dependency, json_int_t id)
{
    const Use *first = NULL;
    FOR_EACH (Use, use, dependency->uses)
        if (!first || use->first < first->first)
            first = use;
    if (!first)
        return;
    const Step *writer = dependency->from->step, *reader = dependency->to->step;
    const Version *version = first->version;
    Time sent = inside(writer, version->last <= first->first ? version->last - 1 : version->first);
    Time received = inside(reader, MAX(sent, first->first + 1));
    if (received < sent) /* their clocks disagree, and an arrow cannot point back */
        return;

    json_t *start = json_pack("{ss so ss sI so s{sI}}", "ph", "s", "name",
                              text_json(say_dataset(timeline->workflow, version->dataset)), "cat",
                              "dependency", "id", id, "ts", microseconds(sent), "args", "bytes",
                              (json_int_t)dependency->bytes);
    json_t *finish = json_copy(start);
    json_object_update_new(
        finish, json_pack("{ss ss so}", "ph", "f", "bp", "e", "ts", microseconds(received)));
    emit(timeline, writer, track_of(writer), start);
    emit(timeline, reader, track_of(reader), finish);
}

static int heaviest_first(const void *first, const void *second)
{
    return COMPARE((*(Dependency *const *)second)->bytes, (*(Dependency *const *)first)->bytes);
}

void timeline_write(const Lineage *lineage, guint limit, FILE *output)
{
    const Workflow *workflow = lineage->workflow;
    Timeline timeline = {workflow, output, 0, list_length(workflow->steps)};
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", output);
    emit_steps(&timeline, limit);

    g_autoptr(GPtrArray) dependencies = g_ptr_array_new();
    FOR_EACH (Dependency, dependency, lineage->dependencies)
        g_ptr_array_add(dependencies, dependency);
    g_ptr_array_sort(dependencies, heaviest_first);
    guint shown = MIN(dependencies->len, limit);
    for (guint i = 0; i < shown; i++)
        emit_arrow(&timeline, dependencies->pdata[i], i + 1);
    fprintf(output, "\n],\"otherData\":{\"complete\":%s,\"arrows_left_out\":%u}}\n",
            workflow->complete ? "true" : "false", dependencies->len - shown);
}
