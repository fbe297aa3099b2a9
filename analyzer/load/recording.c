#include "load/recording.h"

#include "load/sources.h"

#include <string.h>

enum { SMALL_SOURCE = 96 << 10 };

void recording_shed_rows(Recording *recording)
{
    FOR_EACH_VALUE (Batch, batch, recording->batches)
        g_clear_pointer(&batch->operations, g_array_unref);
    GArray **tables[] = {&recording->tasks,      &recording->files,  &recording->mappings,
                         &recording->attributes, &recording->events, &recording->batches,
                         &recording->contents,   &recording->codes,  &recording->frames,
                         &recording->requests};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_clear_pointer(tables[i], g_array_unref);
    if (recording->datasets)
        g_free(recording->datasets->data);
    g_clear_pointer(&recording->datasets, g_free);
    g_clear_pointer(&recording->dataset_of, g_ptr_array_unref);
}

static void free_strings(void *strings)
{
    g_string_chunk_free(*(GStringChunk **)strings);
}

void recording_release_strings(GStringChunk **strings)
{
    g_rc_box_release_full(strings, free_strings);
}

void recording_free(Recording *recording)
{
    recording_shed_rows(recording);
    g_clear_pointer(&recording->step_of, g_ptr_array_unref);
    g_clear_pointer(&recording->handovers, g_ptr_array_unref);
    g_clear_pointer(&recording->opening_of, g_ptr_array_unref);
    g_clear_pointer(&recording->site_of, g_ptr_array_unref);
    g_clear_pointer(&recording->thread_of, g_hash_table_unref);
    recording_release_strings(recording->strings);
    g_free(recording);
}

bool plausible_request(const struct trace_request *row)
{
    int64_t bytes, reach;
    return (row->action == TRACE_READ || row->action == TRACE_WRITE) &&
           (row->kind == TRACE_RAW || row->kind == TRACE_METADATA) && row->basis >= 0 &&
           row->basis <= TRACE_BASIS_COPIED && row->count > 0 && plausible_time(row->time) &&
           plausible_amount(row->busy) && plausible_time(row->idle) &&
           (row->offset == -1 ||
            (plausible_amount(row->offset) &&
             !__builtin_mul_overflow(row->size, row->count, &bytes) && plausible_amount(bytes) &&
             !__builtin_mul_overflow(row->stride, row->count - 1, &reach) &&
             plausible_time(reach) && row->offset + reach >= 0));
}

void recordings_skip(Recordings *recordings, const char *path, const char *cause)
{
    Skipped skipped = {g_string_chunk_insert_const(recordings->strings, path),
                       g_string_chunk_insert_const(recordings->strings, cause)};
    g_array_append_val(recordings->skipped, skipped);
}

void recordings_free(Recordings *recordings)
{
    g_ptr_array_unref(recordings->list);
    g_array_unref(recordings->skipped);
    g_string_chunk_free(recordings->strings);
    g_free(recordings);
}

typedef struct {
    const char *path;
    int64_t bytes;
    Allowance allowance;
    bool whole;
    GPtrArray *recordings;
    char *cause;
} Source;

static void read_source(guint index, void *context)
{
    Source *source = (Source *)context + index;
    /* Opening such a file again would cost far more than keeping its requests. */
    if (source->whole && source->bytes <= SMALL_SOURCE)
        source->recordings =
            recordings_read(source->path, source->allowance, KEEP_FEW_REQUESTS_TOO, NULL);
    /* Damage among the requests does not cost the other rows. */
    if (!source->recordings)
        source->recordings =
            recordings_read(source->path, source->allowance,
                            source->whole ? KEEP_ALL_BUT_REQUESTS : KEEP_NOTHING, &source->cause);
}

static void take_skipped(Recordings *all, Recording *recording)
{
    FOR_EACH_VALUE (struct trace_event, row, recording->events)
        recordings_skip(all, row->path, row->text);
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

static void fail_for_nothing(const Recordings *all, const char *trace, GError **error)
{
    if (!all->skipped->len) {
        g_set_error(error, DAYU_ERROR, 0, "%s holds no traced process", trace);
        return;
    }
    const Skipped *first = &g_array_index(all->skipped, Skipped, 0);
    g_set_error(
        error, DAYU_ERROR, 0,
        "%s: %s%s. Give the folder that the workflow was traced into (DAYU_DIR, or ./dayu-trace).",
        first->path, first->cause,
        all->skipped->len > 1 ? ", and no other file could be read" : "");
}

static Recordings *load(char *const *traces, int count, int64_t detail, bool whole, GError **error)
{
    g_autoptr(GPtrArray) paths = sources_find(traces, count, error);
    if (!paths)
        return NULL;
    Recordings *all = g_new(Recordings, 1);
    *all = (Recordings){g_ptr_array_new_with_free_func((GDestroyNotify)recording_free),
                        g_array_new(FALSE, FALSE, sizeof(Skipped)), g_string_chunk_new(4096)};
    g_autofree Source *sources = g_new0(Source, paths->len);
    int64_t total = 0;
    FOR_EACH (char, path, paths) {
        sources[path_index] = (Source){g_string_chunk_insert_const(all->strings, path),
                                       source_size(path), .whole = whole};
        total += sources[path_index].bytes;
    }
    for (Source *source = sources; source < sources + paths->len; source++)
        source->allowance = allowance_of(source->bytes, total, detail);
    sources_in_parallel("Reading the trace", paths->len, read_source, sources);

    g_autoptr(GHashTable) by_uid = g_hash_table_new(g_str_hash, g_str_equal);
    for (Source *source = sources; source < sources + paths->len; source++) {
        FOR_EACH (Recording, recording, source->recordings) {
            if (recording_stands_for_skipped(recording))
                take_skipped(all, recording);
            else
                keep_fullest(by_uid, recording);
        }
        if (source->cause)
            recordings_skip(all, source->path, source->cause);
        g_clear_pointer(&source->recordings, g_ptr_array_unref);
        g_free(source->cause);
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, by_uid);
    for (void *recording; g_hash_table_iter_next(&each, NULL, &recording);)
        g_ptr_array_add(all->list, recording);
    if (all->list->len)
        return all;
    fail_for_nothing(all, traces[0], error);
    recordings_free(all);
    return NULL;
}

Recordings *load_recordings(char *const *traces, int count, int64_t detail, GError **error)
{
    return load(traces, count, detail, true, error);
}

Recordings *load_processes(char *const *traces, int count, GError **error)
{
    return load(traces, count, INT64_MAX, false, error);
}
