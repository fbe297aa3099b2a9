/* Gathers the processes' rows into tasks and programs. */
#include "ingest/steps/programs.h"

#include "ingest/steps/kin.h"
#include "sites/owners.h"
#include "sites/snakemake.h"

#include <string.h>

typedef struct {
    Workflow *workflow;
    GPtrArray *programs;
    GHashTable *tasks, *by_key;
    GHashTable *turns; /* how often a rank has run a program, and which turn each family had */
} Gathering;

static void add_process(GPtrArray **processes, Process *process)
{
    guint known = list_length(*processes);
    if (!known || g_ptr_array_index(*processes, known - 1) != process)
        list_add(processes, process);
}

static bool is_complete(const Share *share)
{
    const Process *process = share->recording->process;
    return (process->finished || share->row->ended) && !process->lossy;
}

static Task *join_task(Gathering *gathering, const Share *share)
{
    const struct trace_task *row = share->row;
    Process *process = share->recording->process;
    Time began = MAX(recording_time(share->recording, row->began), process->began);
    Task *task = g_hash_table_lookup(gathering->tasks, row->key);
    if (!task) {
        task = g_new(Task, 1);
        *task = (Task){.name = workflow_intern(gathering->workflow, row->name),
                       .began = began,
                       .complete = true};
        g_ptr_array_add(gathering->workflow->tasks, task);
        g_hash_table_insert(gathering->tasks, (char *)row->key, task);
    }
    task->began = MIN(task->began, began);
    task->ended = MAX(task->ended, share->ended);
    task->complete &= is_complete(share);
    task->named |= row->named || row->declared || !row->program;
    add_process(&task->processes, process);
    return task;
}

void step_join(Step *step, const Share *share, bool to_end)
{
    Process *process = share->recording->process;
    add_process(&step->processes, process);
    step->complete &= to_end ? is_complete(share) : !process->lossy;
    if (to_end && share->ended >= step->ended) {
        step->failed = process->failed && !share->row->ended;
        step->ended = share->ended;
    }
}

/* The ranks of a launch may run a script, which runs one program several times. */
static guint turn_of_rank(Gathering *gathering, const Share *share)
{
    const struct trace_task *row = share->row;
    g_autofree char *family = g_strdup_printf("%jx %s", (intmax_t)row->family, row->program);
    guint turn = GPOINTER_TO_UINT(g_hash_table_lookup(gathering->turns, family));
    if (!turn) {
        char *rank = g_strdup_printf("%jx:%d %s", (intmax_t)row->launch,
                                     share->recording->process->rank, row->program);
        turn = GPOINTER_TO_UINT(g_hash_table_lookup(gathering->turns, rank)) + 1;
        g_hash_table_insert(gathering->turns, rank, GUINT_TO_POINTER(turn));
        g_hash_table_insert(gathering->turns, g_steal_pointer(&family), GUINT_TO_POINTER(turn));
    }
    return turn;
}

/* A row that names no program, as in format 1, stands for its whole task. */
static char *program_key(Gathering *gathering, const Share *share)
{
    const struct trace_task *row = share->row;
    if (!row->program)
        return g_strdup(row->key);
    return g_strdup_printf("%jx %u %s/%s", (intmax_t)(row->launch ? row->launch : row->family),
                           row->launch ? turn_of_rank(gathering, share) : 0, row->program,
                           row->key);
}

static void program_free(void *pointer)
{
    Program *program = pointer;
    g_array_unref(program->shares);
    g_free(program);
}

/* Snakemake runs each job of a script from a copy with another random prefix. */
static const char *program_name(const Share *share)
{
    const char *name = share->row->program, *dot = name ? strchr(name, '.') : NULL;
    if (dot && g_str_has_prefix(name, "tmp") &&
        snakemake_script_name(share->recording->process->command))
        return dot + 1;
    return name ? name : share->row->name;
}

static Program *program_of(Gathering *gathering, const Share *share, Task *task)
{
    const struct trace_task *row = share->row;
    g_autofree char *key = program_key(gathering, share);
    Program *program = g_hash_table_lookup(gathering->by_key, key);
    if (program)
        return program;
    Step *step = g_new(Step, 1);
    *step = (Step){
        .task = task,
        .name = workflow_intern(gathering->workflow, program_name(share)),
        .command = share->recording->process->command,
        .began = share->began,
        .builds = command_builds(share->recording->process->command),
        .complete = true,
        .declared = row->declared,
    };
    g_ptr_array_add(gathering->workflow->steps, step);
    program = g_new(Program, 1);
    *program = (Program){.whole = step,
                         .shares = g_array_new(FALSE, FALSE, sizeof(Share)),
                         .is_launch = row->launch != 0};
    g_ptr_array_add(gathering->programs, program);
    g_hash_table_insert(gathering->by_key, g_steal_pointer(&key), program);
    return program;
}

static Share share_of(Recording *recording, const struct trace_task *row)
{
    const Process *process = recording->process;
    Time began = recording_time(recording, row->program ? row->started : row->began);
    began = MAX(began, process->began);
    Time ended = row->ended ? recording_time(recording, row->ended) : process->ended;
    return (Share){recording, row, began, MAX(began, ended)};
}

GPtrArray *programs_gather(Workflow *workflow)
{
    g_autoptr(GHashTable) tasks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) preludes = kin_find_preludes(workflow->recordings);
    g_autoptr(GHashTable) helpers = kin_find_helpers(workflow->recordings);
    g_autoptr(GHashTable) children = kin_list_children(workflow->recordings);
    Gathering gathering = {workflow, g_ptr_array_new_with_free_func(program_free), tasks, by_key,
                           turns};
    FOR_EACH (Recording, recording, workflow->recordings) {
        Recording *tool = g_hash_table_lookup(helpers, recording);
        if (tool)
            kin_adopt_sites(recording, tool);
        Recording *host = tool ? tool : g_hash_table_lookup(preludes, recording);
        FOR_EACH_VALUE (struct trace_task, row, recording->tasks) {
            if (!row->id) {
                list_add(&recording->step_of, NULL);
                continue;
            }
            Share share = share_of(recording, row);
            if (row->program)
                share.began = MIN(kin_start(children, recording, share.began), share.ended);
            Share owner = host && row->program ? share_of(host, own_task_row(host)) : share;
            Program *program = program_of(&gathering, &owner, join_task(&gathering, &share));
            g_array_append_val(program->shares, share);
            program->has_helpers |= tool != NULL;
            if (owner.recording == recording)
                program->whole->began = MIN(program->whole->began, share.began);
            step_join(program->whole, &share, true);
            list_add(&recording->step_of, program->whole);
        }
    }
    return gathering.programs;
}

static const Process *first_process(const Program *program)
{
    return g_array_index(program->shares, Share, 0).recording->process;
}

/* How long some of a program's children ran, as they are met by their start. */
typedef struct {
    Time covered, until;
} Waiting;

void programs_find_drivers(const GPtrArray *programs)
{
    g_autoptr(GHashTable) by_process = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) first_of_task = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Program, program, programs) {
        Step *step = program->whole;
        const Share *first = &g_array_index(program->shares, Share, 0);
        if (!first->row->program)
            continue;
        /* A parent that did no I/O has left no trace. */
        g_autofree char *key =
            process_key(first_process(program), first->recording->row.parent_pid);
        Step *parent = g_hash_table_lookup(by_process, key);
        if (!parent)
            parent = g_hash_table_lookup(first_of_task, step->task);
        if (parent && parent->ended >= step->ended) {
            Waiting *waiting = g_hash_table_lookup(waits, parent);
            if (!waiting)
                g_hash_table_insert(waits, parent, waiting = g_new0(Waiting, 1));
            waiting->covered += MAX(0, step->ended - MAX(step->began, waiting->until));
            waiting->until = MAX(waiting->until, step->ended);
            parent->drives = 2 * waiting->covered > parent->ended - parent->began;
        }
        if (first_process(program)->began <= step->task->began)
            g_hash_table_insert(first_of_task, step->task, step);
        FOR_EACH_VALUE (Share, share, program->shares)
            g_hash_table_insert(
                by_process, process_key(share->recording->process, share->recording->process->pid),
                step);
    }
}
