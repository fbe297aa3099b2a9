#include "flow/passes.h"
#include "flow/versions.h"
#include "flow/virtual.h"
#include "model/progress.h"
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
    FOR_EACH (Recording, recording, workflow->trace->recordings) {
        FOR_EACH_VALUE (struct trace_event, row, recording->events) {
            if (row->kind == TRACE_EVENT_FAULT && g_hash_table_size(said) < MOST_FAULTS_LISTED &&
                g_hash_table_add(said, (char *)row->text))
                workflow_warn(workflow, "%s: the tracer warned: %s", recording->source, row->text);
        }
    }
}

static int compare_skipped(const void *first, const void *second)
{
    return strcmp(((const Skipped *)first)->path, ((const Skipped *)second)->path);
}

static void judge_completeness(Workflow *workflow)
{
    g_array_sort(workflow->skipped, compare_skipped);
    workflow->complete = workflow->skipped->len == 0;
    workflow->plain_files = true;
    FOR_EACH (Process, process, workflow->processes) {
        workflow->lossy = workflow->lossy || process->lossy;
        workflow->complete = workflow->complete && process->finished && !process->lossy;
        workflow->plain_files = workflow->plain_files && process->plain_files;
    }
}

Workflow *flow_build(char *const *traces, int count, const FlowOptions *options, GError **error)
{
    g_autoptr(Workflow) workflow = workflow_new();
    workflow->skew = options->skew;
    if (!load_recordings(workflow, traces, count, error))
        return NULL;

    progress_show("Following files and datasets", 0, 0);
    flow_align_clocks(workflow);
    if (!flow_choose_run(workflow, options->run, error))
        return NULL;
    flow_gather_steps(workflow);
    flow_identify_files(workflow);
    flow_identify_datasets(workflow);
    flow_attach_operations(workflow);
    flow_follow_attributes(workflow);
    Virtuals *virtuals = virtuals_follow(workflow);
    flow_find_file_objects(workflow);
    flow_count_requests(workflow);
    virtuals_finish(virtuals);
    repeat_tracer_warnings(workflow);
    judge_completeness(workflow);
    flow_follow_plain_files(workflow);

    FOR_EACH (Recording, recording, workflow->trace->recordings)
        recording_shed_rows(recording);
    workflow_settle(workflow);
    flow_find_versions(workflow);
    return g_steal_pointer(&workflow);
}
