#include "ingest/virtual/virtual.h"

#include "ingest/resolve.h"
#include "ingest/virtual/index.h"
#include "ingest/virtual/projection.h"
#include "ingest/virtual/sources.h"

#include <math.h>

#define MAX_NESTING 32

/* What a step did through virtual datasets, by action. */
typedef struct {
    Operation span[2]; /* from its first call to its last; no calls if it made none */
    bool lost[2];      /* some led where no mapping tells */
} Passage;

struct Virtuals {
    Workflow *workflow;
    GHashTable *indexes;  /* Dataset -> VirtualIndex */
    GHashTable *passages; /* Step -> Passage */
    GHashTable *absent;   /* "file:dataset" as written -> the Dataset that stands for it */
    GPtrArray *invented;
    GPtrArray *open_views; /* those that the present call has passed through */
};

typedef struct {
    Step *step;
    Dataset *view;
    Operation operation;
} Call;

static void follow(Virtuals *virtuals, const Call *call, Region *region);

static bool append_slab(const struct trace_slab *slab, void *text)
{
    char formatted[TRACE_MAX_SLAB_TEXT];
    trace_slab_format(formatted, slab);
    if (((GString *)text)->len)
        g_string_append_c(text, ';');
    g_string_append(text, formatted);
    return true;
}

static const char *keep_selection(Workflow *workflow, const Region *region)
{
    g_autoptr(GString) text = g_string_new(NULL);
    region_foreach_slab(region, append_slab, text);
    return workflow_keep(workflow, text->str);
}

static Passage *passage_of(Virtuals *virtuals, Step *step)
{
    Passage *passage = g_hash_table_lookup(virtuals->passages, step);
    if (!passage) {
        passage = g_new0(Passage, 1);
        g_hash_table_insert(virtuals->passages, step, passage);
    }
    return passage;
}

static void lose_track(Virtuals *virtuals, const Call *call)
{
    passage_of(virtuals, call->step)->lost[call->operation.action] = true;
}

static const Process *process_of(const Virtuals *virtuals, const Call *call)
{
    return workflow_thread(virtuals->workflow, call->operation.thread)->process;
}

/* Whether the mapping tells what this very call met. Steps in one process may share an opening. */
static bool is_first_hand(const Virtuals *virtuals, const Call *call, const Mapping *mapping)
{
    if (mapping->time <= call->view->created || !mapping->step)
        return false;
    return mapping->step == call->step ||
           g_ptr_array_find(mapping->step->processes, process_of(virtuals, call), NULL);
}

/* One that the trace knows from before or after, or else a stand-in. */
static Dataset *name_absent_source(Virtuals *virtuals, const Call *call, const Mapping *mapping)
{
    Workflow *workflow = virtuals->workflow;
    File *file = NULL, *found = NULL;
    const Time times[] = {call->operation.ended, call->view->created, TIME_NEVER - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        Dataset *source = source_find(workflow, call->view, mapping, process_of(virtuals, call),
                                      times[i], &found);
        if (source)
            return source;
        file = file ? file : found;
    }
    char *key = g_strdup_printf("%u:%s:%s", call->view->file->index, mapping->source_file,
                                mapping->source_dataset);
    Dataset *source = g_hash_table_lookup(virtuals->absent, key);
    if (!source)
        source = source_invent(workflow, call->view, mapping, file, call->operation.began);
    g_hash_table_insert(virtuals->absent, key, source);
    return source;
}

static void note_missing_read(Virtuals *virtuals, const Call *call, const Mapping *mapping,
                              const Region *part)
{
    if (call->operation.action != TRACE_READ || !region_is_exact(part))
        return;
    MissingRead read = {call->step, call->view, name_absent_source(virtuals, call, mapping),
                        call->operation.began, dataset_bytes(call->view, region_elements(part))};
    g_array_append_val(virtuals->workflow->missing_reads, read);
}

/* An unknown name is then a link. */
static bool knows_all_datasets(const File *file)
{
    return file && file->creator && !file->edited_untraced && file->openings &&
           (file->datasets || ((Opening *)file->openings->pdata[0])->layer == TRACE_LAYER_HDF5);
}

/* HDF5 keeps a source open, so it stays the same one for as long as the mapping holds. */
static Dataset *resolve(Virtuals *virtuals, const Call *call, Mapping *mapping)
{
    if (mapping->source && is_first_hand(virtuals, call, mapping))
        return mapping->source;
    File *file;
    Dataset *source = source_find(virtuals->workflow, call->view, mapping,
                                  process_of(virtuals, call), call->operation.ended, &file);
    if (!source && !mapping->missing && !knows_all_datasets(file)) {
        source =
            source_invent(virtuals->workflow, call->view, mapping, file, call->operation.began);
        g_ptr_array_add(virtuals->invented, source);
    }
    if (!mapping->source)
        mapping->source = source;
    return source;
}

/* NULL unless the text is one slab. */
static const struct trace_slab *sole_slab(const char *text, struct trace_slab *slab)
{
    return trace_slab_parse(&text, slab) && !*text ? slab : NULL;
}

static Region *project(const Dataset *view, const Mapping *mapping, const Dataset *source,
                       Region *part)
{
    struct trace_slab from_slab, to_slab;
    g_autoptr(Region) from = region_of_selection(mapping->selection, view);
    g_autoptr(Region) whole = region_of_dataset(source);
    const char *selection = mapping->source_selection;
    g_autoptr(Region) to = selection ? region_of_selection(selection, source) : region_ref(whole);
    g_autoptr(GString) all = g_string_new(NULL);
    if (!selection)
        region_foreach_slab(whole, append_slab, all);
    return projection_apply(part, from, sole_slab(mapping->selection, &from_slab), to,
                            sole_slab(selection ? selection : all->str, &to_slab));
}

/* `share` of the call's elements fall on the mapping. */
static void reach_source(Virtuals *virtuals, const Call *call, Mapping *mapping, Region *part,
                         double share)
{
    Dataset *source = resolve(virtuals, call, mapping);
    if (!source || (source->layout == TRACE_LAYOUT_VIRTUAL && !source->mappings))
        lose_track(virtuals, call);
    if (!source)
        return;
    g_autoptr(Region) region = project(call->view, mapping, source, part);
    if (!region)
        return;

    const Operation *outer = &call->operation;
    double bytes = (double)outer->bytes * share;
    if (!source->variable && source->element_size && call->view->element_size)
        bytes = bytes * (double)source->element_size / (double)call->view->element_size;
    Operation inner = {.selection = keep_selection(virtuals->workflow, region),
                       .began = outer->began,
                       .ended = outer->ended,
                       .bytes = (int64_t)MIN(bytes + 0.5, (double)TRACE_MAX_COORDINATE),
                       .calls = (int32_t)MIN(ceil(outer->calls * share - 1e-9), outer->calls),
                       .thread = outer->thread,
                       .site = outer->site,
                       .action = outer->action,
                       .route = ROUTE_VIRTUAL,
                       .inexact = !region_is_exact(region),
                       .condensed = outer->condensed};
    inner.calls = MAX(inner.calls, !operation_is_footprint(outer));
    access_add(workflow_access(virtuals->workflow, call->step, source), &inner);
    if (source->mappings)
        follow(virtuals, &(Call){call->step, source, inner}, region);
}

static void follow(Virtuals *virtuals, const Call *call, Region *region)
{
    GPtrArray *open_views = virtuals->open_views;
    if (open_views->len == MAX_NESTING || g_ptr_array_find(open_views, call->view, NULL)) {
        lose_track(virtuals, call);
        return;
    }
    g_ptr_array_add(open_views, call->view);
    VirtualIndex *index = g_hash_table_lookup(virtuals->indexes, call->view);
    g_autoptr(GArray) shares = virtual_index_find(index, call->step, call->operation.ended, region);
    FOR_EACH_VALUE (Share, share, shares) {
        Mapping *mapping = share->owner;
        double fraction = (double)region_elements(share->region) / (double)region_elements(region);
        /* A mapping of an inner view may be unrecorded, rather than not there. */
        if (!mapping && open_views->len > 1)
            lose_track(virtuals, call);
        if (!mapping)
            continue;
        if (mapping->missing && is_first_hand(virtuals, call, mapping))
            note_missing_read(virtuals, call, mapping, share->region);
        else
            reach_source(virtuals, call, mapping, share->region, fraction);
    }
    g_ptr_array_set_size(open_views, (int)open_views->len - 1);
}

/* The maker of a virtual dataset wrote all of it, however far it grows. */
static void add_definition(Workflow *workflow, Dataset *view)
{
    const Step *maker = view->creator;
    if (!maker || view->rank < 0)
        return;
    Box extent = {.rank = view->rank};
    for (int axis = 0; axis < view->rank; axis++)
        extent.length[axis] = view->shape[axis];
    FOR_EACH (Access, access, view->accesses) {
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            Box bounds;
            g_autoptr(Region) region = region_of_operation(operation, view);
            region_bounds(region, &bounds);
            for (int axis = 0; axis < bounds.rank; axis++)
                extent.length[axis] =
                    MAX(extent.length[axis], bounds.start[axis] + bounds.length[axis]);
        }
    }
    dataset_set_shape(view, view->rank, extent.length, NULL);

    g_autoptr(Region) all = region_of_dataset(view);
    const Process *process = g_ptr_array_index(maker->processes, 0);
    Recording *recording = g_ptr_array_index(workflow->recordings, process->index);
    Operation definition = {.selection = keep_selection(workflow, all),
                            .began = view->created,
                            .ended = view->created,
                            .thread = recording_thread(workflow, recording, 0),
                            .action = TRACE_WRITE,
                            .route = ROUTE_DEFINITION};
    access_add(workflow_access(workflow, view->creator, view), &definition);
}

static void list_calls(Virtuals *virtuals, Dataset *view, GArray *calls)
{
    FOR_EACH (Access, access, view->accesses) {
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            /* H5Ocopy copies the definition, and touches no source. */
            if (operation->action == TRACE_RESIZE || operation->route != ROUTE_SELECTION)
                continue;
            Call call = {access->step, view, *operation};
            Operation *span = &passage_of(virtuals, access->step)->span[operation->action];
            if (!span->calls)
                *span = (Operation){.began = TIME_NEVER,
                                    .calls = 1,
                                    .thread = operation->thread,
                                    .site = operation->site,
                                    .inexact = true};
            span->began = MIN(span->began, operation->began);
            span->ended = MAX(span->ended, operation->ended);
            if (view->mappings)
                g_array_append_val(calls, call);
            else
                lose_track(virtuals, &call);
        }
    }
}

static int compare_calls(const void *a, const void *b)
{
    return COMPARE(((const Call *)a)->operation.ended, ((const Call *)b)->operation.ended);
}

/* So that the rules know a view's sources that nobody read. */
static void name_untouched_sources(const Workflow *workflow, const Dataset *view)
{
    FOR_EACH_VALUE (Mapping, mapping, view->mappings) {
        if (mapping->source || !mapping->step)
            continue;
        File *file;
        const Process *process = g_ptr_array_index(mapping->step->processes, 0);
        mapping->source = source_find(workflow, view, mapping, process, mapping->time, &file);
        if (!mapping->source)
            mapping->source = source_find(workflow, view, mapping, process, TIME_NEVER - 1, &file);
    }
}

Virtuals *virtuals_follow(Workflow *workflow)
{
    g_autoptr(GHashTable) indexes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)virtual_index_free);
    g_autoptr(GHashTable) absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) invented = g_ptr_array_new();
    g_autoptr(GPtrArray) open_views = g_ptr_array_new();
    Virtuals *virtuals = g_new(Virtuals, 1);
    *virtuals = (Virtuals){workflow, indexes,  g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           absent,   invented, open_views};

    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
    FOR_EACH (Dataset, view, workflow->datasets) {
        if (view->mappings || view->layout == TRACE_LAYOUT_VIRTUAL)
            list_calls(virtuals, view, calls);
        if (view->mappings) {
            add_definition(workflow, view);
            g_hash_table_insert(indexes, view, virtual_index_new(view));
        }
    }
    g_array_sort(calls, compare_calls);
    FOR_EACH_VALUE (Call, call, calls) {
        g_autoptr(Region) region = region_of_operation(&call->operation, call->view);
        follow(virtuals, call, region);
    }
    FOR_EACH (Dataset, view, workflow->datasets)
        name_untouched_sources(workflow, view);
    sources_adopt_tokens(workflow, invented);
    return virtuals;
}

/* A write may read what it changes, so requests beside any operation prove nothing, unless track
 * was lost and they moved more than the operations did. */
static bool has_unexplained_requests(const Access *access, const Passage *passage, int action)
{
    int64_t moved = access->traffic.of[action][TRACE_RAW].bytes;
    if (!moved || !passage->span[action].calls)
        return false;
    return !access->operations || (passage->lost[action] && moved > access->calls[action].bytes);
}

void virtuals_finish(Virtuals *virtuals)
{
    FOR_EACH (Access, access, virtuals->workflow->accesses) {
        const Passage *passage = g_hash_table_lookup(virtuals->passages, access->step);
        for (int action = TRACE_WRITE; passage && action >= TRACE_READ; action--) {
            if (!access->dataset->file->format->has_links ||
                !has_unexplained_requests(access, passage, action))
                continue;
            Operation guess = passage->span[action];
            guess.action = action;
            guess.route = ROUTE_VIRTUAL;
            if (!access->operations)
                guess.bytes = access->traffic.of[action][TRACE_RAW].bytes;
            access_add(access, &guess);
        }
    }
    g_hash_table_unref(virtuals->passages);
    g_free(virtuals);
}
