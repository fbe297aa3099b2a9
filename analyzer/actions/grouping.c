/* Which findings one edit settles: those of one kind at one line, and those of one kind about one
 * family of files in one function or, where that is not known, one stage. */
#include "actions/passes.h"
#include "actions/places.h"
#include "actions/spelling.h"
#include "base/names.h"

static bool asks_for_action(const Finding *finding)
{
    const Cure *cure = cure_of(first_advice(finding));
    return cure->action && finding->confidence > CONFIDENCE_POSSIBLE && finding->steps->len &&
           (!cure->drops_data || finding->severity == SEVERITY_WARNING);
}

static int compare_kinds(const void *a, const void *b)
{
    return COMPARE(first_advice(*(Finding *const *)a)->kind,
                   first_advice(*(Finding *const *)b)->kind);
}

static char *line_key(const char *kind, const Site *site)
{
    const Frame *frame = site ? site->frame : NULL;
    return frame && frame->line
               ? g_strdup_printf("%s\n%s\n%d %d", kind, frame->file, frame->cell, frame->line)
               : NULL;
}

char *line_to_change(const Workflow *workflow, const Finding *finding)
{
    g_autoptr(GPtrArray) sites = sites_to_change(workflow, finding);
    return line_key("", sites->len ? sites->pdata[0] : NULL);
}

static char *scope_key(const char *kind, const Finding *finding, const Site *site)
{
    const Cure *cure = cure_of(first_advice(finding));
    const Step *step = finding->steps->pdata[0];
    const Frame *frame = site ? site->frame : NULL;
    GString *key = g_string_new(kind);
    if (library_is_tool(library_at(site, step))) {
        /* Each command is an edit of its own, unless a loop made it. */
        g_autofree char *command = name_pattern(step_command(step));
        g_string_append_printf(key, " %s", command);
    } else if (frame && frame->function && !cure->drops_data) {
        g_string_append_printf(key, " %p %p", (void *)frame->file, (void *)frame->function);
    } else {
        g_string_append_printf(key, " %u", step->stage->index);
    }
    if (!cure->drops_data && finding->subjects->len) {
        g_autofree char *family =
            name_pattern(g_array_index(finding->subjects, Subject, 0).file->path);
        g_string_append_printf(key, "\n%s", family);
    }
    return g_string_free(key, FALSE);
}

GPtrArray *group_by_edit(const Workflow *workflow, const GPtrArray *findings)
{
    g_autoptr(GPtrArray) asking = g_ptr_array_new();
    FOR_EACH (Finding, finding, findings)
        if (asks_for_action(finding))
            g_ptr_array_add(asking, finding);
    g_ptr_array_sort(asking, compare_kinds);

    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Finding, finding, asking) {
        const Cure *cure = cure_of(first_advice(finding));
        g_autoptr(GPtrArray) sites = sites_to_change(workflow, finding);
        const Site *site = sites->len ? sites->pdata[0] : NULL;
        const char *kind = cure->is_distinct ? cure->sentence : cure->action;
        char *keys[] = {line_key(kind, site), scope_key(kind, finding, site)};
        GPtrArray *group = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(keys) && !group; i++)
            group = keys[i] ? g_hash_table_lookup(by_key, keys[i]) : NULL;
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, finding);
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
            if (keys[i])
                g_hash_table_insert(by_key, keys[i], group);
    }
    return groups;
}
