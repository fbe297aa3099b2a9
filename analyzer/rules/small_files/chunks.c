/* small-files: Zarr arrays whose chunks are tiny, and the shape that they should have. */
#include "rules/small_files/small_files.h"

#include <math.h>
#include <string.h>

/* The arrays of one name that one stage made, or was the first to use: a store for each rank. */
typedef struct {
    GPtrArray *arrays; /* ChunkFiles */
    ChunkFiles sum;
} Family;

double small_files_count_chunks(const Box *box, const int64_t *chunks)
{
    double count = 1;
    for (int axis = 0; axis < box->rank; axis++) {
        int64_t last = box->start[axis] + MAX(box->length[axis], 1) - 1;
        int64_t along = last / chunks[axis] - box->start[axis] / chunks[axis] + 1;
        count *= (double)along;
    }
    return count;
}

static double count_in_shape(const Dataset *dataset, const int64_t *chunks)
{
    Box whole = {.rank = dataset->rank};
    memcpy(whole.length, dataset->shape, dataset->rank * sizeof *whole.length);
    return small_files_count_chunks(&whole, chunks);
}

static double bytes_of_chunk(const ChunkFiles *array, const int64_t *chunks)
{
    const Dataset *dataset = array->dataset;
    double bytes = dataset->variable ? (double)array->bytes / (double)MAX(array->files, 1)
                                     : (double)dataset->element_size;
    for (int axis = 0; axis < dataset->rank; axis++)
        bytes *= (double)chunks[axis] / (dataset->variable ? (double)dataset->chunks[axis] : 1);
    return bytes;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void add_cuts(const Dataset *dataset, const Region *part, int64_t *cuts)
{
    Box box;
    region_bounds(part, &box);
    for (int axis = 0; part && axis < box.rank; axis++) {
        int64_t end = box.start[axis] + box.length[axis];
        cuts[axis] = common_divisor(cuts[axis], box.start[axis]);
        if (end < dataset->shape[axis])
            cuts[axis] = common_divisor(cuts[axis], end);
    }
}

/* Two writers of one chunk lose each other's values. So for each axis this finds the spacing on
 * which all borders between writers lie, or 0 if there are none. Returns the number of writers. */
static guint find_cuts(const Workflow *workflow, const Dataset *dataset, int64_t *cuts)
{
    guint writers = 0;
    FOR_EACH (Access, access, dataset->accesses) {
        g_autoptr(GHashTable) by_process = g_hash_table_new(NULL, NULL);
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            if (operation->action != TRACE_WRITE)
                continue;
            Process *process = workflow_thread(workflow, operation->thread)->process;
            if (!g_hash_table_contains(by_process, process))
                g_hash_table_insert(by_process, process, region_builder_new());
            region_builder_add_operation(g_hash_table_lookup(by_process, process), operation,
                                         dataset);
        }
        g_autoptr(GList) builders = g_hash_table_get_values(by_process);
        for (GList *builder = builders; builder; builder = builder->next, writers++) {
            g_autoptr(Region) part = region_builder_finish(builder->data);
            add_cuts(dataset, part, cuts);
        }
    }
    return writers;
}

/* The next length along an axis: a multiple of `length` that keeps to `cut`; 0 if there is none. */
static int64_t next_length(int64_t length, int64_t extent, int64_t cut)
{
    enum { LARGEST_FACTOR_TRIED = 1000 };
    if (length >= extent || (cut && length >= cut))
        return 0;
    if (!cut)
        return MIN(length * 2, extent);
    for (int64_t factor = 2; factor <= LARGEST_FACTOR_TRIED; factor++)
        if (cut / length % factor == 0)
            return length * factor;
    return cut;
}

static void grow(const ChunkFiles *array, const int64_t *cuts, double target, int64_t *chunks)
{
    const Dataset *dataset = array->dataset;

    memcpy(chunks, dataset->chunks, dataset->rank * sizeof *chunks);
    while (bytes_of_chunk(array, chunks) < target) {
        int best = -1;
        for (int axis = 0; axis < dataset->rank; axis++)
            if (next_length(chunks[axis], dataset->shape[axis], cuts[axis]) &&
                (best < 0 ||
                 dataset->shape[axis] / chunks[axis] > dataset->shape[best] / chunks[best]))
                best = axis;
        if (best < 0)
            return;
        chunks[best] = next_length(chunks[best], dataset->shape[best], cuts[best]);
    }
}

static int64_t count_files(const Family *family, const int64_t *chunks)
{
    double files = 0;
    FOR_EACH (ChunkFiles, array, family->arrays)
        files += fmin(count_in_shape(array->dataset, chunks), (double)array->files);
    return (int64_t)files;
}

static void add_steps(Finding *finding, const Dataset *dataset)
{
    if (dataset->creator)
        finding_add_step(finding, dataset->creator);
    else
        FOR_EACH (Access, access, dataset->accesses)
            finding_add_step(finding, access->step);
}

static void report_family(Inquiry *inquiry, const Family *family)
{
    const Workflow *workflow = inquiry->workflow;
    const ChunkFiles *sample = g_ptr_array_index(family->arrays, 0);
    const Dataset *dataset = sample->dataset;
    int64_t cuts[TRACE_MAX_RANK] = {0}, no_cuts[TRACE_MAX_RANK] = {0}, chunks[TRACE_MAX_RANK];
    double target = threshold(inquiry, SMALL_FILES_CHUNK_BYTES);
    int64_t files = family->sum.files;

    bool has_cuts = find_cuts(workflow, dataset, cuts) > 1;
    grow(sample, has_cuts ? cuts : no_cuts, target, chunks);
    bool crosses_cuts = has_cuts && count_files(family, chunks) * 2 > files;
    if (crosses_cuts)
        grow(sample, no_cuts, target, chunks);
    int64_t fewer = count_files(family, chunks);
    if (fewer * 2 > files)
        return;

    Finding *finding = small_files_add(inquiry, files, fewer);
    double share = 1 - (double)fewer / (double)files;
    FOR_EACH (ChunkFiles, array, family->arrays) {
        finding_add_dataset(finding, array->dataset);
        add_steps(finding, array->dataset);
        FOR_EACH (File, file, array->last)
            small_files_save(finding, inquiry->facts, file, share);
        small_files_save_calls(finding, inquiry->facts, array->dataset, share);
    }
    small_files_note_chunks(finding, dataset->rank, chunks);
    g_autofree char *others =
        family->arrays->len > 1
            ? g_strdup_printf(" and its like in %s",
                              say_count(family->arrays->len - 1, "other store").text)
            : g_strdup("");
    finding->message = g_strdup_printf(
        "%s %s %s%s as %s of %s on average, in chunks of %s.", say_steps(workflow, finding->steps),
        dataset->creator ? "made" : "used", say_dataset(workflow, dataset), others,
        say_count(files, "file").text, say_bytes(family->sum.bytes / files).text,
        say_shape(workflow, dataset->rank, dataset->chunks));
    finding_advise(finding, (Advice){.kind = ADVICE_FEWER_CHUNK_FILES,
                                     .rank = dataset->rank,
                                     .shape = chunks,
                                     .count = fewer,
                                     .flags = crosses_cuts});
    finding->likeness =
        g_strdup_printf("chunks %s", say_shape(workflow, dataset->rank, dataset->chunks));
}

static char *family_key(const Dataset *dataset)
{
    const Access *first = dataset->accesses ? g_ptr_array_index(dataset->accesses, 0) : NULL;
    const Step *step = dataset->creator ? dataset->creator : first ? first->step : NULL;
    return step ? g_strdup_printf("%u %d %s", step->stage->index, dataset->rank, dataset->name)
                : NULL;
}

static void family_free(void *pointer)
{
    Family *family = pointer;
    g_ptr_array_unref(family->arrays);
    g_free(family);
}

void small_files_report_chunks(Inquiry *inquiry, const GArray *arrays)
{
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH_VALUE (ChunkFiles, array, arrays) {
        const int64_t *chunks = array->dataset->chunks;
        g_autofree char *key = family_key(array->dataset);
        if (!key || !chunks ||
            bytes_of_chunk(array, chunks) >= threshold(inquiry, SMALL_FILES_SMALL_BYTES))
            continue;
        Family *family = g_hash_table_lookup(by_key, key);
        if (!family) {
            family = g_new0(Family, 1);
            family->arrays = g_ptr_array_new();
            g_ptr_array_add(families, family);
            g_hash_table_insert(by_key, g_steal_pointer(&key), family);
        }
        g_ptr_array_add(family->arrays, array);
        family->sum.files += array->files;
        family->sum.bytes += array->bytes;
    }
    FOR_EACH (Family, family, families)
        if ((double)family->sum.files >= MAX(threshold(inquiry, SMALL_FILES_MIN_FILES), 2))
            report_family(inquiry, family);
}
