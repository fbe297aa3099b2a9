#include "ingest/steps/kin.h"

#include "sites/owners.h"

#include <stdlib.h>
#include <string.h>

const struct trace_task *own_task_row(const Recording *recording)
{
    FOR_EACH_VALUE (struct trace_task, row, recording->tasks)
        if (row->id && row->program)
            return row;
    return NULL;
}

char *process_key(const Process *neighbour, int pid)
{
    return g_strdup_printf("%u %d", neighbour->clock, pid);
}

GHashTable *kin_find_preludes(const GPtrArray *recordings)
{
    GHashTable *preludes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Recording, recording, recordings) {
        char *key = process_key(recording->process, recording->process->pid);
        Recording *before = g_hash_table_lookup(latest, key);
        const struct trace_task *first = before ? own_task_row(before) : NULL;
        const struct trace_task *second = own_task_row(recording);
        if (first && second && before->row.ending == TRACE_ENDING_EXEC && before->row.born == 0 &&
            strcmp(first->key, second->key) == 0)
            g_hash_table_insert(preludes, before, recording);
        g_hash_table_insert(latest, key, recording);
    }
    return preludes;
}

static bool runs_helpers(const char *program)
{
    struct trace_code code = {.kind = TRACE_CODE_PROGRAM, .path = program};
    return g_str_equal(program, "tar") || owner_of_code(&code).role == ROLE_TOOL;
}

/* NCO runs its helpers through a shell that leaves no trace, but on files named after its pid. */
static int starter_of(const Recording *recording)
{
    const char *command = recording->process->command, *mark = g_strrstr(command, ".pid");
    char *rest = NULL;
    int pid = mark ? (int)strtol(mark + strlen(".pid"), &rest, 10) : 0;
    return pid && g_str_has_prefix(rest, ".nc") ? pid : recording->row.parent_pid;
}

GHashTable *kin_find_helpers(const GPtrArray *recordings)
{
    GHashTable *helpers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Recording, recording, recordings) {
        const struct trace_task *row = own_task_row(recording);
        if (!row)
            continue;
        const Process *process = recording->process;
        g_autofree char *parent = process_key(process, starter_of(recording));
        Recording *tool = g_hash_table_lookup(tools, parent);
        if (tool && tool->process->ended >= process->began &&
            g_str_equal(own_task_row(tool)->key, row->key))
            g_hash_table_insert(helpers, recording, tool);
        else
            tool = runs_helpers(row->program) ? recording : NULL;
        if (tool)
            g_hash_table_insert(tools, process_key(process, process->pid), tool);
    }
    return helpers;
}

void kin_adopt_sites(Recording *helper, const Recording *tool)
{
    const Site *own = NULL;
    FOR_EACH (const Site, site, tool->site_of)
        if (site && site->frame && !site->by_library)
            own = site;
    for (guint i = 0; own && i < list_length(helper->site_of); i++)
        helper->site_of->pdata[i] = (void *)own;
}

GHashTable *kin_list_children(const GPtrArray *recordings)
{
    GHashTable *children =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Recording, recording, recordings) {
        g_autofree char *key = process_key(recording->process, recording->row.parent_pid);
        GPtrArray *list = g_hash_table_lookup(children, key);
        if (!list)
            g_hash_table_insert(children, g_steal_pointer(&key), list = g_ptr_array_new());
        g_ptr_array_add(list, recording->process);
    }
    return children;
}

Time kin_start(GHashTable *children, const Recording *recording, Time estimate)
{
    g_autofree char *key = process_key(recording->process, recording->process->pid);
    const GPtrArray *list = g_hash_table_lookup(children, key);
    FOR_EACH (Process, child, list)
        if (child->ended <= recording->process->origin)
            estimate = MAX(estimate, child->ended);
    return estimate;
}
