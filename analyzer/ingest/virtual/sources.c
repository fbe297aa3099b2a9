#include "ingest/virtual/sources.h"

#include "formats/formats.h"
#include "ingest/requests.h"

/* A file that was not found has its name as written, which most likely meant: beside the view. */
static char *source_path(const Dataset *view, const Mapping *mapping)
{
    g_autofree char *folder = g_path_get_dirname(view->file->path);
    if (g_path_is_absolute(mapping->source_file) || !g_path_is_absolute(folder))
        return g_strdup(mapping->source_file);
    return g_canonicalize_filename(mapping->source_file, folder);
}

Dataset *source_find(const Workflow *workflow, const Dataset *view, const Mapping *mapping,
                     const Process *process, Time time, File **file)
{
    g_autofree char *path = source_path(view, mapping);
    *file = workflow_file_at(workflow, path, process, time);
    return *file ? workflow_dataset_named(workflow, *file, mapping->source_dataset, time) : NULL;
}

/* The mapping tells no more than how large the source is at least. */
static void guess_shape(Dataset *source, const Dataset *view, const Mapping *mapping)
{
    const char *cursor = mapping->source_selection ? mapping->source_selection : mapping->selection;
    int64_t shape[TRACE_MAX_RANK] = {0};
    int rank = -1;
    for (struct trace_slab slab; trace_slab_parse(&cursor, &slab); rank = slab.rank) {
        for (int axis = 0; axis < slab.rank; axis++) {
            const struct trace_span *span = &slab.spans[axis];
            int64_t size = span->count * span->block;
            shape[axis] =
                MAX(shape[axis], mapping->source_selection ? trace_span_stop(span) : size);
        }
    }
    if (rank >= 0)
        dataset_set_shape(source, rank, shape, NULL);
    source->element_size = view->element_size;
    source->variable = view->variable;
}

Dataset *source_invent(Workflow *workflow, const Dataset *view, const Mapping *mapping, File *file,
                       Time time)
{
    if (!file) {
        g_autofree char *path = source_path(view, mapping);
        file = workflow_add_file(workflow, path, &hdf5_format, time);
        if (!mapping->missing)
            workflow_index_path(workflow, view->file->host, path, file, time);
    }
    Dataset *source =
        workflow_add_dataset(workflow, file, DATASET_ARRAY, mapping->source_dataset, time);
    if (!mapping->missing)
        workflow_index_name(workflow, source, mapping->source_dataset, time);
    guess_shape(source, view, mapping);
    return source;
}

typedef struct {
    Dataset *source;
    int64_t token;
    bool doubtful; /* the file has several invented sources, or several tokens without an owner */
} Adoption;

static void note_token(const Request *request, void *by_file)
{
    if (request->opening->layer == TRACE_LAYER_PLAIN || request->dataset || !request->token ||
        request->kind != TRACE_RAW)
        return;
    Adoption *adoption = g_hash_table_lookup(by_file, request->opening->file);
    if (!adoption)
        return;
    adoption->doubtful |= adoption->token && adoption->token != request->token;
    adoption->token = request->token;
}

void sources_adopt_tokens(Workflow *workflow, const GPtrArray *invented)
{
    if (!list_length(invented))
        return;
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Dataset, source, invented) {
        Adoption adoption = {source, 0, g_hash_table_contains(by_file, source->file)};
        g_hash_table_insert(by_file, source->file, g_memdup2(&adoption, sizeof adoption));
    }
    requests_visit_unordered(workflow, note_token, by_file);
    FOR_EACH (Dataset, source, invented) {
        const Adoption *adoption = g_hash_table_lookup(by_file, source->file);
        if (adoption->token && !adoption->doubtful) {
            source->token = adoption->token;
            workflow_index_token(workflow, source);
        }
    }
}
