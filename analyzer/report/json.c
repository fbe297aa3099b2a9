/* Written an item a line, so that a large report never exists as one tree. */
#include "report/json.h"
#include "facts/plan.h"
#include "facts/unread.h"

#include "facts/blind/spots.h"
#include "report/actions.h"
#include "report/plan.h"
#include "report/summary.h"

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

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    FOR_EACH (char, text, texts)
        json_array_append_new(array, text_json(text));
    return array;
}

json_t *finding_json(const Analysis *analysis, const Finding *finding)
{
    json_t *steps = json_array(), *objects = json_array();
    FOR_EACH (Step, step, finding->steps)
        json_array_append_new(steps, text_json(step->id));
    FOR_EACH_VALUE (Subject, subject, finding->subjects)
        json_array_append_new(objects, subject_json(subject->file, subject->dataset));
    g_autofree char *advice = say_advice(analysis->workflow, finding);
    json_t *object = json_pack(
        "{ss ss ss so so sI sf so so so so}", "rule", finding->rule, "severity",
        severity_name(finding->severity), "confidence", confidence_name(finding->confidence),
        "tasks", steps, "objects", objects, "bytes", (json_int_t)finding->bytes, "seconds",
        isfinite(finding->seconds) ? finding->seconds : 0, "message", text_json(finding->message),
        "advice", text_json(advice), "evidence", texts_json(finding->evidence), "unseen",
        texts_json(finding->unseen));
    const Action *action = action_of(analysis->actions, finding);
    json_object_set_new(object, "action", text_json(action ? action->id : NULL));
    json_object_update_missing(object, finding->details);
    return object;
}

static json_t *summary_json(const Analysis *analysis)
{
    const Workflow *workflow = analysis->workflow;
    Summary summary = summary_of(analysis);
    return json_pack("{si si si si si si si sI sI sf sf}", "tasks", workflow->steps->len, "stages",
                     workflow->stages->len, "files", summary.files, "datasets", summary.datasets,
                     "warnings", summary.warnings, "notes", summary.notes, "runs", workflow->runs,
                     "bytes_read", (json_int_t)summary.bytes_read, "bytes_written",
                     (json_int_t)summary.bytes_written, "seconds", time_seconds(workflow->duration),
                     "io_seconds", time_seconds(summary.io_time));
}

static json_t *step_json(const Lineage *lineage, const Step *step)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *hosts = json_array();
    FOR_EACH (Process, process, step->processes)
        if (g_hash_table_add(seen, (char *)process->host))
            json_array_append_new(hosts, text_json(process->host));
    const Process *first = g_ptr_array_index(step->processes, 0);
    return json_pack("{so so si sb sf sf sf si si so so}", "id", text_json(step->id), "name",
                     text_json(step->name), "processes", step->processes->len, "complete",
                     step->complete, "start", time_seconds(step->began), "end",
                     time_seconds(step->ended), "io_seconds", time_seconds(step->io_time), "phases",
                     list_length(step_flow(lineage, step)->phases), "run", first->run, "hosts",
                     hosts, "command", text_json(first->command));
}

/* One entry for each pair of steps, however many of their phases are linked. */
static void put_dependencies(const Lineage *lineage, List *list, const Step *step)
{
    typedef struct {
        const Step *reader;
        int64_t bytes;
        bool ambiguous;
    } Link;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    FOR_EACH (Dependency, dependency, step_flow(lineage, step)->outputs) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, dependency->to->step));
        if (!place) {
            place = g_array_append_vals(links, &(Link){dependency->to->step, 0, true}, 1)->len;
            g_hash_table_insert(places, dependency->to->step, GUINT_TO_POINTER(place));
        }
        Link *link = &g_array_index(links, Link, place - 1);
        link->bytes += dependency->bytes;
        FOR_EACH (Use, use, dependency->uses)
            link->ambiguous = link->ambiguous && use->ambiguous;
    }
    FOR_EACH_VALUE (Link, link, links)
        list_put(list, json_pack("{so so sI sb}", "from", text_json(step->id), "to",
                                 text_json(link->reader->id), "bytes", (json_int_t)link->bytes,
                                 "ambiguous", link->ambiguous));
}

static json_t *access_json(const Access *access)
{
    const Tally *reads = &access->calls[TRACE_READ], *writes = &access->calls[TRACE_WRITE];
    return json_pack(
        "{so so so sI sI sI sI sf sI sI}", "task", text_json(access->step->id), "file",
        text_json(access->dataset->file->path), "dataset", text_json(access->dataset->name),
        "reads", (json_int_t)reads->count, "writes", (json_int_t)writes->count, "bytes_read",
        (json_int_t)reads->bytes, "bytes_written", (json_int_t)writes->bytes, "seconds",
        time_seconds(reads->busy + writes->busy + access->open_time), "raw_requests",
        (json_int_t)traffic_of_kind(&access->traffic, TRACE_RAW).count, "metadata_requests",
        (json_int_t)traffic_of_kind(&access->traffic, TRACE_METADATA).count);
}

static json_t *result_json(const Version *version)
{
    json_t *object = subject_json(version->dataset->file, version->dataset);
    json_object_set_new(object, "task", text_json(version->producer->id));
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

static void put_blind_spots(const Analysis *analysis, FILE *output)
{
    const GArray *spots = facts_blind_spots(analysis->facts);
    List list = list_begin("blind_spots", output);
    FOR_EACH_VALUE (BlindSpot, spot, spots)
        list_put(&list, json_pack("{ss so so}", "code", spot->code, "message",
                                  text_json(spot->message), "advice", text_json(spot->advice)));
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
    put_field("summary", summary_json(analysis), output);

    List list = list_begin("actions", output);
    FOR_EACH (Action, action, analysis->actions->list)
        list_put(&list, action_json(action));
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

    list = list_begin("tasks", output);
    FOR_EACH (Step, step, workflow->steps)
        list_put(&list, step_json(analysis->lineage, step));
    list_end(&list);

    list = list_begin("dependencies", output);
    FOR_EACH (Step, step, workflow->steps)
        put_dependencies(analysis->lineage, &list, step);
    list_end(&list);

    list = list_begin("accesses", output);
    FOR_EACH (Access, access, workflow->accesses)
        if (access_moved_data(access))
            list_put(&list, access_json(access));
    list_end(&list);
    fputs("\n}\n", output);
}
