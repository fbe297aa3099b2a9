/* How each process ended: by its own word, or by that of the parent that waited for it. */
#include "ingest/passes.h"
#include "trace/programs.h"

/* A dismissed worker that still had a file of its own open was cut short all the same. */
static bool has_finished(const Recording *recording)
{
    if (recording->row.ending != TRACE_ENDING_DISMISSED)
        return recording->row.ending != TRACE_ENDING_UNSEEN;
    FOR_EACH_VALUE (struct trace_file, file, recording->files)
        if (file->id && !file->closed && !(file->mode & TRACE_MODE_INHERITED))
            return false;
    return true;
}

static void *pid_key(const Process *process, int64_t pid)
{
    return GSIZE_TO_POINTER((gsize)process->clock << 32 | (guint32)pid);
}

/* The last program that the child ran, if that left a trace. */
static Process *find_child(GHashTable *by_pid, const Process *parent, int64_t pid, Time reaped)
{
    const Recording *last = NULL;
    const GPtrArray *recordings = g_hash_table_lookup(by_pid, pid_key(parent, pid));
    FOR_EACH (Recording, recording, recordings)
        if (recording->process->origin <= reaped)
            last = recording;
    return last && !has_finished(last) ? last->process : NULL;
}

static void hear_parent(GHashTable *by_pid, const Recording *parent, const struct trace_event *row)
{
    Process *child =
        find_child(by_pid, parent->process, row->number, recording_time(parent, row->time));
    bool crashed = row->kind == TRACE_EVENT_CHILD_CRASHED;
    if (child) {
        child->crashed = crashed;
        child->finished = !crashed;
    } else {
        parent->process->lost_child |= crashed;
    }
}

void ingest_learn_endings(Workflow *workflow)
{
    g_autoptr(GHashTable) by_pid =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Recording, recording, workflow->recordings) {
        Process *process = recording->process;
        process->failed =
            recording->row.ending == TRACE_ENDING_FAILURE && !trace_may_fail(process->command);
        /* In `dayu-run cat f | head`, no traced parent sees the pipe close. */
        process->finished = has_finished(recording) || trace_is_filter(process->command);

        void *key = pid_key(process, process->pid);
        if (!g_hash_table_contains(by_pid, key))
            g_hash_table_insert(by_pid, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_pid, key), recording);
    }
    FOR_EACH (Recording, recording, workflow->recordings)
        FOR_EACH_VALUE (struct trace_event, row, recording->events)
            if (row->kind == TRACE_EVENT_CHILD_CRASHED || row->kind == TRACE_EVENT_CHILD_CUT_OFF)
                hear_parent(by_pid, recording, row);
}
