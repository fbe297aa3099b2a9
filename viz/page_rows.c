/* Which steps, files and datasets the page has room for, and how it keeps their rows small. */
#include "viz/page.h"

#include "facts/hotspots.h"
#include "facts/plan.h"
#include "model/wording.h"

typedef enum { WEIGHT_PLAIN, WEIGHT_NOTED, WEIGHT_ADVISED } Weight;

typedef struct {
    void *item;
    Weight weight;
    int64_t bytes;
} Candidate;

json_t *page_string(Page *page, const char *text)
{
    if (!text)
        return json_null();
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(page->string_places, text));
    if (!place) {
        g_autofree char *printable = text_printable(text);
        json_array_append_new(page->strings, json_string(printable));
        place = json_array_size(page->strings);
        g_hash_table_insert(page->string_places, g_strdup(text), GUINT_TO_POINTER(place));
    }
    return json_integer(place - 1);
}

json_t *page_pack(Page *page, json_t *objects)
{
    json_t *columns = json_array(), *rows = json_array(), *value;
    for (size_t i = 0; i < json_array_size(objects); i++)
        json_array_append_new(rows, json_array());
    const char *key;
    json_object_foreach(json_array_get(objects, 0), key, value)
    {
        bool is_text = false;
        for (size_t i = 0; i < json_array_size(objects); i++) {
            json_t *cell = json_object_get(json_array_get(objects, i), key);
            const char *text = json_string_value(cell);
            is_text |= text != NULL;
            json_array_append_new(json_array_get(rows, i),
                                  text ? page_string(page, text) : json_incref(cell));
        }
        json_array_append_new(columns, json_sprintf("%s%s", is_text ? "$" : "", key));
    }
    json_decref(objects);
    return json_pack("{so so}", "columns", columns, "rows", rows);
}

json_t *with_members(json_t *object, const Page *page, const GPtrArray *steps,
                     const GPtrArray *files, const GPtrArray *datasets)
{
    json_t *of_steps = json_array(), *of_files = json_array(), *of_datasets = json_array();
    FOR_EACH (Step, step, steps)
        if (g_hash_table_contains(page->listed, step))
            json_array_append_new(of_steps, json_integer(step->index));
    FOR_EACH (File, file, files)
        if (g_hash_table_contains(page->listed, file))
            json_array_append_new(of_files, json_integer(file->index));
    FOR_EACH (Dataset, dataset, datasets)
        if (g_hash_table_contains(page->listed, dataset))
            json_array_append_new(of_datasets, json_integer(dataset->index));
    json_object_update_new(object, json_pack("{so so so}", "steps", of_steps, "files", of_files,
                                             "datasets", of_datasets));
    return object;
}

bool file_has_row(File *file)
{
    return !file->whole || !file_whole(file)->format->is_store;
}

static void mention(GHashTable *counts, void *item, const Finding *finding)
{
    Mentions *mentions = g_hash_table_lookup(counts, item);
    if (!mentions)
        g_hash_table_insert(counts, item, mentions = g_new0(Mentions, 1));
    if (mentions->last != finding)
        ++*(finding->severity == SEVERITY_WARNING ? &mentions->warnings : &mentions->notes);
    mentions->last = finding;
}

GHashTable *count_mentions(const GPtrArray *findings)
{
    GHashTable *counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Finding, finding, findings) {
        FOR_EACH (Step, step, finding->steps)
            mention(counts, step, finding);
        FOR_EACH_VALUE (Subject, subject, finding->subjects) {
            mention(counts, subject->file, finding);
            mention(counts, subject->dataset, finding);
        }
    }
    return counts;
}

static void weigh(GHashTable *weights, void *item, Weight weight)
{
    g_hash_table_insert(weights, item, GUINT_TO_POINTER(weight));
}

static void weigh_members(GHashTable *weights, const GPtrArray *steps, const GArray *subjects,
                          Weight weight)
{
    FOR_EACH (Step, step, steps)
        weigh(weights, step, weight);
    FOR_EACH_VALUE (Subject, subject, subjects) {
        weigh(weights, subject->file, weight);
        weigh(weights, subject->dataset, weight);
    }
}

/* The lighter weights come first, for the heavier to replace them. */
static GHashTable *weigh_all(const Analysis *analysis)
{
    GHashTable *weights = g_hash_table_new(NULL, NULL);
    weigh_members(weights, facts_plan(analysis->facts)->critical_path, NULL, WEIGHT_NOTED);
    FOR_EACH (Finding, finding, analysis->findings)
        weigh_members(weights, finding->steps, finding->subjects, WEIGHT_NOTED);
    FOR_EACH (Action, action, analysis->actions->list)
        weigh_members(weights, action->steps, action->subjects, WEIGHT_ADVISED);
    FOR_EACH (Hotspot, hotspot, facts_hotspots(analysis->facts)->costliest) {
        weigh(weights, hotspot->file, WEIGHT_ADVISED);
        weigh(weights, hotspot->dataset, WEIGHT_ADVISED);
    }
    return weights;
}

static int64_t bytes_moved(const GPtrArray *accesses)
{
    int64_t bytes = 0;
    FOR_EACH (Access, access, accesses)
        bytes += access->calls[TRACE_READ].bytes + access->calls[TRACE_WRITE].bytes;
    return bytes;
}

static void nominate(GArray *candidates, GHashTable *weights, void *item, int64_t bytes)
{
    Candidate candidate = {item, GPOINTER_TO_UINT(g_hash_table_lookup(weights, item)), bytes};
    g_array_append_val(candidates, candidate);
}

static int weightiest_first(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(b->bytes, a->bytes);
}

static GPtrArray *elect(Page *page, GArray *candidates)
{
    GPtrArray *chosen = g_ptr_array_new();
    g_array_sort(candidates, weightiest_first);
    for (guint i = 0; i < MIN(candidates->len, page->limit); i++) {
        g_ptr_array_add(chosen, g_array_index(candidates, Candidate, i).item);
        g_hash_table_add(page->listed, chosen->pdata[i]);
    }
    g_array_set_size(candidates, 0);
    return chosen;
}

void page_choose_rows(Page *page)
{
    g_autoptr(GHashTable) weights = weigh_all(page->analysis);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    FOR_EACH (Step, step, page->workflow->steps)
        nominate(candidates, weights, step, bytes_moved(step->accesses));
    page->steps = elect(page, candidates);

    FOR_EACH (File, file, page->workflow->files) {
        int64_t bytes = 0;
        FOR_EACH (Dataset, dataset, file->datasets)
            bytes += bytes_moved(dataset->accesses);
        if (file_has_row(file))
            nominate(candidates, weights, file, bytes);
    }
    page->files = elect(page, candidates);

    FOR_EACH (Dataset, dataset, page->workflow->datasets)
        nominate(candidates, weights, dataset, bytes_moved(dataset->accesses));
    page->datasets = elect(page, candidates);
}
