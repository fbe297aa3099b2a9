/* Rows are arrays, whose columns viz/web/data.js names. Times are whole microseconds. */
#include "facts/plan.h"
#include "viz/page.h"

#include "model/wording.h"
#include "report/spans.h"
#include "report/summary.h"
#include "viz/caption.h"

typedef struct {
    void *item;
    bool flagged;
    int64_t bytes;
} Candidate;

typedef struct {
    Tally calls[2];
    guint steps[2];
    Time busy, last;
} Moved;

static void add_moved(Moved *moved, const GPtrArray *accesses)
{
    FOR_EACH (Access, access, accesses) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            const Tally *calls = &access->calls[action];
            moved->calls[action].count += calls->count;
            moved->calls[action].bytes += calls->bytes;
            moved->steps[action] += calls->count > 0;
            moved->busy += calls->busy;
        }
        if (access_moved_data(access))
            moved->last = MAX(moved->last, access->last);
    }
}

static Moved moved_by(const GPtrArray *accesses)
{
    Moved moved = {0};
    add_moved(&moved, accesses);
    return moved;
}

/* What a step moved through a virtual dataset counts at the sources. */
static Moved moved_by_step(const Step *step)
{
    Moved moved = moved_by(step->accesses);
    FOR_EACH (Access, access, step->accesses)
        if (access->dataset->layout == TRACE_LAYOUT_VIRTUAL)
            for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
                moved.calls[action].bytes -= access->calls[action].bytes;
    return moved;
}

static Moved moved_in(const File *file)
{
    Moved moved = {0};
    FOR_EACH (Dataset, dataset, file->datasets)
        add_moved(&moved, dataset->accesses);
    return moved;
}

static void nominate(GArray *candidates, void *item, bool flagged, Moved moved)
{
    Candidate candidate = {item, flagged,
                           moved.calls[TRACE_READ].bytes + moved.calls[TRACE_WRITE].bytes};
    g_array_append_val(candidates, candidate);
}

static int weightiest_first(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->flagged != b->flagged ? b->flagged - a->flagged : COMPARE(b->bytes, a->bytes);
}

static GPtrArray *elect(Page *page, GArray *candidates)
{
    GPtrArray *chosen = g_ptr_array_new();
    g_array_sort(candidates, weightiest_first);
    for (guint i = 0; i < MIN(candidates->len, page->limit); i++) {
        g_ptr_array_add(chosen, g_array_index(candidates, Candidate, i).item);
        g_hash_table_add(page->listed, chosen->pdata[i]);
    }
    g_array_set_size(candidates, 0);
    return chosen;
}

void page_choose_rows(Page *page)
{
    g_autoptr(GHashTable) flagged = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, page->analysis->findings) {
        FOR_EACH (Step, step, finding->steps)
            g_hash_table_add(flagged, step);
        FOR_EACH_VALUE (Subject, subject, finding->subjects) {
            g_hash_table_add(flagged, subject->file);
            g_hash_table_add(flagged, subject->dataset);
        }
    }
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    FOR_EACH (Step, step, page->workflow->steps)
        nominate(candidates, step,
                 g_hash_table_contains(facts_plan(page->analysis->facts)->critical, step) ||
                     g_hash_table_contains(flagged, step),
                 moved_by(step->accesses));
    page->steps = elect(page, candidates);
    /* A family's members are listed for their address maps; a store's chunks are too many. */
    FOR_EACH (File, file, page->workflow->files)
        if (file == file_whole(file) || !file_whole(file)->format->is_store)
            nominate(candidates, file, g_hash_table_contains(flagged, file), moved_in(file));
    page->files = elect(page, candidates);
    FOR_EACH (Dataset, dataset, page->workflow->datasets)
        nominate(candidates, dataset, g_hash_table_contains(flagged, dataset),
                 moved_by(dataset->accesses));
    page->datasets = elect(page, candidates);
}

static void put(json_t *row, int64_t number)
{
    json_array_append_new(row, json_integer(number));
}

static void put_time(json_t *row, Time time)
{
    json_array_append_new(row, time == TIME_NEVER ? json_null() : json_integer(time / 1000));
}

static void put_text(Page *page, json_t *row, const char *text)
{
    json_array_append_new(row, page_string(page, text));
}

static json_t *begin_row(json_t *rows, guint index, const Moved *moved)
{
    json_t *row = json_array();
    json_array_append_new(rows, row);
    put(row, index);
    put(row, moved->calls[TRACE_READ].bytes);
    put(row, moved->calls[TRACE_WRITE].bytes);
    put(row, moved->calls[TRACE_READ].count + moved->calls[TRACE_WRITE].count);
    return row;
}

static void add_step(Page *page, json_t *rows, const Step *step)
{
    const Process *process = list_length(step->processes) ? step->processes->pdata[0] : NULL;
    Moved moved = moved_by_step(step);
    json_t *row = begin_row(rows, step->index, &moved);
    put_text(page, row, step->label);
    put_text(page, row, step->name);
    put_text(page, row, process ? process->host : NULL);
    put_time(row, step->began);
    put_time(row, step->ended);
    put_time(row, step->io_time);
    put(row, g_hash_table_contains(facts_plan(page->analysis->facts)->critical, step));
    put(row, step->complete);
}

static void add_file(Page *page, json_t *rows, const File *file)
{
    Traffic traffic = {0};
    FOR_EACH (Opening, opening, file->openings)
        traffic_add(&traffic, &opening->traffic);
    Moved moved = moved_in(file);
    json_t *row = begin_row(rows, file->index, &moved);
    put_text(page, row, say_file(page->workflow, file));
    put_text(page, row, file->whole ? "member" : file->format->name);
    put_text(page, row, fate_name(file->fate));
    put(row, file->stamp.size);
    put(row, list_length(file->openings));
    put(row, traffic_of_kind(&traffic, TRACE_RAW).count);
    put(row, traffic_of_kind(&traffic, TRACE_METADATA).count);
}

static void add_dataset(Page *page, json_t *rows, const Dataset *dataset)
{
    const Workflow *workflow = page->workflow;
    g_autofree char *layout = layout_describe(workflow, dataset);
    Moved moved = moved_by(dataset->accesses);
    json_t *row = begin_row(rows, dataset->index, &moved);
    put_text(page, row, dataset->name);
    put_text(page, row, say_file(workflow, dataset->file));
    put_text(page, row, dataset->type);
    put_text(page, row,
             dataset->rank < 0 ? NULL : say_shape(workflow, dataset->rank, dataset->shape));
    put_text(page, row, layout);
    put(row, moved.steps[TRACE_READ]);
    put_time(row, moved.busy);
    put_time(row, dataset->creator ? dataset->created : 0);
    put_time(row, MAX(moved.last, dataset->created));
    put_time(row, dataset_ended(dataset));
}

static json_t *span_rows(const Page *page)
{
    json_t *rows = json_array();
    g_autoptr(GArray) spans = spans_collect(page->workflow, page->limit);
    FOR_EACH_VALUE (Span, span, spans) {
        if (!g_hash_table_contains(page->listed, span->step))
            continue;
        json_t *row = json_array();
        json_array_append_new(rows, row);
        put(row, span->step->index);
        put(row, span->dataset ? (int64_t)span->dataset->index : -1);
        put(row, span->action == TRACE_WRITE);
        put_time(row, span->began);
        put_time(row, span->ended - span->began);
        put(row, span->bytes);
    }
    return rows;
}

static json_t *page_summary(const Page *page)
{
    const Workflow *workflow = page->workflow;
    Summary summary = summary_of(page->analysis);
    return json_pack("{si si si si si sI sI sI sI sb}", "tasks", (int)list_length(workflow->steps),
                     "files", (int)summary.files, "datasets", (int)summary.datasets, "warnings",
                     (int)summary.warnings, "notes", (int)summary.notes, "duration",
                     (json_int_t)(workflow->duration / 1000), "io",
                     (json_int_t)(summary.io_time / 1000), "read", (json_int_t)summary.bytes_read,
                     "written", (json_int_t)summary.bytes_written, "complete", workflow->complete);
}

void page_add_tables(Page *page, json_t *data)
{
    json_t *steps = json_array(), *files = json_array(), *datasets = json_array();
    FOR_EACH (Step, step, page->steps)
        add_step(page, steps, step);
    FOR_EACH (File, file, page->files)
        add_file(page, files, file);
    FOR_EACH (Dataset, dataset, page->datasets)
        add_dataset(page, datasets, dataset);
    json_object_update_new(data, json_pack("{so so so so so}", "summary", page_summary(page),
                                           "tasks", steps, "files", files, "datasets", datasets,
                                           "spans", span_rows(page)));
}
