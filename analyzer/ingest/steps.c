/* Gathers the processes' rows into steps, stages and openings. */
#include "ingest/passes.h"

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

static Step *join_step(Workflow *workflow, GHashTable *by_key, Recording *recording,
                       const struct trace_task *row)
{
    Process *process = recording->process;
    Time began = MAX(recording_time(recording, row->began), process->began);
    Time ended = MAX(began, row->ended ? recording_time(recording, row->ended) : process->ended);
    Step *step = g_hash_table_lookup(by_key, row->key);
    if (!step) {
        step = g_new0(Step, 1);
        *step = (Step){.name = workflow_intern(workflow, row->name),
                       .began = began,
                       .complete = true,
                       .declared = row->declared};
        g_ptr_array_add(workflow->steps, step);
        g_hash_table_insert(by_key, (char *)row->key, step);
    }
    step->began = MIN(step->began, began);
    if (ended >= step->ended)
        step->failed = process->failed && !row->ended;
    step->ended = MAX(step->ended, ended);
    step->complete = step->complete && (process->finished || row->ended) && !process->lossy;
    guint known = list_length(step->processes);
    if (!known || g_ptr_array_index(step->processes, known - 1) != process)
        list_add(&step->processes, process);
    return step;
}

static int compare_steps(const void *first, const void *second)
{
    const Step *a = *(Step *const *)first, *b = *(Step *const *)second;
    return COMPARE(a->began, b->began);
}

static void form_stages(Workflow *workflow)
{
    g_ptr_array_sort(workflow->steps, compare_steps);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, workflow->steps) {
        Stage *stage = g_hash_table_lookup(by_name, step->name);
        if (!stage) {
            stage = g_new0(Stage, 1);
            *stage =
                (Stage){.index = workflow->stages->len, .name = step->name, .began = step->began};
            g_ptr_array_add(workflow->stages, stage);
            g_hash_table_insert(by_name, (char *)step->name, stage);
        }
        stage->ended = MAX(stage->ended, step->ended);
        list_add(&stage->steps, step);
        g_autofree char *id = g_strdup_printf("%s#%u", step->name, stage->steps->len);
        step->id = workflow_keep(workflow, id);
        step->index = step_index;
        step->stage = stage;
    }
}

static Opening *make_opening(Workflow *workflow, Recording *recording, const struct trace_file *row)
{
    Step *step = recording_step(recording, row->task);
    if (!row->id || !step)
        return NULL;
    Opening *opening = g_new(Opening, 1);
    *opening = (Opening){
        .step = step,
        .process = recording->process,
        .site = recording_site(recording, row->stack, NULL),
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
    list_add(&step->openings, opening);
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

void ingest_gather_steps(Workflow *workflow)
{
    start_clock(workflow);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, workflow->recordings) {
        FOR_EACH_VALUE (struct trace_task, row, recording->tasks)
            list_add(&recording->step_of,
                     row->id ? join_step(workflow, by_key, recording, row) : NULL);
        make_openings(workflow, recording);
    }
    form_stages(workflow);
    FOR_EACH (Step, step, workflow->steps)
        if (step->openings)
            g_ptr_array_sort(step->openings, compare_openings);
}
