/* Tells apart several runs of a workflow that were traced into one folder. */
#include "ingest/passes.h"
#include "model/wording.h"

#include <string.h>

enum { MOST_RUNS_LISTED = 8 };

typedef struct {
    const char *label; /* "": none */
    const char *first_stage;
    bool has_other_stages;
    Time began, ended;
    guint processes;
    GHashTable *first_outputs; /* last components of what the first stage created */
    GHashTable *outputs;       /* paths */
} Run;

static void run_free(void *pointer)
{
    Run *run = pointer;
    g_hash_table_unref(run->first_outputs);
    g_hash_table_unref(run->outputs);
    g_free(run);
}

static const char *stage_of(const Recording *recording)
{
    FOR_EACH_VALUE (struct trace_task, row, recording->tasks)
        if (row->id)
            return row->name;
    return "";
}

/* The first stage is back after the others, makes the same files again, and takes nothing that the
 * run has made. A loop that feeds its first stage is one run. */
static bool starts_over(const Run *run, const Recording *recording)
{
    if (!run->has_other_stages || recording->process->origin < run->ended ||
        strcmp(stage_of(recording), run->first_stage) != 0)
        return false;
    g_autoptr(GHashTable) remade = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    bool repeats = false;
    FOR_EACH_VALUE (struct trace_file, row, recording->files) {
        if (row->id && row->mode & TRACE_MODE_FRESH) {
            g_hash_table_add(remade, (char *)row->path);
            g_hash_table_remove(taken, row->path); /* netCDF probes what it is about to truncate */
            repeats =
                repeats || g_hash_table_contains(run->first_outputs, last_component(row->path));
        } else if (row->id && !g_hash_table_contains(remade, row->path) &&
                   g_hash_table_contains(run->outputs, row->path)) {
            g_hash_table_add(taken, (char *)row->path);
        }
    }
    return repeats && g_hash_table_size(taken) == 0;
}

static void join(Run *run, const Recording *recording)
{
    bool in_first_stage = strcmp(stage_of(recording), run->first_stage) == 0;
    run->has_other_stages = run->has_other_stages || !in_first_stage;
    run->ended = MAX(run->ended, recording->process->ended);
    run->processes++;
    FOR_EACH_VALUE (struct trace_file, row, recording->files) {
        if (!row->id || !(row->mode & TRACE_MODE_FRESH))
            continue;
        g_hash_table_add(run->outputs, (char *)row->path);
        if (in_first_stage)
            g_hash_table_add(run->first_outputs, (char *)last_component(row->path));
    }
}

static GPtrArray *find_runs(const GPtrArray *recordings)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(run_free);
    g_autoptr(GHashTable) number_of = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, recordings) {
        const char *label = recording->row.run;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(number_of, label));
        if (!number || (!*label && starts_over(g_ptr_array_index(runs, number - 1), recording))) {
            Run *run = g_new0(Run, 1);
            run->label = label;
            run->first_stage = stage_of(recording);
            run->began = run->ended = recording->process->began;
            run->first_outputs = g_hash_table_new(g_str_hash, g_str_equal);
            run->outputs = g_hash_table_new(g_str_hash, g_str_equal);
            g_ptr_array_add(runs, run);
            number = runs->len;
            g_hash_table_insert(number_of, (char *)label, GUINT_TO_POINTER(number));
        }
        join(g_ptr_array_index(runs, number - 1), recording);
        recording->process->run = number;
    }
    return runs;
}

static char *describe_runs(const Workflow *workflow, const GPtrArray *runs)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (Run, run, runs) {
        if (run_index == MOST_RUNS_LISTED) {
            g_string_append(text, "; ...");
            break;
        }
        g_autoptr(GDateTime) start =
            g_date_time_new_from_unix_utc((workflow->wall + run->began) / TIME_SECOND);
        g_autofree char *when = start ? g_date_time_format(start, "%F %T UTC") : g_strdup("?");
        g_string_append_printf(text, "%s%u%s%s: %s, %s", run_index ? "; " : "", run_index + 1,
                               *run->label ? " " : "", run->label, when,
                               say_count(run->processes, "process").text);
    }
    return g_string_free(text, FALSE);
}

static guint number_of_run(const GPtrArray *runs, const char *choice)
{
    FOR_EACH (Run, run, runs)
        if (strcmp(run->label, choice) == 0)
            return run_index + 1;
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(choice, 10, 1, runs->len, &number, NULL))
        return (guint)number;
    return strcmp(choice, "last") == 0 ? runs->len : 0;
}

/* The recordings and the processes are in the same order. */
static void keep_run(Workflow *workflow, guint number)
{
    GPtrArray *lists[] = {workflow->recordings, workflow->processes};
    guint kept = 0;
    FOR_EACH (Process, process, workflow->processes) {
        if (process->run != number)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
            void *dropped = lists[i]->pdata[kept];
            lists[i]->pdata[kept] = lists[i]->pdata[process_index];
            lists[i]->pdata[process_index] = dropped;
        }
        kept++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_set_size(lists[i], (int)kept);
}

bool ingest_choose_run(Workflow *workflow, const char *choice, GError **error)
{
    g_autoptr(GPtrArray) runs = find_runs(workflow->recordings);
    g_autofree char *listing = choice || runs->len > 1 ? describe_runs(workflow, runs) : NULL;
    workflow->runs = choice ? 1 : runs->len;
    if (!choice) {
        if (runs->len > 1)
            workflow_warn(workflow,
                          "the trace holds %u runs of the workflow (%s), which are analyzed "
                          "together. Pick one "
                          "with --run NUMBER, --run LABEL or --run last",
                          runs->len, listing);
        return true;
    }
    guint number = number_of_run(runs, choice);
    if (!number) {
        g_set_error(error, DAYU_ERROR, 0, "--run %s: the trace has no such run. It holds %s",
                    choice, listing);
        return false;
    }
    keep_run(workflow, number);
    return true;
}
