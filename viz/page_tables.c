/* The rows of steps, files and datasets, who wrote and read each dataset, and when. */
#include "viz/page.h"

#include "facts/plan.h"
#include "model/wording.h"
#include "report/moved.h"
#include "report/spans.h"
#include "report/tasks.h"
#include "viz/caption.h"

enum { FLOWS_PER_ROW = 3, NANOSECONDS_PER_TICK = 1000 };

static json_t *time_json(Time time)
{
    return time == TIME_NEVER ? json_null() : json_real(time_seconds(time));
}

static json_t *with_mentions(json_t *row, const Page *page, const void *item)
{
    const Mentions *mentions = g_hash_table_lookup(page->mentions, item);
    json_object_set_new(row, "warnings", json_integer(mentions ? mentions->warnings : 0));
    json_object_set_new(row, "notes", json_integer(mentions ? mentions->notes : 0));
    return row;
}

static json_t *step_row(const Page *page, const Step *step)
{
    const Process *process = list_length(step->processes) ? step->processes->pdata[0] : NULL;
    bool critical = g_hash_table_contains(facts_plan(page->analysis->facts)->critical, step);
    json_t *row = step_json(step);
    json_object_update_new(row, json_pack("{si so so sb sb}", "index", step->index, "label",
                                          text_json(step->label), "host",
                                          text_json(process ? process->host : NULL), "critical",
                                          critical, "failed", step->failed));
    return row;
}

static json_t *file_row(const Page *page, const File *file)
{
    Traffic traffic = {0};
    FOR_EACH (Opening, opening, file->openings)
        traffic_add(&traffic, &opening->traffic);
    Moved moved = {0};
    FOR_EACH (Dataset, dataset, file->datasets)
        moved_add_dataset(&moved, dataset);
    json_t *row = json_pack(
        "{si so ss ss sI si sI sI sb}", "index", file->index, "path",
        text_json(say_file(page->workflow, file)), "format",
        file->whole ? "member" : file->format->name, "fate", fate_name(file->fate), "size",
        (json_int_t)file->stamp.size, "openings", list_length(file->openings), "raw_requests",
        (json_int_t)traffic_of_kind(&traffic, TRACE_RAW).count, "metadata_requests",
        (json_int_t)traffic_of_kind(&traffic, TRACE_METADATA).count, "incidental", !file->datasets);
    return with_moved_json(row, &moved);
}

static json_t *dataset_row(const Page *page, const Dataset *dataset)
{
    const Workflow *workflow = page->workflow;
    Moved moved = {0};
    moved_add_dataset(&moved, dataset);
    int readers = 0;
    bool idle = true;
    Time last = dataset->created;
    FOR_EACH (Access, access, dataset->accesses) {
        readers += access->calls[TRACE_READ].count > 0;
        idle &= !access_moved_data(access);
        last = access_moved_data(access) ? MAX(last, access->last) : last;
    }
    g_autofree char *layout = layout_describe(workflow, dataset);
    const char *shape =
        dataset->rank < 0 ? NULL : say_shape(workflow, dataset->rank, dataset->shape);
    json_t *row = json_pack(
        "{si si so so so so so so si sf so so so sb}", "index", dataset->index, "file",
        dataset->file->index, "path", text_json(say_file(workflow, dataset->file)), "dataset",
        text_json(dataset->name), "type", text_json(dataset->type), "shape", text_json(shape),
        "layout", text_json(layout), "filters", text_json(dataset->filters), "readers", readers,
        "seconds", time_seconds(moved.busy), "start",
        time_json(dataset->creator ? dataset->created : 0), "last_use", time_json(last), "end",
        time_json(dataset_ended(dataset)), "incidental", idle);
    return with_moved_json(row, &moved);
}

static json_t *index_json(const Step *step)
{
    return step ? json_integer(step->index) : json_null();
}

/* [writer, bytes, who wrote over it, whether its writer read it, [[reader, bytes]...]] */
static json_t *version_json(const Version *version)
{
    json_t *uses = json_array();
    FOR_EACH (Use, use, version->uses)
        json_array_append_new(uses, json_pack("[iI]", use->reader->index, (json_int_t)use->bytes));
    return json_pack("[oIobo]", index_json(version->producer), (json_int_t)version->bytes,
                     index_json(version->overwritten_by), version->read_back, uses);
}

/* All of the dataset's versions or, if `room` is too little for them, null. */
static json_t *versions_json(const Page *page, const Dataset *dataset, guint *room)
{
    const GPtrArray *versions = dataset_versions(page->analysis->lineage, dataset);
    guint size = list_length(versions);
    FOR_EACH (Version, version, versions)
        size += list_length(version->uses);
    if (size > *room)
        return json_null();
    *room -= size;
    json_t *array = json_array();
    FOR_EACH (Version, version, versions)
        json_array_append_new(array, version_json(version));
    return array;
}

/* Their times are whole microseconds, which are shorter. */
static json_t *span_rows(const Page *page)
{
    json_t *rows = json_array();
    g_autoptr(GArray) spans = spans_collect(page->workflow, page->limit);
    FOR_EACH_VALUE (Span, span, spans)
        if (g_hash_table_contains(page->listed, span->step))
            json_array_append_new(
                rows, json_pack("{si si sb sI sI sI}", "step", span->step->index, "dataset",
                                span->dataset ? (int)span->dataset->index : -1, "write",
                                span->action == TRACE_WRITE, "began",
                                (json_int_t)(span->began / NANOSECONDS_PER_TICK), "lasted",
                                (json_int_t)((span->ended - span->began) / NANOSECONDS_PER_TICK),
                                "bytes", (json_int_t)span->bytes));
    return rows;
}

static json_t *left_out_json(const Page *page)
{
    const Workflow *workflow = page->workflow;
    guint files = 0;
    FOR_EACH (File, file, workflow->files)
        files += file_has_row(file);
    return json_pack("{si si si}", "step", workflow->steps->len - page->steps->len, "file",
                     files - page->files->len, "dataset",
                     workflow->datasets->len - page->datasets->len);
}

void page_add_tables(Page *page, json_t *data)
{
    json_t *steps = json_array(), *files = json_array(), *datasets = json_array();
    FOR_EACH (Step, step, page->steps)
        json_array_append_new(steps, with_mentions(step_row(page, step), page, step));
    FOR_EACH (File, file, page->files)
        json_array_append_new(files, with_mentions(file_row(page, file), page, file));
    guint room = page->limit * FLOWS_PER_ROW;
    FOR_EACH (Dataset, dataset, page->datasets) {
        json_t *row = dataset_row(page, dataset);
        json_object_set_new(row, "versions", versions_json(page, dataset, &room));
        json_array_append_new(datasets, with_mentions(row, page, dataset));
    }
    json_object_update_new(
        data, json_pack("{so so so so so}", "steps", page_pack(page, steps), "files",
                        page_pack(page, files), "datasets", page_pack(page, datasets), "spans",
                        page_pack(page, span_rows(page)), "left_out", left_out_json(page)));
}
