/* What the page opens on: the JSON report's blind spots, actions, hotspots and findings, each with
 * the text report's words for it and with the rows that it is about. */
#include "viz/page.h"

#include "facts/keep.h"
#include "facts/unread.h"
#include "model/wording.h"
#include "report/actions.h"
#include "report/hotspots.h"
#include "report/json.h"
#include "report/summary.h"
#include "report/tuning.h"

/* For so many rows of the limit, the page takes one group of findings, and one finding in full. */
enum { ROWS_PER_GROUP = 60, ROWS_PER_FINDING = 30, LINES_SHOWN = 40, SITES_SHOWN = 20 };

static json_t *taken_json(char *text)
{
    json_t *json = text_json(text);
    g_free(text);
    return json;
}

static json_t *lines_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < MIN(list_length(texts), LINES_SHOWN); i++)
        json_array_append_new(array, text_json(texts->pdata[i]));
    if (list_length(texts) > LINES_SHOWN)
        json_array_append_new(array, json_sprintf("And %u more.", texts->len - LINES_SHOWN));
    return array;
}

/* Makes an object of the JSON report one of the page: lists of names give way to indexes, and long
 * lists of sites end early. It takes `more` over. */
static json_t *adapt(const Page *page, json_t *object, const GPtrArray *steps,
                     const GArray *subjects, json_t *more)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    FOR_EACH_VALUE (Subject, subject, subjects)
        g_ptr_array_add(subject->dataset ? datasets : files, subject_entity(subject));
    json_object_del(object, "objects");
    json_object_del(object, "tasks");

    json_t *sites = json_object_get(object, "sites");
    json_object_set_new(object, "site_count", json_integer((json_int_t)json_array_size(sites)));
    while (json_array_size(sites) > SITES_SHOWN)
        json_array_remove(sites, json_array_size(sites) - 1);
    json_object_update_new(object, more);
    return with_members(object, page, steps, files, datasets);
}

static guint number_of(GHashTable *numbers, const Finding *finding)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, finding));
}

static json_t *action_entry(const Page *page, const Action *action, GHashTable *numbers)
{
    const Finding *lead = action->findings->pdata[0];
    return adapt(page, action_json(action), action->steps, action->subjects,
                 json_pack("{si si so so so so}", "lead", number_of(numbers, lead), "finding_count",
                           action->findings->len, "sentence", text_json(action->sentence), "who",
                           text_json(say_steps(page->workflow, action->steps)), "evidence",
                           text_json(lead->evidence->len ? lead->evidence->pdata[0] : ""), "unseen",
                           lines_json(action_unseen(action))));
}

static json_t *hotspot_entry(const Page *page, const Hotspot *hotspot)
{
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_array_append_vals(subjects, &(Subject){hotspot->file, hotspot->dataset}, 1);
    return adapt(page, hotspot_json(hotspot), NULL, subjects,
                 json_pack("{so so}", "title", taken_json(hotspot_subject(page->workflow, hotspot)),
                           "details", taken_json(hotspot_details(hotspot))));
}

static char *say_subjects(const Workflow *workflow, const Finding *finding)
{
    guint count = finding->subjects->len;
    if (!count)
        return g_strdup(say_steps(workflow, finding->steps));
    const Subject *first = &g_array_index(finding->subjects, Subject, 0);
    const char *name =
        first->dataset ? say_dataset(workflow, first->dataset) : say_file(workflow, first->file);
    return count > 1 ? g_strdup_printf("%s (+%s)", name, say_number(count - 1).text)
                     : g_strdup(name);
}

/* `number` is its place in the JSON report, from 1. */
static json_t *finding_entry(const Page *page, const Finding *finding, guint number)
{
    json_t *object = finding_json(page->analysis, finding), *value;
    const char *key;
    /* A rule's own fields can be long, and its evidence says them in words. */
    json_object_foreach(finding->details, key, value) if (json_object_get(object, key) == value)
        json_object_del(object, key);
    return adapt(page, object, finding->steps, finding->subjects,
                 json_pack("{si so so so so}", "number", number, "about",
                           taken_json(say_subjects(page->workflow, finding)), "who",
                           text_json(say_steps(page->workflow, finding->steps)), "evidence",
                           lines_json(finding->evidence), "unseen", lines_json(finding->unseen)));
}

static int by_first_finding(const void *first, const void *second, void *numbers)
{
    const GPtrArray *a = *(GPtrArray *const *)first, *b = *(GPtrArray *const *)second;
    return COMPARE(number_of(numbers, a->pdata[0]), number_of(numbers, b->pdata[0]));
}

static json_t *group_entry(const Page *page, const GPtrArray *group, GHashTable *numbers,
                           guint shown)
{
    json_t *entries = json_array();
    json_int_t bytes = 0;
    double seconds = 0;
    FOR_EACH (Finding, finding, group) {
        bytes += finding->bytes;
        seconds += finding->seconds;
        if (finding_index < shown)
            json_array_append_new(entries,
                                  finding_entry(page, finding, number_of(numbers, finding)));
    }
    return json_pack("{si sI sf so}", "count", group->len, "bytes", bytes, "seconds", seconds,
                     "findings", entries);
}

/* Like findings together, in the order in which the JSON report first has each kind. */
static json_t *groups_json(const Page *page, GHashTable *numbers)
{
    g_autoptr(GPtrArray) groups = findings_group_alike(page->analysis->findings);
    g_ptr_array_sort_with_data(groups, by_first_finding, numbers);

    guint count = MIN(groups->len, page->limit / ROWS_PER_GROUP + 1);
    guint room = page->limit / ROWS_PER_FINDING;
    json_t *entries = json_array();
    for (guint i = 0; i < count; i++) {
        const GPtrArray *group = groups->pdata[i];
        guint shown = MIN(group->len, 1 + room / MIN(count - i, 2));
        room -= shown - 1;
        json_array_append_new(entries, group_entry(page, group, numbers, shown));
    }
    return entries;
}

static json_t *remarks_json(const Page *page)
{
    const Workflow *workflow = page->workflow;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    FOR_EACH (Version, version, facts_results(page->analysis->facts))
        if (g_hash_table_add(seen, version->dataset->file))
            g_ptr_array_add(results, (void *)say_file(workflow, version->dataset->file));
    g_autoptr(GPtrArray) unseen = summary_unseen(workflow, false);
    if (workflow->plain_files)
        g_ptr_array_add(unseen, g_strdup("Programs that ran untraced."));
    return json_pack("{so so so so sb}", "tuning", tuning_json(workflow), "warnings",
                     lines_json(page->analysis->warnings), "unseen", lines_json(unseen), "results",
                     text_json(results->len ? say_list(workflow, results) : NULL), "declared",
                     facts_results_declared(page->analysis->facts));
}

void page_add_advice(const Page *page, json_t *data)
{
    const Analysis *analysis = page->analysis;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, analysis->findings)
        g_hash_table_insert(numbers, finding, GUINT_TO_POINTER(finding_index + 1));
    json_t *spots = json_array(), *actions = json_array(), *hotspots = json_array();
    const GArray *blind_spots = facts_blind_spots(analysis->facts);
    FOR_EACH_VALUE (BlindSpot, spot, blind_spots)
        json_array_append_new(spots, blind_spot_json(spot));
    FOR_EACH (Action, action, analysis->actions->list)
        json_array_append_new(actions, action_entry(page, action, numbers));
    FOR_EACH (Hotspot, hotspot, facts_hotspots(analysis->facts)->costliest)
        json_array_append_new(hotspots, hotspot_entry(page, hotspot));
    json_object_update_new(
        data, json_pack("{so so s[oo] so so so so}", "blind_spots", spots, "summary",
                        summary_json(analysis), "verdict", taken_json(say_io_share(analysis)),
                        taken_json(say_outlook(analysis)), "actions", actions, "hotspots", hotspots,
                        "groups", groups_json(page, numbers), "remarks", remarks_json(page)));
}
