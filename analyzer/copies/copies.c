#include "copies/copies.h"

#include "base/progress.h"
#include "copies/by_records.h"
#include "copies/by_values.h"
#include "copies/chance.h"

typedef struct {
    const Lineage *lineage;
    Copies *copies;
    Reader *reader;
    int64_t budget;
    GPtrArray *differing; /* Version: it has the size of a copy, and is none */
} Search;

/* A step's sources of one type. */
typedef struct {
    GPtrArray *sources;
    int64_t elements, fewest; /* in all, and in the smallest */
    GHashTable *by_dataset;
    SetIndex *sets;
    ValueIndex *values;
} Pool;

static void pool_free(void *pointer)
{
    Pool *pool = pointer;
    g_clear_pointer(&pool->sets, set_index_free);
    value_index_free(pool->values);
    g_hash_table_unref(pool->by_dataset);
    g_ptr_array_unref(pool->sources);
    g_free(pool);
}

static GHashTable *pools_of(const GPtrArray *sources, Reader *reader)
{
    GHashTable *pools = g_hash_table_new_full(NULL, NULL, NULL, pool_free);
    FOR_EACH (Part, source, sources) {
        Pool *pool = g_hash_table_lookup(pools, GUINT_TO_POINTER(source->type));
        if (!pool) {
            pool = g_new0(Pool, 1);
            pool->sources = g_ptr_array_new();
            pool->fewest = INT64_MAX;
            pool->by_dataset = g_hash_table_new(NULL, NULL);
            pool->values = value_index_new(reader, pool->sources);
            g_hash_table_insert(pools, GUINT_TO_POINTER(source->type), pool);
        }
        g_ptr_array_add(pool->sources, source);
        g_hash_table_insert(pool->by_dataset, source->dataset, source);
        pool->elements += source->elements;
        pool->fewest = MIN(pool->fewest, source->elements);
    }
    return pools;
}

/* The dataset that all the target's writes copied; else NULL. */
static Dataset *copied_dataset(const Workflow *workflow, const Part *target)
{
    Dataset *copied = NULL;
    guint count;
    const Operation *operations = part_operations(target, &count);
    for (const Operation *operation = operations; operation < operations + count; operation++) {
        if (operation->action != TRACE_WRITE)
            continue;
        if (operation->route != ROUTE_COPY || !operation->content)
            return NULL;
        Dataset *source = g_array_index(workflow->contents, Content, operation->content - 1).source;
        if (!source || (copied && copied != source))
            return NULL;
        copied = source;
    }
    return copied;
}

static GArray *match_by_operation(const Workflow *workflow, const Pool *pool, const Part *target)
{
    PlacedSource placed = {g_hash_table_lookup(pool->by_dataset, copied_dataset(workflow, target)),
                           target->box};
    if (!placed.source || placed.source->elements != target->elements)
        return NULL;
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof placed), placed);
}

static Confidence confidence_of(Proof proof)
{
    if (proof == PROOF_OPERATION || proof == PROOF_FINGERPRINTS || proof == PROOF_VALUES)
        return CONFIDENCE_CERTAIN;
    return proof == PROOF_SAMPLES ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE;
}

static GArray *match_in_files(Search *search, const Pool *pool, Part *target, Proof *proof)
{
    int64_t bytes = dataset_bytes(target->dataset, target->elements);
    Depth depth = bytes <= search->budget ? DEPTH_ALL : DEPTH_SAMPLES;
    GArray *arrangement = match_by_values(pool->values, target, depth, proof);
    if (arrangement && depth == DEPTH_ALL)
        search->budget -= bytes;
    return arrangement;
}

static bool all_readable(Reader *reader, Part *target, const GArray *arrangement)
{
    bool readable = reader_may_read(reader, target);
    FOR_EACH_VALUE (PlacedSource, placed, arrangement)
        readable = readable && reader_may_read(reader, placed->source);
    return readable;
}

/* Takes the cheapest evidence that settles it, or else the best there is. */
static GArray *match(Search *search, Pool *pool, Part *target, Proof *proof)
{
    *proof = PROOF_OPERATION;
    GArray *arrangement = match_by_operation(search->lineage->workflow, pool, target);
    if (arrangement)
        return arrangement;

    if (!pool->sets)
        pool->sets = set_index_new(pool->sources);
    set_index_turn_to(pool->sets, target);
    Proof recorded_proof = PROOF_COUNTS;
    g_autoptr(GArray) recorded = match_by_fingerprints(pool->sets, target, &recorded_proof);
    if (!recorded || recorded_proof != PROOF_FINGERPRINTS) {
        arrangement = match_in_files(search, pool, target, proof);
        if (arrangement || (recorded && all_readable(search->reader, target, recorded)))
            return arrangement;
    }
    *proof = recorded ? recorded_proof : PROOF_COUNTS;
    return recorded ? g_steal_pointer(&recorded)
                    : match_by_counts(pool->sets, target, search->reader);
}

static void copy_free(void *pointer)
{
    Copy *copy = pointer;
    FOR_EACH_VALUE (CopyPiece, piece, copy->pieces) {
        region_unref(piece->from);
        region_unref(piece->to);
    }
    g_array_unref(copy->pieces);
    g_ptr_array_unref(copy->sources);
    g_free(copy);
}

static void note_obstacle(Copy *copy, const Part *part)
{
    if (copy->confidence == CONFIDENCE_POSSIBLE && part->obstacle && !copy->obstacle) {
        copy->obstacle = part->obstacle;
        copy->obstructed = part->dataset;
    }
}

static double seconds_reading(const Part *source)
{
    const Access *access = source->access;
    double share = (double)source->elements / (double)MAX(region_elements(access->read), 1);
    return time_seconds(access->calls[TRACE_READ].busy) * MIN(share, 1);
}

static void add_copy(Copies *copies, const Part *target, const GArray *arrangement, Proof proof)
{
    Copy *copy = g_new0(Copy, 1);
    copy->target = target->versions->pdata[0];
    copy->sources = g_ptr_array_new();
    copy->pieces = g_array_new(FALSE, FALSE, sizeof(CopyPiece));
    copy->proof = proof;
    copy->confidence = confidence_of(proof);
    note_obstacle(copy, target);

    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (PlacedSource, placed, arrangement) {
        Part *source = placed->source;
        CopyPiece piece = {source->dataset, region_ref(source->region),
                           region_of_box(&placed->box)};
        g_array_append_val(copy->pieces, piece);
        FOR_EACH (Version, version, source->versions)
            if (g_hash_table_add(listed, version))
                g_ptr_array_add(copy->sources, version);
        copy->read_seconds += source->charged ? 0 : seconds_reading(source);
        source->charged = true;
        note_obstacle(copy, source);
    }
    g_ptr_array_add(copies->list, copy);
}

static int compare_last_writes(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(Version *const *)a)->last, (*(Version *const *)b)->last);
}

/* Tools edit a file by writing a new one in its place. Its sizes match whatever the edit was. */
static bool is_edit_in_place(const Part *target, const GArray *arrangement)
{
    const File *source = g_array_index(arrangement, PlacedSource, 0).source->dataset->file;
    const File *file = target->dataset->file;
    return arrangement->len == 1 && source != file && g_str_equal(source->path, file->path);
}

static void tally(GHashTable *counts, const void *key, int change)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + change;
    g_hash_table_insert(counts, (void *)key, GINT_TO_POINTER(count));
}

/* What a step read beyond what it wrote. */
typedef struct {
    GHashTable *by_elements, *by_name; /* names are interned */
} Surplus;

static void surplus_add(const Surplus *surplus, const Dataset *dataset, int64_t elements,
                        int change)
{
    tally(surplus->by_elements, GSIZE_TO_POINTER(elements), change);
    tally(surplus->by_name, dataset->name, change);
}

/* An output of the size of each of several inputs is more likely their sum than one of them. */
static bool may_combine(const Surplus *surplus, const Part *target, const GArray *arrangement)
{
    const char *name = g_array_index(arrangement, PlacedSource, 0).source->dataset->name;
    void *alike = g_hash_table_lookup(surplus->by_elements, GSIZE_TO_POINTER(target->elements));
    bool sole_namesake = name == target->dataset->name &&
                         GPOINTER_TO_INT(g_hash_table_lookup(surplus->by_name, name)) <= 0;
    return arrangement->len == 1 && GPOINTER_TO_INT(alike) > 0 && !sole_namesake;
}

static void search_step(Search *search, Step *step, const GPtrArray *outputs)
{
    g_autoptr(GPtrArray) sources = sources_of(search->lineage, step);
    g_autoptr(GHashTable) pools = pools_of(sources, search->reader);
    g_autoptr(GHashTable) by_elements = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    Surplus surplus = {by_elements, by_name};
    FOR_EACH (Part, source, sources)
        surplus_add(&surplus, source->dataset, source->elements, 1);
    FOR_EACH (Version, version, outputs)
        surplus_add(&surplus, version->dataset, region_elements(version->region), -1);

    FOR_EACH (Version, version, outputs) {
        g_autoptr(Part) target = target_of(search->lineage, version);
        Pool *pool = target ? g_hash_table_lookup(pools, GUINT_TO_POINTER(target->type)) : NULL;
        if (!pool || target->elements > pool->elements || target->elements < pool->fewest)
            continue;
        Proof proof;
        g_autoptr(GArray) arrangement = match(search, pool, target, &proof);
        if (!arrangement)
            g_ptr_array_add(search->differing, version);
        else if (proof != PROOF_COUNTS ||
                 !(step_is_known_to_compute(step) || is_edit_in_place(target, arrangement) ||
                   may_combine(&surplus, target, arrangement)))
            add_copy(search->copies, target, arrangement, proof);
    }
}

Copies *copies_find(const Lineage *lineage, const CopySearch *options)
{
    Copies *copies = g_new(Copies, 1);
    *copies =
        (Copies){g_ptr_array_new_with_free_func(copy_free), g_new0(Copy *, lineage->versions->len)};
    g_autoptr(Reader) reader = reader_new();
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    Search search = {lineage, copies, reader, options->budget, differing};
    FOR_EACH (Step, step, lineage->workflow->steps) {
        g_autoptr(GPtrArray) outputs = g_ptr_array_new();
        int64_t bytes = 0;
        FOR_EACH (Version, version, step_flow(lineage, step)->versions) {
            if (options->only && version->dataset->file != options->only)
                continue;
            g_ptr_array_add(outputs, version);
            bytes += version->bytes;
        }
        g_ptr_array_sort(outputs, compare_last_writes);
        if (outputs->len && list_length(step_flow(lineage, step)->uses) &&
            bytes >= options->min_bytes)
            search_step(&search, step, outputs);
    }
    drop_chance_copies(copies->list, differing, lineage, reader);
    FOR_EACH (Copy, copy, copies->list)
        copies->by_version[copy->target->index] = copy;
    progress_clear();
    return copies;
}

void copies_free(Copies *copies)
{
    g_ptr_array_unref(copies->list);
    g_free(copies->by_version);
    g_free(copies);
}
