/* Once it is known who moved data: what each step is called, and its stage. */
#include "ingest/passes.h"
#include "sites/snakemake.h"

#include <string.h>

enum { LONGEST_LABEL = 56, MOST_BYTES_OF_A_DRIVER = 1 << 20 };

/* A driver's own files are its rules and its logs. */
static bool is_work(const Access *access)
{
    if (!access_moved_data(access) || access->step->builds)
        return false;
    int64_t bytes = access->calls[TRACE_READ].bytes + access->calls[TRACE_WRITE].bytes;
    return !access->step->drives || bytes > MOST_BYTES_OF_A_DRIVER ||
           (access->dataset->creator && list_length(access->dataset->accesses) > 1);
}

/* Making views and links, setting attributes, or deleting datasets, is work that moves no values.
 */
static bool edits_objects(const Step *step)
{
    FOR_EACH (Opening, opening, step->openings)
        if ((opening->layer == TRACE_LAYER_HDF5 || opening->file->format->has_datasets) &&
            !opening->file->in_memory && opening_changed_file(opening))
            return true;
    return false;
}

static void find_incidental(const Workflow *workflow)
{
    g_autoptr(GHashTable) working = g_hash_table_new(NULL, NULL); /* steps, and their tasks */
    FOR_EACH (Access, access, workflow->accesses)
        if (is_work(access) && g_hash_table_add(working, access->step))
            g_hash_table_add(working, access->step->task);
    FOR_EACH (Step, step, workflow->steps)
        if (edits_objects(step) && g_hash_table_add(working, step))
            g_hash_table_add(working, step->task);
    FOR_EACH (Step, step, workflow->steps)
        if (step->openings && !step->drives && g_hash_table_add(working, step->task))
            g_hash_table_add(working, step);
    /* Some step must stand for a task that moved nothing. */
    FOR_EACH (Step, step, workflow->steps)
        step->incidental =
            !g_hash_table_add(working, step->task) && !g_hash_table_contains(working, step);
}

/* Returns the task's only step that is not incidental, or NULL. */
static Step *only_step(const Task *task)
{
    Step *only = NULL;
    FOR_EACH (Step, step, task->steps) {
        if (only && !step->incidental)
            return NULL;
        only = step->incidental ? only : step;
    }
    return only;
}

/* Without folders, and without its middle if it is long. */
static char *shorten(const char *command)
{
    g_auto(GStrv) words = g_strsplit_set(command, " \n\t", -1);
    guint count = g_strv_length(words);
    GString *text = g_string_new(NULL);
    bool is_full = false;
    for (guint i = 0; i < count; i++) {
        const char *word = *last_component(words[i]) ? last_component(words[i]) : words[i];
        size_t reserved = i + 1 < count ? strlen(last_component(words[count - 1])) : 0;
        bool fits = !is_full && text->len + strlen(word) + reserved < LONGEST_LABEL;
        if (*word && (fits || i == 0 || i + 1 == count))
            g_string_append_printf(text, "%s%.*s", i ? " " : "", LONGEST_LABEL, word);
        else if (*word && !is_full)
            g_string_append(text, " …");
        is_full |= *word && !fits;
    }
    return g_string_free(text, FALSE);
}

/* Not if a manager made it up, or if only a folder tells its script from others. */
static bool command_tells_job(const Step *step)
{
    return *step->command && !snakemake_is_rule(step->name) && !strchr(step->name, '/') &&
           !snakemake_script_name(step->command);
}

static void label(const Workflow *workflow, Step *step)
{
    bool is_alone = step->stage->steps->len == 1;
    bool is_users_name = step->task->named && step->name == step->task->name;
    step->label = step->quoted = is_alone ? step->name : step->id;
    if (step->is_part || is_users_name || (is_alone && step->has_source) ||
        !command_tells_job(step))
        return;
    g_autofree char *command = shorten(step->command);
    g_autofree char *quoted = g_strconcat("`", command, "`", NULL);
    step->label = workflow_intern(workflow, command);
    step->quoted = workflow_intern(workflow, quoted);
}

static void join_stage(Workflow *workflow, GHashTable *by_name, Step *step)
{
    Stage *stage = g_hash_table_lookup(by_name, step->name);
    if (!stage) {
        stage = g_new(Stage, 1);
        *stage = (Stage){.index = workflow->stages->len,
                         .name = step->name,
                         .began = step->began,
                         .incidental = true};
        g_ptr_array_add(workflow->stages, stage);
        g_hash_table_insert(by_name, (char *)step->name, stage);
    }
    stage->ended = MAX(stage->ended, step->ended);
    stage->incidental &= step->incidental;
    list_add(&stage->steps, step);
    g_autofree char *id = g_strdup_printf("%s#%u", step->name, stage->steps->len);
    step->id = workflow_keep(workflow, id);
    step->stage = stage;
}

void ingest_form_stages(Workflow *workflow)
{
    find_incidental(workflow);
    FOR_EACH (Task, task, workflow->tasks) {
        Step *only = task->named ? only_step(task) : NULL;
        if (only)
            only->name = task->name;
    }
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Step, step, workflow->steps)
        join_stage(workflow, by_name, step);
    FOR_EACH (Step, step, workflow->steps)
        label(workflow, step);
}
