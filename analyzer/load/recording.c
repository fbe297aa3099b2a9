#include "load/recording.h"

#include "load/sources.h"

#include <string.h>

static void *entity_of(const GPtrArray *entities, int32_t id)
{
    return id >= 1 && (guint)id <= list_length(entities) ? g_ptr_array_index(entities, id - 1)
                                                         : NULL;
}

Step *recording_step(const Recording *recording, int32_t id)
{
    return entity_of(recording->step_of, id);
}

Opening *recording_opening(const Recording *recording, int32_t id)
{
    return entity_of(recording->opening_of, id);
}

Dataset *recording_dataset(const Recording *recording, int32_t id)
{
    return entity_of(recording->dataset_of, id);
}

guint recording_thread(Workflow *workflow, Recording *recording, int32_t number)
{
    if (!recording->thread_of)
        recording->thread_of = g_hash_table_new(NULL, NULL);
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(recording->thread_of, GINT_TO_POINTER(number)));
    if (!place) {
        place =
            g_array_append_vals(workflow->threads, &(Thread){recording->process, number}, 1)->len;
        g_hash_table_insert(recording->thread_of, GINT_TO_POINTER(number), GUINT_TO_POINTER(place));
    }
    return place - 1;
}

void recording_shed_rows(Recording *recording)
{
    FOR_EACH_VALUE (Batch, batch, recording->batches)
        g_clear_pointer(&batch->operations, g_array_unref);
    GArray **tables[] = {&recording->tasks,    &recording->files,      &recording->datasets,
                         &recording->mappings, &recording->attributes, &recording->events,
                         &recording->batches,  &recording->contents};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_clear_pointer(tables[i], g_array_unref);
    g_clear_pointer(&recording->dataset_of, g_ptr_array_unref);
}

void recording_free(Recording *recording)
{
    recording_shed_rows(recording);
    g_clear_pointer(&recording->step_of, g_ptr_array_unref);
    g_clear_pointer(&recording->opening_of, g_ptr_array_unref);
    g_clear_pointer(&recording->thread_of, g_hash_table_unref);
    g_string_chunk_free(recording->strings);
    g_free(recording);
}

static void trace_free(void *pointer)
{
    struct Trace *trace = pointer;
    g_ptr_array_unref(trace->recordings);
    g_free(trace);
}

typedef struct {
    const char *path;
    GPtrArray *recordings;
    char *cause;
} Source;

static void read_source(guint index, void *context)
{
    Source *source = (Source *)context + index;
    source->recordings = recordings_read(source->path, &source->cause);
}

static bool stands_for_skipped(const Recording *recording)
{
    return g_str_equal(recording->row.uid, TRACE_SKIPPED_UID);
}

static void read_source_briefly(guint index, void *context)
{
    read_source(index, context);
    FOR_EACH (Recording, recording, ((Source *)context)[index].recordings)
        if (!stands_for_skipped(recording))
            recording_shed_rows(recording);
}

static void take_skipped(Workflow *workflow, Recording *recording)
{
    FOR_EACH_VALUE (struct trace_event, row, recording->events) {
        Skipped skipped = {workflow_keep(workflow, row->path), workflow_keep(workflow, row->text)};
        g_array_append_val(workflow->skipped, skipped);
    }
    recording_free(recording);
}

/* A process may be met twice: as a spool beside its fold, or in a folder and in a merge of it. */
static void keep_fullest(GHashTable *by_uid, Recording *recording)
{
    Recording *known = g_hash_table_lookup(by_uid, recording->row.uid);
    if (known && known->last_time >= recording->last_time) {
        recording_free(recording);
        return;
    }
    g_hash_table_replace(by_uid, (char *)recording->row.uid, recording);
    if (known)
        recording_free(known);
}

static void fail_for_nothing(const Workflow *workflow, const char *trace, GError **error)
{
    if (!workflow->skipped->len) {
        g_set_error(error, DAYU_ERROR, 0, "%s holds no traced process", trace);
        return;
    }
    const Skipped *first = &g_array_index(workflow->skipped, Skipped, 0);
    g_set_error(
        error, DAYU_ERROR, 0,
        "%s: %s%s. Give the folder that the workflow was traced into (DAYU_DIR, or ./dayu-trace).",
        first->path, first->cause,
        workflow->skipped->len > 1 ? ", and no other file could be read" : "");
}

static bool load(Workflow *workflow, char *const *traces, int count,
                 void (*read)(guint index, void *context), GError **error)
{
    g_autoptr(GPtrArray) paths = sources_find(traces, count, error);
    if (!paths)
        return false;
    g_autofree Source *sources = g_new0(Source, paths->len);
    FOR_EACH (char, path, paths)
        sources[path_index].path = workflow_keep(workflow, path);
    sources_in_parallel("Reading the trace", paths->len, read, sources);

    g_autoptr(GHashTable) by_uid = g_hash_table_new(g_str_hash, g_str_equal);
    for (Source *source = sources; source < sources + paths->len; source++) {
        FOR_EACH (Recording, recording, source->recordings) {
            if (stands_for_skipped(recording))
                take_skipped(workflow, recording);
            else
                keep_fullest(by_uid, recording);
        }
        if (source->cause)
            g_array_append_vals(workflow->skipped,
                                &(Skipped){source->path, workflow_keep(workflow, source->cause)},
                                1);
        g_clear_pointer(&source->recordings, g_ptr_array_unref);
        g_free(source->cause);
    }

    workflow->trace = workflow_own(workflow, g_new0(struct Trace, 1), trace_free);
    workflow->trace->recordings = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    GHashTableIter all;
    g_hash_table_iter_init(&all, by_uid);
    for (void *recording; g_hash_table_iter_next(&all, NULL, &recording);)
        g_ptr_array_add(workflow->trace->recordings, recording);
    if (!workflow->trace->recordings->len)
        fail_for_nothing(workflow, traces[0], error);
    return workflow->trace->recordings->len > 0;
}

bool load_recordings(Workflow *workflow, char *const *traces, int count, GError **error)
{
    return load(workflow, traces, count, read_source, error);
}

bool load_processes(Workflow *workflow, char *const *traces, int count, GError **error)
{
    return load(workflow, traces, count, read_source_briefly, error);
}
