/* Gathers the processes' rows into tasks, steps and openings. */
#include "ingest/steps/programs.h"

#include <string.h>

/* A live tracer has its spool mapped. The pid alone could be another process's, or another host's.
 */
static bool is_running_here(const Process *process)
{
    bool before_io = g_str_has_prefix(last_component(process->source), TRACE_PLACEHOLDER_PREFIX);
    if (!before_io && !g_str_has_suffix(process->source, TRACE_SPOOL_SUFFIX))
        return false;
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", process->pid);
    g_autofree char *spool = g_path_get_basename(before_io ? "libdayu" : process->source);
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

static int compare_steps(const void *first, const void *second)
{
    const Step *a = *(Step *const *)first, *b = *(Step *const *)second;
    return COMPARE(a->began, b->began);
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
        .sniffing = row->mode & TRACE_MODE_PROBE,
    };
    list_add(&recording->process->openings, opening);
    return opening;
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
        g_ptr_array_sort(recording->process->openings, openings_compare);
}

static int compare_tasks(const void *first, const void *second)
{
    return COMPARE((*(Task *const *)first)->began, (*(Task *const *)second)->began);
}

static void number_tasks(Workflow *workflow)
{
    g_ptr_array_sort(workflow->tasks, compare_tasks);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH (Task, task, workflow->tasks) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, task->name)) + 1;
        g_hash_table_insert(counts, (char *)task->name, GUINT_TO_POINTER(count));
        g_autofree char *id = g_strdup_printf("%s#%u", task->name, count);
        task->id = workflow_keep(workflow, id);
        task->index = task_index;
    }
}

static void number_steps(Workflow *workflow)
{
    FOR_EACH (Process, process, workflow->processes)
        FOR_EACH (Opening, opening, process->openings)
            list_add(&opening->step->openings, opening);
    g_ptr_array_sort(workflow->steps, compare_steps);
    FOR_EACH (Step, step, workflow->steps) {
        step->index = step_index;
        list_add(&step->task->steps, step);
        if (step->openings)
            g_ptr_array_sort(step->openings, openings_compare);
    }
}

void ingest_gather_steps(Workflow *workflow)
{
    start_clock(workflow);
    g_autoptr(GPtrArray) programs = programs_gather(workflow);
    FOR_EACH (Recording, recording, workflow->recordings)
        make_openings(workflow, recording);
    FOR_EACH (Program, program, programs)
        program_lend_sites(program);
    programs_find_drivers(programs);
    g_autoptr(StepNames) names = step_names_new(workflow);
    programs_tell_apart(names, programs);
    g_autoptr(Outputs) outputs = outputs_list(workflow);
    FOR_EACH (Program, program, programs)
        program_cut(workflow, names, outputs, program);
    number_tasks(workflow);
    number_steps(workflow);
}
