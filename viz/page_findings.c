/* The findings, and the figures that they light up. */
#include "facts/keep.h"
#include "facts/unread.h"
#include "viz/page.h"

#include "actions/cure.h"
#include "report/summary.h"
#include "viz/caption.h"

/* For so many rows of the limit, the page takes one group of findings, and one finding in full. */
enum { ROWS_PER_GROUP = 60, ROWS_PER_FINDING = 30, LINES_SHOWN = 40 };

/* The indexes of those among `members` that are listed. Their kind is a step, file or dataset. */
static json_t *page_members(const Page *page, const GPtrArray *members, NodeKind kind)
{
    json_t *indexes = json_array();
    FOR_EACH (void, member, members) {
        if (!g_hash_table_contains(page->listed, member))
            continue;
        guint index = kind == NODE_STEP   ? ((Step *)member)->index
                      : kind == NODE_FILE ? ((File *)member)->index
                                          : ((Dataset *)member)->index;
        json_array_append_new(indexes, json_integer(index));
    }
    return indexes;
}

static json_t *lines(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < MIN(list_length(texts), LINES_SHOWN); i++)
        json_array_append_new(array, text_json(texts->pdata[i]));
    if (list_length(texts) > LINES_SHOWN)
        json_array_append_new(array, json_sprintf("And %u more.", texts->len - LINES_SHOWN));
    return array;
}

json_t *page_remarks(const Page *page)
{
    const Workflow *workflow = page->workflow;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    FOR_EACH (Version, version, facts_results(page->analysis->facts))
        if (g_hash_table_add(seen, version->dataset->file))
            g_ptr_array_add(results, (void *)say_file(workflow, version->dataset->file));
    g_autoptr(GPtrArray) unseen = summary_unseen(workflow, true);
    g_ptr_array_add(unseen,
                    g_strdup(workflow->plain_files
                                 ? "Programs that ran untraced. Plain-file reads were traced."
                                 : "Programs that ran untraced."));
    return json_pack("{so so so sb}", "warnings", lines(page->analysis->warnings), "unseen",
                     lines(unseen), "results",
                     text_json(results->len ? say_list(workflow, results) : NULL), "declared",
                     facts_results_declared(page->analysis->facts));
}

static const char *say_subject(const Workflow *workflow, const Subject *subject)
{
    return subject->dataset ? say_dataset(workflow, subject->dataset)
                            : say_file(workflow, subject->file);
}

static json_t *finding_entry(const Page *page, const Finding *finding)
{
    const Workflow *workflow = page->workflow;
    guint subjects = finding->subjects->len;
    g_autoptr(GString) about =
        g_string_new(subjects ? say_subject(workflow, &g_array_index(finding->subjects, Subject, 0))
                              : say_steps(workflow, finding->steps));
    if (subjects > 1)
        g_string_append_printf(about, " (+%s)", say_number(subjects - 1).text);
    g_autofree char *advice = say_advice(workflow, finding);
    return json_pack("{so so so so so}", "about", text_json(about->str), "message",
                     text_json(finding->message), "advice", text_json(advice), "evidence",
                     lines(finding->evidence), "unseen", lines(finding->unseen));
}

static void add_once(GPtrArray *list, GHashTable *seen, const void *item)
{
    if (item && g_hash_table_add(seen, (void *)item))
        g_ptr_array_add(list, (void *)item);
}

static json_t *group_entry(const Page *page, const GPtrArray *group, guint shown)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    json_t *entries = json_array();
    json_int_t bytes = 0;
    double seconds = 0;
    FOR_EACH (Finding, finding, group) {
        bytes += finding->bytes;
        seconds += finding->seconds;
        FOR_EACH (Step, step, finding->steps)
            add_once(steps, seen, step);
        FOR_EACH_VALUE (Subject, subject, finding->subjects) {
            add_once(files, seen, subject->file);
            add_once(datasets, seen, subject->dataset);
        }
        if (json_array_size(entries) < shown)
            json_array_append_new(entries, finding_entry(page, finding));
    }
    const Finding *first = group->pdata[0];
    return json_pack("{ss ss ss si sI sf so so so so so}", "rule", first->rule, "severity",
                     severity_name(first->severity), "confidence",
                     confidence_name(first->confidence), "count", (int)group->len, "bytes", bytes,
                     "seconds", seconds, "who", text_json(say_steps(page->workflow, steps)),
                     "findings", entries, "tasks", page_members(page, steps, NODE_STEP), "files",
                     page_members(page, files, NODE_FILE), "datasets",
                     page_members(page, datasets, NODE_DATASET));
}

json_t *page_findings(Page *page)
{
    g_autoptr(GPtrArray) groups = findings_group_alike(page->analysis->findings);
    guint count = MIN(groups->len, page->limit / ROWS_PER_GROUP + 1);
    json_t *entries = json_array();
    for (guint i = 0; i < count; i++) {
        const GPtrArray *group = groups->pdata[i];
        FOR_EACH (Finding, finding, group)
            g_hash_table_insert(page->group_of, finding, GUINT_TO_POINTER(i + 1));
        guint shown = page->limit / ROWS_PER_FINDING / count + 1;
        json_array_append_new(entries, group_entry(page, group, shown));
    }
    return entries;
}

static json_t *groups_of(const Page *page, const Shape *shape)
{
    json_t *groups = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, shape->findings) {
        void *group = g_hash_table_lookup(page->group_of, finding);
        if (group && g_hash_table_add(seen, group))
            json_array_append_new(groups, json_integer(GPOINTER_TO_UINT(group) - 1));
    }
    return groups;
}

static json_t *shape_entry(const Page *page, const Figure *figure, const Shape *shape)
{
    static const char *const keys[] = {"tasks", "files", "datasets"};
    g_auto(Caption) caption = caption_of_shape(figure, shape);
    json_t *entry =
        json_pack("{so so so so si}", "title", text_json(caption.title), "detail",
                  text_json(caption.detail), "facts", facts_of_shape(figure, shape), "groups",
                  groups_of(page, shape), "frame", shape->frame ? (int)shape->frame->index : -1);
    for (NodeKind kind = NODE_STEP; kind <= NODE_DATASET; kind++) {
        g_autoptr(GPtrArray) members = members_of(shape->nodes, kind);
        json_object_set_new(entry, keys[kind], page_members(page, members, kind));
    }
    return entry;
}

json_t *page_figure(Page *page, const Figure *figure)
{
    json_t *shapes = json_array(), *arrows = json_array();
    FOR_EACH (Shape, shape, figure->shapes)
        json_array_append_new(shapes, shape_entry(page, figure, shape));
    FOR_EACH (Arrow, arrow, figure->arrows)
        json_array_append_new(arrows,
                              json_pack("{si si so}", "from", (int)arrow->from->index, "to",
                                        (int)arrow->to->index, "facts", facts_of_arrow(arrow)));
    return json_pack("{ss sb so so}", "level", level_names[figure->graph->level], "folded",
                     figure->nodes > figure->shapes->len, "shapes", shapes, "arrows", arrows);
}
