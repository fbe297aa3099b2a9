#include "ingest/writing.h"

#include "load/sources.h"

typedef struct {
    GHashTable *by_uid, *writings;
    const Recording *recording; /* whose rows are coming; may be NULL */
} Search;

static void note_write(Search *search, const struct trace_request *row)
{
    const GArray *files = search->recording->files;
    if (row->action != TRACE_WRITE || !plausible_request(row) || row->file < 1 ||
        (guint)row->file > files->len)
        return;
    void *file = &g_array_index(files, struct trace_file, row->file - 1);
    int64_t last = row->time + (row->busy + MAX(row->idle, 0)) / row->count * (row->count - 1);
    Writing *writing = g_hash_table_lookup(search->writings, file);
    if (!writing) {
        writing = g_memdup2(&(Writing){row->time, last, last, 0}, sizeof *writing);
        g_hash_table_insert(search->writings, file, writing);
    }
    writing->first = MIN(writing->first, row->time);
    writing->last = MAX(writing->last, last);
    int64_t reach = row->offset < 0 ? 0 : row->offset + row->stride * (row->count - 1) + row->size;
    if (reach > writing->reach) {
        writing->reach = reach;
        writing->grown = last;
    }
}

static bool take_row(void *context, enum trace_table table, const void *row)
{
    Search *search = context;
    if (table == TRACE_PROCESS) {
        const char *uid = ((const struct trace_process *)row)->uid;
        search->recording = uid ? g_hash_table_lookup(search->by_uid, uid) : NULL;
    } else if (search->recording) {
        note_write(search, row);
    }
    return true;
}

GHashTable *writings_find(const GPtrArray *recordings)
{
    g_autoptr(GHashTable) by_uid = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    Search search = {by_uid, g_hash_table_new_full(NULL, NULL, NULL, g_free), NULL};
    FOR_EACH (Recording, recording, recordings)
        g_hash_table_insert(by_uid, (char *)recording->row.uid, recording);
    /* A later pass reports a file that is damaged. */
    FOR_EACH (Recording, recording, recordings)
        if (g_hash_table_add(read, (char *)recording->source))
            source_read(recording->source, TRACE_TABLE_BIT(TRACE_REQUEST), take_row, &search,
                        &(struct trace_problem){0});
    return search.writings;
}
