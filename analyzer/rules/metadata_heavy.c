/* metadata-heavy: chunks so small that their index rivals their values. */
#include "facts/chunking.h"
#include "findings/savings.h"
#include "rules/rule.h"

#define GOOD_CHUNK_BYTES (64 * 1024)

/* In HDF5's default format an entry holds a size, a filter mask, an address and an offset for each
 * axis and one more. Nodes that grow at the end are left about nine tenths full. */
#define ENTRY_BYTES(rank) ((24 + 8 * (rank)) / 0.9)

/* However few its chunks, an index has a root node with room for 64 entries. */
#define ROOT_BYTES(rank) (64 * (24 + 8 * (rank)))

typedef struct {
    Dataset *dataset;
    double chunks, index_bytes;
} Indexed;

/* A coordinate that has chunks lies along an axis that may grow. */
static bool needs_chunks(const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset->accesses)
        if (access->calls[TRACE_RESIZE].count > 0)
            return true;
    return dataset->filters || dataset->coordinate;
}

static int64_t most_metadata_of_one_opening(const File *file)
{
    int64_t most = 0;
    FOR_EACH (Opening, opening, file->openings)
        most = MAX(most, traffic_of_kind(&opening->traffic, TRACE_METADATA).bytes);
    return most;
}

/* Only a contiguous layout saves the root, and only its maker shows that a dataset never grows. */
static double least_index(const Indexed *indexed)
{
    const Dataset *dataset = indexed->dataset;
    bool avoidable = indexed->chunks > 0 && dataset->creator && !needs_chunks(dataset);
    return avoidable ? ROOT_BYTES(dataset->rank) : 0;
}

/* Newer formats have no such roots, which shows in the file's requests. */
static void count_roots(GArray *indexes, const File *file)
{
    double total = 0;
    FOR_EACH_VALUE (Indexed, indexed, indexes)
        total += least_index(indexed);
    if (total > most_metadata_of_one_opening(file))
        return;
    FOR_EACH_VALUE (Indexed, indexed, indexes)
        indexed->index_bytes = MAX(indexed->index_bytes, least_index(indexed));
}

/* Metadata writes do not say whose they are, so each index is worked out from its chunks, and
 * scaled down if the file's requests show that it is leaner, as newer formats are. */
static GArray *estimate_indexes(const File *file, int64_t *metadata_bytes)
{
    GArray *indexes = g_array_new(false, false, sizeof(Indexed));
    double total = 0;
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (chunk_bytes(dataset) == 0)
            continue;
        Indexed indexed = {.dataset = dataset};
        indexed.chunks =
            (double)elements_moved(dataset) * dataset->element_size / chunk_bytes(dataset);
        indexed.index_bytes = indexed.chunks * ENTRY_BYTES(dataset->rank);
        total += indexed.index_bytes;
        g_array_append_val(indexes, indexed);
    }
    Traffic traffic = file_hdf5_traffic(file);
    *metadata_bytes = traffic_of_kind(&traffic, TRACE_METADATA).bytes;
    if (*metadata_bytes > 0 && *metadata_bytes < total)
        FOR_EACH_VALUE (Indexed, indexed, indexes)
            indexed->index_bytes *= *metadata_bytes / total;
    count_roots(indexes, file);
    return indexes;
}

static bool has_many_chunks(const Inquiry *inquiry, const Indexed *indexed)
{
    return indexed->chunks >= threshold(inquiry, METADATA_MIN_CHUNKS);
}

/* Finding a small chunk takes longer than moving it, however lean the index is. */
static bool is_heavy(const Inquiry *inquiry, const Indexed *indexed)
{
    const Dataset *dataset = indexed->dataset;
    double size = (double)chunk_bytes(dataset);
    if (dataset->variable || indexed->chunks <= 0)
        return false;
    if (has_many_chunks(inquiry, indexed) && size < threshold(inquiry, METADATA_SMALL_CHUNK))
        return true;
    return !dataset->coordinate &&
           indexed->index_bytes >= threshold(inquiry, METADATA_MIN_RATIO) * indexed->chunks * size;
}

/* A dataset with few chunks matters only as one of many. */
static GPtrArray *find_heavy(const Inquiry *inquiry, const GArray *indexes)
{
    double total = 0;
    FOR_EACH_VALUE (Indexed, indexed, indexes)
        if (is_heavy(inquiry, indexed) && !has_many_chunks(inquiry, indexed))
            total += indexed->index_bytes;
    bool add_up = total >= threshold(inquiry, METADATA_MIN_BYTES);

    GPtrArray *heavy = g_ptr_array_new();
    FOR_EACH_VALUE (Indexed, indexed, indexes)
        if (is_heavy(inquiry, indexed) && (add_up || has_many_chunks(inquiry, indexed)))
            g_ptr_array_add(heavy, indexed);
    return heavy;
}

static void count_savings(Finding *finding, const Facts *facts, const Indexed *indexed)
{
    const CostModel *costs = facts_costs(facts);
    const Dataset *dataset = indexed->dataset;
    double index_per_byte = indexed->index_bytes / (indexed->chunks * chunk_bytes(dataset));
    FOR_EACH (Access, access, dataset->accesses) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            Tally calls = access->calls[action];
            if (calls.count == 0)
                continue;
            double left = cost_of_calls(costs, dataset, action, calls.count, calls.bytes) +
                          access->opens * costs->per_open;
            Spent spent = spent_on_transfers(facts, access, action);
            finding_save_transfers(
                finding, access, action, spent.total - spent.inferred - left,
                (int64_t)MIN(indexed->index_bytes, calls.bytes * index_per_byte));
            if (!dataset->creator)
                finding_add_step(finding, access->step);
        }
    }
    if (dataset->creator)
        finding_add_step(finding, dataset->creator);
}

static void advise(Finding *finding)
{
    json_t *layouts = json_array();
    FOR_EACH_VALUE (Subject, subject, finding->subjects) {
        const Dataset *dataset = subject->dataset;
        int64_t chunks[TRACE_MAX_RANK];
        memcpy(chunks, dataset->chunks, dataset->rank * sizeof *chunks);
        chunks_fit(dataset, chunks, -1, GOOD_CHUNK_BYTES, 2 * GOOD_CHUNK_BYTES);
        bool chunked = needs_chunks(dataset);
        finding_advise(finding, (Advice){.kind = ADVICE_FEWER_CHUNKS,
                                         .dataset = dataset,
                                         .rank = dataset->rank,
                                         .shape = chunked ? chunks : NULL});
        json_t *layout = subject_json(dataset->file, dataset);
        json_object_set_new(layout, "chunks", chunked ? chunks_json(dataset, chunks) : json_null());
        json_array_append_new(layouts, layout);
    }
    json_object_set_new(finding->details, "layouts", layouts);
}

static void report(Inquiry *inquiry, const File *file, const GPtrArray *heavy,
                   int64_t metadata_bytes)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    double chunks = 0, index_bytes = 0, bytes = 0;
    FOR_EACH (Indexed, indexed, heavy) {
        Dataset *dataset = indexed->dataset;
        finding_add_dataset(finding, dataset);
        count_savings(finding, inquiry->facts, indexed);
        g_ptr_array_add(names, (void *)(dataset->name ? dataset->name : "an unnamed dataset"));
        chunks += indexed->chunks;
        index_bytes += indexed->index_bytes;
        bytes += indexed->chunks * chunk_bytes(dataset);
    }
    chunks = MAX(chunks, heavy->len);
    finding->message = g_strdup_printf(
        "%s keeps %s in %s of about %s.", say_file(workflow, file), say_list(workflow, names),
        say_count((int64_t)chunks, "chunk").text, say_bytes((int64_t)(bytes / chunks)).text);
    finding_add_evidence(finding, "About %s of index stands beside %s of values.",
                         say_bytes((int64_t)index_bytes).text, say_bytes((int64_t)bytes).text);
    if (metadata_bytes > 0)
        finding_add_evidence(finding, "The file's metadata requests moved %s.",
                             say_bytes(metadata_bytes).text);
    advise(finding);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files) {
        if (!file->format->uses_libhdf5 || file->in_memory)
            continue;
        int64_t metadata_bytes;
        g_autoptr(GArray) indexes = estimate_indexes(file, &metadata_bytes);
        g_autoptr(GPtrArray) heavy = find_heavy(inquiry, indexes);
        if (heavy->len > 0)
            report(inquiry, file, heavy, metadata_bytes);
    }
}

const Rule metadata_heavy_rule = {
    .name = "metadata-heavy",
    .finds = "Index and metadata rival the data",
    .advises = "Contiguous layout or larger chunks",
    .explanation =
        "Sizes each dataset's chunk index from the chunks that were read or written, checks that "
        "against the file's metadata requests, and compares it with the values. It advises larger "
        "chunks for data that grows or is filtered, and otherwise none. Coordinates count "
        "only if they have very many chunks, as a time axis in chunks of one does.",
    .run = run,
};
