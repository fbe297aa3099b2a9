#include "findings/finding.h"

#include "model/wording.h"

#include <string.h>

static void clear_advice(void *advice)
{
    g_free((void *)((Advice *)advice)->shape);
    g_free((void *)((Advice *)advice)->text);
}

Finding *inquiry_add(Inquiry *inquiry, Severity severity, Confidence confidence)
{
    Finding *finding = g_new0(Finding, 1);
    finding->rule = inquiry->rule;
    finding->severity = severity;
    finding->confidence = confidence;
    finding->steps = g_ptr_array_new();
    finding->subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    finding->advice = g_array_new(FALSE, FALSE, sizeof(Advice));
    g_array_set_clear_func(finding->advice, clear_advice);
    finding->evidence = g_ptr_array_new_with_free_func(g_free);
    finding->unseen = g_ptr_array_new_with_free_func(g_free);
    finding->members = g_hash_table_new(NULL, NULL);
    finding->details = json_object();
    g_ptr_array_add(inquiry->findings, finding);
    return finding;
}

void finding_free(Finding *finding)
{
    g_ptr_array_unref(finding->steps);
    g_array_unref(finding->subjects);
    g_ptr_array_unref(finding->evidence);
    g_ptr_array_unref(finding->unseen);
    g_hash_table_unref(finding->members);
    g_clear_pointer(&finding->savings, g_array_unref);
    json_decref(finding->details);
    g_free(finding->message);
    g_array_unref(finding->advice);
    g_free(finding->likeness);
    g_free(finding);
}

void finding_add_step(Finding *finding, Step *step)
{
    if (g_hash_table_add(finding->members, step))
        g_ptr_array_add(finding->steps, step);
}

void finding_add_dataset(Finding *finding, Dataset *dataset)
{
    if (g_hash_table_add(finding->members, dataset))
        g_array_append_vals(finding->subjects, &(Subject){dataset->file, dataset}, 1);
}

void finding_add_file(Finding *finding, File *file)
{
    if (g_hash_table_add(finding->members, file))
        g_array_append_vals(finding->subjects, &(Subject){file, NULL}, 1);
}

void finding_add_evidence(Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(finding->evidence, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void finding_add_unseen(Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(finding->unseen, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void finding_advise(Finding *finding, Advice advice)
{
    advice.shape = g_memdup2(advice.shape, advice.rank * sizeof *advice.shape);
    advice.text = g_strdup(advice.text);
    g_array_append_val(finding->advice, advice);
}

bool finding_doubt_if_trace_is_partial(Finding *finding, const Workflow *workflow)
{
    if (workflow->skipped->len)
        finding_add_unseen(finding, "%s could not be read.",
                           say_count(workflow->skipped->len, "trace file").text);
    else if (workflow->lossy)
        finding_add_unseen(finding, "The tracer lost some operations.");
    else if (workflow->untraced)
        finding_add_unseen(finding, "%s was not traced.", say_list(workflow, workflow->untraced));
    else
        return false;
    finding->severity = SEVERITY_NOTE;
    finding->confidence = CONFIDENCE_POSSIBLE;
    return true;
}

void finding_doubt_if_run_is_unfinished(Finding *finding, const Workflow *workflow)
{
    if (finding_doubt_if_trace_is_partial(finding, workflow) || workflow->complete)
        return;
    finding_add_unseen(finding, "A step died or is still running, and may have needed more.");
    finding->severity = SEVERITY_NOTE;
    finding->confidence = CONFIDENCE_POSSIBLE;
}

int finding_compare(const void *first, const void *second)
{
    const Finding *a = *(Finding *const *)first, *b = *(Finding *const *)second;
    if (a->severity != b->severity)
        return COMPARE(b->severity, a->severity);
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : COMPARE(b->bytes, a->bytes);
}

static char *likeness_key(const Finding *finding)
{
    GString *key = g_string_new(finding->rule);
    g_string_append_printf(key, " %d %d", finding->severity, finding->confidence);
    const Stage *previous = NULL;
    FOR_EACH (Step, step, finding->steps) {
        if (step->stage != previous)
            g_string_append_printf(key, " %u", step->stage->index);
        previous = step->stage;
    }
    const Dataset *first =
        finding->subjects->len ? g_array_index(finding->subjects, Subject, 0).dataset : NULL;
    const char *likeness = finding->likeness ? finding->likeness : first ? first->name : NULL;
    g_string_append_printf(key, ":%s", likeness ? likeness : "");
    return g_string_free(key, FALSE);
}

typedef struct {
    Finding *sum; /* first, so that finding_compare() can order groups */
    GPtrArray *members;
} Group;

GPtrArray *findings_group_alike(const GPtrArray *findings)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    FOR_EACH (Finding, finding, findings) {
        g_autofree char *key = likeness_key(finding);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place) {
            Group group = {g_new0(Finding, 1), g_ptr_array_new()};
            group.sum->severity = finding->severity;
            place = g_array_append_val(groups, group)->len;
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
        }
        Group *group = &g_array_index(groups, Group, place - 1);
        group->sum->seconds += finding->seconds;
        group->sum->bytes += finding->bytes;
        g_ptr_array_add(group->members, finding);
    }
    g_array_sort(groups, finding_compare);

    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_VALUE (Group, group, groups) {
        g_ptr_array_add(lists, group->members);
        g_free(group->sum);
    }
    return lists;
}

const char *severity_name(Severity severity)
{
    return severity == SEVERITY_WARNING ? "warning" : "note";
}

const char *confidence_name(Confidence confidence)
{
    static const char *const names[] = {"possible", "likely", "certain"};
    return names[confidence];
}
