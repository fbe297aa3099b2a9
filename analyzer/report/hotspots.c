#include "report/hotspots.h"

#include "actions/spelling.h"
#include "model/wording.h"
#include "report/sites.h"

#define LEAST_PART_SHOWN 0.1
#define MANY_FOR_AN_OPENING 20

/* The text leaves out what is slight beside the costliest. */
#define LEAST_OF_FIRST 0.1

json_t *hotspot_json(const Hotspot *hotspot)
{
    const Dataset *dataset = hotspot->dataset;
    json_t *parts = json_object();
    for (Work work = 0; work < KINDS_OF_WORK; work++)
        json_object_set_new(parts, work_name(work), json_real(hotspot->spent.of[work]));

    json_t *object = subject_json(hotspot->file, dataset);
    json_object_update_new(
        object,
        json_pack("{ss si sI sI sf sf sf ss so sf so so so so}", "op", hotspot_op_name(hotspot->op),
                  "files", hotspot->files, "calls", (json_int_t)hotspot->calls, "bytes",
                  (json_int_t)hotspot->bytes, "seconds", hotspot->spent.total, "share",
                  hotspot->share, "bytes_per_second", (double)hotspot->bytes / hotspot->spent.total,
                  "cause", work_name(hotspot->cause), "parts", parts, "inferred_seconds",
                  hotspot->spent.inferred, "type", text_json(dataset ? dataset->type : NULL),
                  "memory_type", text_json(hotspot->memory_type), "filters",
                  text_json(dataset ? dataset->filters : NULL), "sites",
                  sites_json(hotspot->sites)));
    return object;
}

char *hotspot_subject(const Workflow *workflow, const Hotspot *hotspot)
{
    static const char *const verbs[] = {"reading", "writing", "opening"};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", verbs[hotspot->op], say_path(workflow, hotspot->paths));
    const char *stored = hotspot->dataset ? hotspot->names : NULL;
    g_autofree char *name = stored ? netcdf_variable_path(stored) : NULL;
    if (name && !g_str_equal(name, "/"))
        g_string_append_printf(text, ":%s", name);
    if (hotspot->files > 1)
        g_string_append_printf(text, " (%s)", say_count(hotspot->files, "file").text);
    return g_string_free(text, false);
}

static const char *say_work(Work work, const Hotspot *hotspot)
{
    static const char *const words[KINDS_OF_WORK] = {"opening",    "storage", "unpacking",
                                                     "conversion", "in HDF5", "around the calls"};
    if (work == WORK_HDF5 && !hotspot->file->format->uses_libhdf5)
        return "in the library";
    return work == WORK_FILTER && hotspot->op == HOTSPOT_WRITE ? "packing" : words[work];
}

static void append_parts(GString *text, const Hotspot *hotspot)
{
    Spent left = hotspot->spent;
    for (const char *joint = "; ";; joint = ", ") {
        Work largest = spent_largest(&left);
        double share = left.of[largest] / left.total;
        if (share < LEAST_PART_SHOWN)
            return;
        g_string_append_printf(text, "%s%.0f%% %s", joint, 100 * share, say_work(largest, hotspot));
        left.of[largest] = 0;
    }
}

char *hotspot_details(const Hotspot *hotspot)
{
    const Dataset *dataset = hotspot->dataset;
    GString *text = g_string_new(NULL);
    if (!dataset)
        g_string_append(text, say_count(hotspot->calls, "opening").text);
    else
        g_string_printf(text, "%s in %s at %s/s", say_bytes(hotspot->bytes).text,
                        say_count(hotspot->calls, "call").text,
                        say_bytes((int64_t)((double)hotspot->bytes / hotspot->spent.total)).text);
    if (hotspot->attributes > MANY_FOR_AN_OPENING * hotspot->calls)
        g_string_append_printf(text, ", %s", say_count(hotspot->attributes, "attribute").text);
    if (hotspot->flushes > MANY_FOR_AN_OPENING * hotspot->calls)
        g_string_append_printf(text, ", %s flushes", say_number(hotspot->flushes).text);
    if (dataset && dataset->type)
        g_string_append_printf(text, "; %s", *dataset->type == '{' ? "records" : dataset->type);
    if (hotspot->memory_type && dataset && dataset->type && *dataset->type != '{')
        g_string_append_printf(text, " as %s", hotspot->memory_type);
    if (dataset && dataset->filters)
        g_string_append_printf(text, ", %s", dataset->filters);
    append_parts(text, hotspot);
    return g_string_free(text, false);
}

void hotspots_put_text(const Analysis *analysis, guint most, Terminal *terminal, int indent)
{
    const GPtrArray *costliest = facts_hotspots(analysis->facts)->costliest;
    FOR_EACH (Hotspot, hotspot, costliest) {
        const Hotspot *first = costliest->pdata[0];
        if (hotspot_index == most || hotspot->spent.total < LEAST_OF_FIRST * first->spent.total)
            break;
        g_autofree char *subject = hotspot_subject(analysis->workflow, hotspot);
        g_autofree char *details = hotspot_details(hotspot);
        terminal_begin(terminal, indent, STYLE_DIM, hotspot_index ? "" : "Costliest");
        terminal_put(terminal, STYLE_BOLD, "%s %s", say_seconds(hotspot->spent.total).text,
                     subject);
        const Site *site = hotspot->sites->len ? hotspot->sites->pdata[0] : NULL;
        if (site && library_is_tool(site->library)) {
            terminal_put(terminal, STYLE_PLAIN, " in %s", last_component(site->frame->file));
        } else if (site) {
            g_autofree char *place = say_frame(analysis->workflow, site->frame);
            terminal_put(terminal, STYLE_PLAIN, " at %s", place);
        }
        terminal_put(terminal, STYLE_PLAIN, ": %s.", details);
        terminal_end(terminal);
    }
}
