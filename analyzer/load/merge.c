#include "load/merge.h"

#include "base/progress.h"
#include "load/recording.h"
#include "load/sources.h"
#include "trace/writer.h"

#include <errno.h>
#include <string.h>

typedef struct {
    struct trace_writer *writer;
    GHashTable *source_of; /* by uid, of the processes not yet copied */
    const char *path;
    bool copying;
    bool dropped_requests;
} Merge;

static bool copy_row(void *context, enum trace_table table, const void *row)
{
    Merge *merge = context;
    if (table == TRACE_PROCESS) {
        const char *uid = ((const struct trace_process *)row)->uid;
        merge->copying = uid && g_hash_table_lookup(merge->source_of, uid) == merge->path &&
                         g_hash_table_remove(merge->source_of, uid);
    }
    if (!merge->copying)
        return true;
    /* In the merged file such a row would take every later process's requests with it. */
    if (table == TRACE_REQUEST && !plausible_request(row))
        merge->dropped_requests = true;
    else
        trace_writer_add(merge->writer, table, row);
    return true;
}

static void copy_source(Recordings *all, Merge *merge, const char *path)
{
    struct trace_problem problem;
    merge->path = path;
    merge->dropped_requests = false;
    enum trace_status status = source_read(path, TRACE_ALL_TABLES, copy_row, merge, &problem);
    if (status == TRACE_OK && !merge->dropped_requests)
        return;
    g_autofree char *cause =
        g_strdup_printf("some of its rows are lost (%s)",
                        status == TRACE_OK ? "a row is impossible" : problem.text);
    recordings_skip(all, path, cause);
}

static void write_skipped(const Recordings *all, struct trace_writer *writer)
{
    if (!all->skipped->len)
        return;
    struct trace_process carrier = {.uid = TRACE_SKIPPED_UID, .rank = -1, .lossy = 1};
    trace_writer_add(writer, TRACE_PROCESS, &carrier);
    FOR_EACH_VALUE (Skipped, skipped, all->skipped) {
        struct trace_event event = {skipped->path, skipped->cause, .kind = TRACE_EVENT_FAULT};
        trace_writer_add(writer, TRACE_EVENT, &event);
    }
}

static int compare_starts(const void *first, const void *second)
{
    const struct trace_process *a = &(*(Recording *const *)first)->row;
    const struct trace_process *b = &(*(Recording *const *)second)->row;
    int order = COMPARE(a->wall + a->born, b->wall + b->born);
    return order ? order : strcmp(a->uid, b->uid);
}

int merge_write(Recordings *all, int descriptor)
{
    g_autoptr(GHashTable) source_of = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    Merge merge = {.writer = trace_writer_open(descriptor), .source_of = source_of};
    if (!merge.writer)
        return errno;
    GPtrArray *recordings = all->list;
    g_ptr_array_sort(recordings, compare_starts);
    FOR_EACH (Recording, recording, recordings)
        g_hash_table_insert(source_of, (char *)recording->row.uid, (char *)recording->source);
    FOR_EACH (Recording, recording, recordings) {
        progress_show("Merging", recording_index, recordings->len);
        if (g_hash_table_add(copied, (char *)recording->source))
            copy_source(all, &merge, recording->source);
    }
    write_skipped(all, merge.writer);
    return trace_writer_close(merge.writer);
}
