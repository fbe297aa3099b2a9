#include "ingest/steps/outputs.h"

#include "base/search.h"

static int compare_closings(const void *first, const void *second)
{
    return COMPARE((*(Opening *const *)first)->closed, (*(Opening *const *)second)->closed);
}

Outputs *outputs_list(const Workflow *workflow)
{
    Outputs *outputs =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Process, process, workflow->processes) {
        FOR_EACH (Opening, opening, process->openings) {
            if (!(opening->mode & TRACE_MODE_WRITE))
                continue;
            GPtrArray *openings = g_hash_table_lookup(outputs, &opening->inode);
            if (!openings)
                g_hash_table_insert(outputs, &opening->inode, openings = g_ptr_array_new());
            g_ptr_array_add(openings, opening);
        }
    }
    g_autoptr(GList) lists = g_hash_table_get_values(outputs);
    for (GList *list = lists; list; list = list->next)
        g_ptr_array_sort(list->data, compare_closings);
    return outputs;
}

const Opening *outputs_before(const Outputs *outputs, const Opening *reader)
{
    const GPtrArray *openings = g_hash_table_lookup((Outputs *)outputs, &reader->inode);
    guint closed =
        openings ? list_count_at_most(openings, offsetof(Opening, closed), reader->opened) : 0;
    return closed ? openings->pdata[closed - 1] : NULL;
}
