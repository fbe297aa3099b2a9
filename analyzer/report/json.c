/* Written an item a line, so that a large report never exists as one tree. */
#include "report/json.h"
#include "facts/plan.h"
#include "facts/unread.h"

#include "actions/places.h"
#include "report/actions.h"
#include "report/hotspots.h"
#include "report/plan.h"
#include "report/sites.h"
#include "report/summary.h"
#include "report/tasks.h"
#include "report/tuning.h"

#include <math.h>

enum { REPORT_FORMAT = 1 };

typedef struct {
    FILE *output;
    bool first;
} List;

static void put(json_t *value, FILE *output)
{
    json_dumpf(value, output, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(value);
}

static void put_field(const char *name, json_t *value, FILE *output)
{
    fprintf(output, ",\n \"%s\": ", name);
    put(value, output);
}

static List list_begin(const char *name, FILE *output)
{
    fprintf(output, ",\n \"%s\": [", name);
    return (List){output, true};
}

static void list_put(List *list, json_t *item)
{
    fputs(list->first ? "\n  " : ",\n  ", list->output);
    list->first = false;
    put(item, list->output);
}

static void list_end(const List *list)
{
    fputs(list->first ? "]" : "\n ]", list->output);
}

static void put_item(json_t *item, void *list)
{
    list_put(list, item);
}

static void put_list(const char *name, JsonLister *lister, const Analysis *analysis, FILE *output)
{
    List list = list_begin(name, output);
    lister(analysis, put_item, &list);
    list_end(&list);
}

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    FOR_EACH (char, text, texts)
        json_array_append_new(array, text_json(text));
    return array;
}

json_t *finding_json(const Analysis *analysis, const Finding *finding)
{
    json_t *objects = json_array();
    FOR_EACH_VALUE (Subject, subject, finding->subjects)
        json_array_append_new(objects, subject_json(subject->file, subject->dataset));
    g_autofree char *advice = say_advice(analysis->workflow, finding);
    json_t *object = json_pack(
        "{ss ss ss so sI sf so so so so}", "rule", finding->rule, "severity",
        severity_name(finding->severity), "confidence", confidence_name(finding->confidence),
        "objects", objects, "bytes", (json_int_t)finding->bytes, "seconds",
        isfinite(finding->seconds) ? finding->seconds : 0, "message", text_json(finding->message),
        "advice", text_json(advice), "evidence", texts_json(finding->evidence), "unseen",
        texts_json(finding->unseen));
    const Action *action = action_of(analysis->actions, finding);
    json_object_set_new(object, "action", text_json(action ? action->id : NULL));
    g_autoptr(GPtrArray) sites = sites_to_change(analysis->workflow, finding);
    json_object_set_new(object, "sites", sites_json(sites));
    with_steps_json(object, finding->steps);
    json_object_update_missing(object, finding->details);
    return object;
}

json_t *summary_json(const Analysis *analysis)
{
    const Workflow *workflow = analysis->workflow;
    Summary summary = summary_of(analysis);
    return json_pack(
        "{si si si si si si si si sI sI sf sf sf sf sf}", "tasks", workflow->tasks->len, "steps",
        workflow_count_working_steps(workflow), "stages", facts_plan(analysis->facts)->stages->len,
        "files", summary.files, "datasets", summary.datasets, "warnings", summary.warnings, "notes",
        summary.notes, "runs", workflow->runs, "bytes_read", (json_int_t)summary.bytes_read,
        "bytes_written", (json_int_t)summary.bytes_written, "seconds",
        time_seconds(workflow->duration), "io_seconds", time_seconds(summary.io_time),
        "run_seconds", analysis->actions->run_seconds, "run_io_seconds",
        analysis->actions->io_seconds, "saved_seconds", analysis->actions->saved_seconds);
}

static json_t *result_json(const Version *version)
{
    json_t *object = subject_json(version->dataset->file, version->dataset);
    json_object_set_new(object, "task", text_json(version->producer->task->id));
    json_object_set_new(object, "step", text_json(version->producer->id));
    json_object_set_new(object, "bytes", json_integer(version->bytes));
    return object;
}

static void put_caveats(const Workflow *workflow, FILE *output)
{
    put_field("complete", json_boolean(workflow->complete), output);
    put_field("plain_files_traced", json_boolean(workflow->plain_files), output);
    g_autoptr(GPtrArray) unseen = summary_unseen(workflow, true);
    put_field("unseen", texts_json(unseen), output);
    List list = list_begin("skipped", output);
    FOR_EACH_VALUE (Skipped, skipped, workflow->skipped)
        list_put(&list, json_pack("{so so}", "file", text_json(skipped->path), "cause",
                                  text_json(skipped->cause)));
    list_end(&list);
}

json_t *blind_spot_json(const BlindSpot *spot)
{
    return json_pack("{ss so so}", "code", spot->code, "message", text_json(spot->message),
                     "advice", text_json(spot->advice));
}

static void put_blind_spots(const Analysis *analysis, FILE *output)
{
    const GArray *spots = facts_blind_spots(analysis->facts);
    List list = list_begin("blind_spots", output);
    FOR_EACH_VALUE (BlindSpot, spot, spots)
        list_put(&list, blind_spot_json(spot));
    list_end(&list);
}

static void put_plan(const Plan *plan, FILE *output)
{
    put_field("critical_path", critical_path_json(plan), output);
    List list = list_begin("stages", output);
    FOR_EACH_VALUE (StageCost, cost, plan->stages)
        list_put(&list, stage_cost_json(cost));
    list_end(&list);

    put_field("peak_storage", peak_storage_json(plan), output);
    list = list_begin("plan", output);
    FOR_EACH_VALUE (Placement, placement, plan->placements)
        list_put(&list, placement_json(placement));
    list_end(&list);
}

void report_write_json(const Analysis *analysis, FILE *output)
{
    const Workflow *workflow = analysis->workflow;
    fprintf(output, "{\"format\": %d", REPORT_FORMAT);
    put_caveats(workflow, output);
    put_blind_spots(analysis, output);
    put_field("tuning", tuning_json(workflow), output);
    put_field("summary", summary_json(analysis), output);

    List list = list_begin("actions", output);
    FOR_EACH (Action, action, analysis->actions->list)
        list_put(&list, action_json(action));
    list_end(&list);

    list = list_begin("hotspots", output);
    FOR_EACH (Hotspot, hotspot, facts_hotspots(analysis->facts)->costliest)
        list_put(&list, hotspot_json(hotspot));
    list_end(&list);

    list = list_begin("findings", output);
    FOR_EACH (Finding, finding, analysis->findings)
        list_put(&list, finding_json(analysis, finding));
    list_end(&list);

    list = list_begin("results", output);
    FOR_EACH (Version, version, facts_results(analysis->facts))
        list_put(&list, result_json(version));
    list_end(&list);

    put_plan(facts_plan(analysis->facts), output);

    put_list("steps", list_steps, analysis, output);
    put_list("step_dependencies", list_step_dependencies, analysis, output);
    put_list("tasks", list_tasks, analysis, output);
    put_list("dependencies", list_task_dependencies, analysis, output);
    put_list("accesses", list_task_accesses, analysis, output);
    fputs("\n}\n", output);
}
