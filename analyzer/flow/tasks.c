/* Gathers the processes' rows into tasks, stages and openings. */
#include "flow/steps.h"

#include <string.h>

/* A live tracer has its spool mapped. The pid alone could be another process's, or another host's.
 */
static bool is_running_here(const Process *process)
{
    if (!g_str_has_suffix(process->source, TRACE_SPOOL_SUFFIX))
        return false;
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", process->pid);
    g_autofree char *spool = g_path_get_basename(process->source);
    g_autofree char *maps = NULL;
    return g_file_get_contents(path, &maps, NULL, NULL) && strstr(maps, spool);
}

static void start_clock(Workflow *workflow)
{
    Time start = TIME_NEVER;
    FOR_EACH (Process, process, workflow->processes)
        start = MIN(start, process->began);
    workflow->wall += start;
    FOR_EACH (Process, process, workflow->processes) {
        process->index = process_index;
        process->origin -= start;
        process->began -= start;
        process->ended -= start;
        process->running = !process->finished && is_running_here(process);
        workflow->duration = MAX(workflow->duration, process->ended);
    }
}

static Task *join_task(Workflow *workflow, GHashTable *by_key, Recording *recording,
                       const struct trace_task *row)
{
    Process *process = recording->process;
    Time began = MAX(recording_time(recording, row->began), process->began);
    Time ended = MAX(began, row->ended ? recording_time(recording, row->ended) : process->ended);
    Task *task = g_hash_table_lookup(by_key, row->key);
    if (!task) {
        task = g_new0(Task, 1);
        *task = (Task){.name = workflow_intern(workflow, row->name),
                       .began = began,
                       .complete = true,
                       .declared = row->declared};
        g_ptr_array_add(workflow->tasks, task);
        g_hash_table_insert(by_key, (char *)row->key, task);
    }
    task->began = MIN(task->began, began);
    if (ended >= task->ended)
        task->failed = process->failed && !row->ended;
    task->ended = MAX(task->ended, ended);
    task->complete = task->complete && (process->finished || row->ended) && !process->lossy;
    guint known = list_length(task->processes);
    if (!known || g_ptr_array_index(task->processes, known - 1) != process)
        list_add(&task->processes, process);
    return task;
}

static int compare_tasks(const void *first, const void *second)
{
    const Task *a = *(Task *const *)first, *b = *(Task *const *)second;
    return COMPARE(a->began, b->began);
}

static void form_stages(Workflow *workflow)
{
    g_ptr_array_sort(workflow->tasks, compare_tasks);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH (Task, task, workflow->tasks) {
        Stage *stage = g_hash_table_lookup(by_name, task->name);
        if (!stage) {
            stage = g_new0(Stage, 1);
            *stage =
                (Stage){.index = workflow->stages->len, .name = task->name, .began = task->began};
            g_ptr_array_add(workflow->stages, stage);
            g_hash_table_insert(by_name, (char *)task->name, stage);
        }
        stage->ended = MAX(stage->ended, task->ended);
        list_add(&stage->tasks, task);
        g_autofree char *id = g_strdup_printf("%s#%u", task->name, stage->tasks->len);
        task->id = workflow_keep(workflow, id);
        task->index = task_index;
        task->stage = stage;
    }
}

static Opening *make_opening(Workflow *workflow, Recording *recording, const struct trace_file *row)
{
    Task *task = recording_task(recording, row->task);
    if (!row->id || !task)
        return NULL;
    Opening *opening = g_new(Opening, 1);
    *opening = (Opening){
        .task = task,
        .process = recording->process,
        .path = workflow_intern(workflow, row->path),
        .driver = row->driver,
        .layer = row->layer,
        .mode = (unsigned)row->mode,
        .device = row->device,
        .inode = row->inode,
        .birth = row->birth,
        .before = {row->open_size, row->open_mtime},
        .after = {row->closed ? row->close_size : -1, row->close_mtime},
        .opened = recording_time(recording, row->opened),
        .closed = row->closed ? recording_time(recording, MAX(row->closed, row->opened))
                              : recording->process->ended,
        .busy = row->busy,
    };
    list_add(&recording->process->openings, opening);
    list_add(&task->openings, opening);
    return opening;
}

static int compare_openings(const void *first, const void *second)
{
    const Opening *a = *(Opening *const *)first, *b = *(Opening *const *)second;
    return COMPARE(a->opened, b->opened);
}

static void make_openings(Workflow *workflow, Recording *recording)
{
    FOR_EACH_VALUE (struct trace_file, row, recording->files)
        list_add(&recording->opening_of, make_opening(workflow, recording, row));
    FOR_EACH_VALUE (struct trace_file, row, recording->files) {
        Opening *member = recording_opening(recording, row->id);
        Opening *whole = recording_opening(recording, row->whole);
        if (member && whole &&
            !g_array_index(recording->files, struct trace_file, row->whole - 1).whole)
            member->whole = whole;
    }
    if (recording->process->openings)
        g_ptr_array_sort(recording->process->openings, compare_openings);
}

void flow_gather_tasks(Workflow *workflow)
{
    start_clock(workflow);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, workflow->trace->recordings) {
        FOR_EACH_VALUE (struct trace_task, row, recording->tasks)
            list_add(&recording->task_of,
                     row->id ? join_task(workflow, by_key, recording, row) : NULL);
        make_openings(workflow, recording);
    }
    form_stages(workflow);
    FOR_EACH (Task, task, workflow->tasks)
        if (task->openings)
            g_ptr_array_sort(task->openings, compare_openings);
}
