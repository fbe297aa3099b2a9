#include "base/progress.h"
#include "ingest/passes.h"
#include "ingest/virtual/virtual.h"
#include "model/wording.h"

#include <string.h>

enum { MOST_FAULTS_LISTED = 5 };

static int compare_moments(const void *first, const void *second)
{
    const Moment *a = first, *b = second;
    return COMPARE(a->time, b->time);
}

void moments_sort(GArray *moments)
{
    g_array_sort(moments, compare_moments);
}

static void repeat_tracer_warnings(Workflow *workflow)
{
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, workflow->recordings) {
        FOR_EACH_VALUE (struct trace_event, row, recording->events) {
            if (row->kind == TRACE_EVENT_FAULT && g_hash_table_size(said) < MOST_FAULTS_LISTED &&
                g_hash_table_add(said, (char *)row->text))
                workflow_warn(workflow, "%s: the tracer warned: %s", recording->source, row->text);
        }
    }
}

static void list_untraced(Workflow *workflow)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Recording, recording, workflow->recordings)
        FOR_EACH_VALUE (struct trace_event, row, recording->events)
            if (row->kind == TRACE_EVENT_UNTRACED && g_hash_table_add(listed, (char *)row->text))
                list_add(&workflow->untraced, (char *)say_format(workflow, "`%s`", row->text));
}

static int compare_skipped(const void *first, const void *second)
{
    return strcmp(((const Skipped *)first)->path, ((const Skipped *)second)->path);
}

static void judge_completeness(Workflow *workflow)
{
    g_array_sort(workflow->skipped, compare_skipped);
    list_untraced(workflow);
    workflow->complete = !workflow->skipped->len && !workflow->untraced;
    workflow->plain_files = true;
    FOR_EACH (Process, process, workflow->processes) {
        workflow->lossy = workflow->lossy || process->lossy;
        workflow->complete = workflow->complete && process->finished && !process->lossy;
        workflow->plain_files = workflow->plain_files && process->plain_files;
    }
}

static void name_sites(Workflow *workflow)
{
    workflow->sites = workflow_own(workflow, sites_new(), (GDestroyNotify)sites_free);
    FOR_EACH (Recording, recording, workflow->recordings)
        sites_preview(workflow->sites, recording->codes, recording->frames);
    FOR_EACH (Recording, recording, workflow->recordings) {
        recording->site_of =
            sites_name(workflow->sites, &recording->row, recording->codes, recording->frames);
        g_clear_pointer(&recording->codes, g_array_unref);
        g_clear_pointer(&recording->frames, g_array_unref);
    }
}

Workflow *ingest(Recordings *recordings, const IngestOptions *options, GError **error)
{
    g_autoptr(Workflow) workflow = workflow_new();
    workflow->skew = options->skew;
    workflow_own(workflow, recordings, (GDestroyNotify)recordings_free);
    workflow->recordings = recordings->list;
    g_array_append_vals(workflow->skipped, recordings->skipped->data, recordings->skipped->len);

    progress_show("Following files and datasets", 0, 0);
    const char *retimed = ingest_follow_move(workflow, options->path_maps);
    ingest_align_clocks(workflow);
    ingest_learn_endings(workflow);
    if (!ingest_choose_run(workflow, options->run, error))
        return NULL;
    name_sites(workflow);
    ingest_gather_steps(workflow);
    ingest_identify_files(workflow, retimed);
    ingest_identify_datasets(workflow);
    ingest_attach_operations(workflow);
    ingest_follow_attributes(workflow);
    ingest_count_upkeep(workflow);
    Virtuals *virtuals = virtuals_follow(workflow);
    ingest_find_file_objects(workflow);
    ingest_count_requests(workflow);
    virtuals_finish(virtuals);
    repeat_tracer_warnings(workflow);
    judge_completeness(workflow);
    ingest_follow_plain_files(workflow);

    FOR_EACH (Recording, recording, workflow->recordings)
        recording_shed_rows(recording);
    ingest_form_stages(workflow);
    workflow_settle(workflow);
    return g_steal_pointer(&workflow);
}
