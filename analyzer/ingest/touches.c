#include "ingest/touches.h"

#define CLOCK_TICK (TIME_SECOND / 50)    /* file times lag by up to so much */
#define AT_ONCE (TIME_SECOND / 20)       /* too soon for most programs to start and edit a file */
#define MANAGER_DELAY (60 * TIME_SECOND) /* Snakemake polls a cluster for its jobs */

Managed *managed_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

static bool is_managed(Managed *managed, const char *folder)
{
    void *answer;
    if (!g_hash_table_lookup_extended(managed, folder, NULL, &answer)) {
        g_autofree char *state = g_build_filename(folder, ".snakemake", NULL);
        answer = GINT_TO_POINTER(*folder && g_file_test(state, G_FILE_TEST_IS_DIR));
        g_hash_table_insert(managed, (char *)folder, answer);
    }
    return answer;
}

static Leeway after_job(const Workflow *workflow, const Opening *writer, Time until)
{
    int64_t from = workflow->wall + writer->step->task->ended - CLOCK_TICK;
    bool whole_seconds = writer->after.mtime % TIME_SECOND == 0;
    return (Leeway){from - (whole_seconds ? TIME_SECOND : 0), workflow->wall + until};
}

Leeway touch_leeway_on_disk(Managed *managed, const Workflow *workflow, const Opening *writer)
{
    return writer && is_managed(managed, writer->process->directory)
               ? after_job(workflow, writer, workflow->duration + MANAGER_DELAY)
               : (Leeway){0};
}

Leeway touch_leeway_in_run(Managed *managed, const Workflow *workflow, const Opening *writer)
{
    Leeway leeway = touch_leeway_on_disk(managed, workflow, writer);
    return writer && !leeway.until
               ? after_job(workflow, writer, writer->step->task->ended + AT_ONCE)
               : leeway;
}
