#include "report/tasks.h"

#include "model/wording.h"
#include "report/moved.h"

json_t *with_steps_json(json_t *object, const GPtrArray *steps)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *step_ids = json_array(), *task_ids = json_array();
    FOR_EACH (Step, step, steps) {
        json_array_append_new(step_ids, text_json(step->id));
        if (g_hash_table_add(seen, step->task))
            json_array_append_new(task_ids, text_json(step->task->id));
    }
    json_object_set_new(object, "tasks", task_ids);
    json_object_set_new(object, "steps", step_ids);
    return object;
}

guint count_tasks(const GPtrArray *steps)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, steps)
        g_hash_table_add(seen, step->task);
    return g_hash_table_size(seen);
}

json_t *step_json(const Step *step)
{
    Moved moved = {0};
    moved_add_step(&moved, step);
    json_t *object =
        json_pack("{so so so so sf sf sf si sb sb}", "id", text_json(step->id), "task",
                  text_json(step->task->id), "name", text_json(step->name), "command",
                  text_json(step->command), "start", time_seconds(step->began), "end",
                  time_seconds(step->ended), "io_seconds", time_seconds(step->io_time), "processes",
                  step->processes->len, "complete", step->complete, "incidental", step->incidental);
    return with_moved_json(object, &moved);
}

void list_steps(const Analysis *analysis, JsonSink *put, void *context)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, analysis->findings)
        FOR_EACH (Step, step, finding->steps)
            g_hash_table_add(named, step);
    FOR_EACH (Step, step, analysis->workflow->steps) {
        const StepFlow *flow = step_flow(analysis->lineage, step);
        if (step->incidental && !flow->inputs && !flow->outputs &&
            !g_hash_table_contains(named, step))
            continue;
        put(step_json(step), context);
    }
}

static json_t *task_json(const Lineage *lineage, const Task *task)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *hosts = json_array();
    FOR_EACH (Process, process, task->processes)
        if (g_hash_table_add(seen, (char *)process->host))
            json_array_append_new(hosts, text_json(process->host));
    Time io_time = 0;
    guint phases = 1;
    FOR_EACH (Step, step, task->steps) {
        io_time += step->io_time;
        phases = MAX(phases, list_length(step_flow(lineage, step)->phases));
    }
    const Process *first = g_ptr_array_index(task->processes, 0);
    return json_pack("{so so si sb sf sf sf si si so so}", "id", text_json(task->id), "name",
                     text_json(task->name), "processes", task->processes->len, "complete",
                     task->complete, "start", time_seconds(task->began), "end",
                     time_seconds(task->ended), "io_seconds", time_seconds(io_time), "phases",
                     phases, "run", first->run, "hosts", hosts, "command",
                     text_json(first->command));
}

void list_tasks(const Analysis *analysis, JsonSink *put, void *context)
{
    FOR_EACH (Task, task, analysis->workflow->tasks)
        put(task_json(analysis->lineage, task), context);
}

/* All that passes from one step or task to another, however many of their phases are linked. */
typedef struct {
    const char *reader; /* its id */
    int64_t bytes;
    bool ambiguous;
    const Use *last; /* that was added */
    Region *had;     /* by the reader, of that use's version */
} Link;

/* What two steps of one task read passed to that task once. */
static void add_use(Link *link, const Use *use)
{
    bool again = link->last && link->last->version == use->version;
    g_autoptr(Region) before = again ? g_steal_pointer(&link->had) : NULL;
    g_autoptr(Region) fresh = again && link->last->reader != use->reader
                                  ? region_difference(use->region, before)
                                  : region_ref(use->region);
    int64_t bytes = MIN(use->bytes, dataset_bytes(use->version->dataset, region_elements(fresh)));
    if (__builtin_add_overflow(link->bytes, bytes, &link->bytes))
        link->bytes = INT64_MAX;
    link->ambiguous &= use->ambiguous;
    link->last = use;
    region_unref(link->had);
    link->had = region_union(before, use->region);
}

static void list_links(const Lineage *lineage, Step *const *writers, guint count, bool by_task,
                       JsonSink *put, void *context)
{
    const char *from = by_task ? writers[0]->task->id : writers[0]->id;
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_reader = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        FOR_EACH (Version, version, step_flow(lineage, writers[i])->versions) {
            FOR_EACH (Use, use, version->uses) {
                const char *to = by_task ? use->reader->task->id : use->reader->id;
                Link *link = g_hash_table_lookup(by_reader, to);
                if (to == from)
                    continue;
                if (!link) {
                    link = g_memdup2(&(Link){.reader = to, .ambiguous = true}, sizeof *link);
                    g_ptr_array_add(links, link);
                    g_hash_table_insert(by_reader, (char *)to, link);
                }
                add_use(link, use);
            }
        }
    }
    FOR_EACH (Link, link, links) {
        put(json_pack("{so so sI sb}", "from", text_json(from), "to", text_json(link->reader),
                      "bytes", (json_int_t)link->bytes, "ambiguous", link->ambiguous),
            context);
        region_unref(link->had);
    }
}

void list_step_dependencies(const Analysis *analysis, JsonSink *put, void *context)
{
    FOR_EACH (Step, step, analysis->workflow->steps)
        list_links(analysis->lineage, &step, 1, false, put, context);
}

void list_task_dependencies(const Analysis *analysis, JsonSink *put, void *context)
{
    FOR_EACH (Task, task, analysis->workflow->tasks)
        if (task->steps)
            list_links(analysis->lineage, (Step **)task->steps->pdata, task->steps->len, true, put,
                       context);
}

/* The accesses are those of one task's steps to one dataset. */
static json_t *access_json(Access *const *accesses, guint count)
{
    Moved moved = {0};
    for (guint i = 0; i < count; i++)
        moved_add(&moved, accesses[i]);
    const Dataset *dataset = accesses[0]->dataset;
    json_t *object =
        json_pack("{so so so sf sI sI}", "task", text_json(accesses[0]->step->task->id), "file",
                  text_json(dataset->file->path), "dataset", text_json(dataset->name), "seconds",
                  time_seconds(moved.busy), "raw_requests",
                  (json_int_t)traffic_of_kind(&moved.traffic, TRACE_RAW).count, "metadata_requests",
                  (json_int_t)traffic_of_kind(&moved.traffic, TRACE_METADATA).count);
    return with_moved_json(object, &moved);
}

static int compare_datasets(const void *first, const void *second)
{
    return COMPARE((*(Access *const *)first)->dataset->index,
                   (*(Access *const *)second)->dataset->index);
}

void list_task_accesses(const Analysis *analysis, JsonSink *put, void *context)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    FOR_EACH (Task, task, analysis->workflow->tasks) {
        g_ptr_array_set_size(list, 0);
        FOR_EACH (Step, step, task->steps)
            FOR_EACH (Access, access, step->accesses)
                g_ptr_array_add(list, access);
        g_ptr_array_sort(list, compare_datasets);
        Access **accesses = (Access **)list->pdata;
        for (guint first = 0, end = 0; first < list->len; first = end) {
            bool moved_data = false;
            for (; end < list->len && accesses[end]->dataset == accesses[first]->dataset; end++)
                moved_data |= access_moved_data(accesses[end]);
            if (moved_data)
                put(access_json(accesses + first, end - first), context);
        }
    }
}
