/* small-files: data spread over many files, each of which costs a round of metadata calls. */
#include "rules/small_files/small_files.h"

#include <string.h>

/* Small files that one stage made, or was the first to open, in like places. */
typedef struct {
    GPtrArray *files;
    int64_t bytes;
} Heap;

Finding *small_files_add(Inquiry *inquiry, int64_t files, int64_t fewer)
{
    bool many = (double)files >= threshold(inquiry, SMALL_FILES_WARN_FILES);
    Finding *finding =
        inquiry_add(inquiry, many ? SEVERITY_WARNING : SEVERITY_NOTE, CONFIDENCE_LIKELY);

    finding_add_unseen(finding, "The time to list, copy and remove them, and what they would cost "
                                "on another file system.");
    json_object_set_new(finding->details, "files", json_integer(files));
    json_object_set_new(finding->details, "proposed_files", json_integer(fewer));
    return finding;
}

void small_files_save(Finding *finding, const Facts *facts, const File *file, double share)
{
    FOR_EACH (Opening, opening, file->openings)
        finding_save_opening(finding, opening, share * spent_on_opening(facts, opening).total);
}

void small_files_save_calls(Finding *finding, const Facts *facts, const Dataset *dataset,
                            double share)
{
    FOR_EACH (Access, access, dataset->accesses) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            Spent spent = spent_on_transfers(facts, access, action);
            finding_save_transfers(finding, access, action,
                                   share * (spent.total - spent.of[WORK_FILTER]), 0);
        }
    }
}

void small_files_note_chunks(Finding *finding, int rank, const int64_t *chunks)
{
    json_t *lengths = json_array();
    for (int axis = 0; axis < rank; axis++)
        json_array_append_new(lengths, json_integer(chunks[axis]));
    json_object_set_new(finding->details, "proposed_chunks", lengths);
}

static Step *step_of(const File *file)
{
    if (file->creator)
        return file->creator;
    FOR_EACH (Dataset, dataset, file->datasets)
        FOR_EACH (Access, access, dataset->accesses)
            return access->step;
    return NULL;
}

/* Folders that differ only in their numbers count as one. */
static char *heap_key(const File *file, const Step *step)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *pattern = name_pattern(folder);
    const char *suffix = strrchr(last_component(file->path), '.');
    return g_strdup_printf("%u %s %d %s%s", step->stage->index, file->format->name,
                           file->creator != NULL, pattern,
                           suffix && !g_ascii_isdigit(suffix[1]) ? suffix : "");
}

static void heap_free(void *pointer)
{
    Heap *heap = pointer;
    g_ptr_array_unref(heap->files);
    g_free(heap);
}

static GPtrArray *find_heaps(const Inquiry *inquiry)
{
    GPtrArray *heaps = g_ptr_array_new_with_free_func(heap_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (File, file, inquiry->workflow->files) {
        const Step *step = step_of(file);
        if (!step || !file->datasets || file->whole || file->in_memory || file->successor ||
            file->stamp.size < 0 ||
            (double)file->stamp.size >= threshold(inquiry, SMALL_FILES_SMALL_BYTES))
            continue;
        g_autofree char *key = heap_key(file, step);
        Heap *heap = g_hash_table_lookup(by_key, key);
        if (!heap) {
            heap = g_new0(Heap, 1);
            heap->files = g_ptr_array_new();
            g_ptr_array_add(heaps, heap);
            g_hash_table_insert(by_key, g_steal_pointer(&key), heap);
        }
        g_ptr_array_add(heap->files, file);
        heap->bytes += file->stamp.size;
    }
    return heaps;
}

/* The largest dataset that could be stacked along a new first axis. */
static const Dataset *largest_dataset(const File *file)
{
    const Dataset *largest = NULL;
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (dataset->kind == DATASET_BYTES || dataset->rank < 0 || dataset->rank >= TRACE_MAX_RANK)
            continue;
        int64_t best = largest ? dataset_bytes(largest, dataset_elements(largest)) : 0;
        if (dataset_bytes(dataset, dataset_elements(dataset)) > best)
            largest = dataset;
    }
    return largest;
}

static void advise_stacking(const Inquiry *inquiry, Finding *finding, Advice advice, int64_t rows)
{
    const Dataset *dataset = advice.dataset;
    int64_t chunks[TRACE_MAX_RANK];
    if (dataset) {
        double row_bytes = (double)dataset_bytes(dataset, dataset_elements(dataset));
        double fitting = threshold(inquiry, SMALL_FILES_CHUNK_BYTES) / row_bytes;
        chunks[0] = (int64_t)CLAMP(fitting, 1, (double)rows);
        memcpy(chunks + 1, dataset->shape, dataset->rank * sizeof *chunks);
        advice.rank = dataset->rank + 1;
        advice.shape = chunks;
        small_files_note_chunks(finding, advice.rank, chunks);
    }
    finding_advise(finding, advice);
}

static void report_heap(Inquiry *inquiry, const Heap *heap)
{
    const Workflow *workflow = inquiry->workflow;
    const File *sample = g_ptr_array_index(heap->files, 0);
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    int64_t files = heap->files->len;

    FOR_EACH (File, file, heap->files)
        if (file->creator && file->openings)
            g_hash_table_add(writers, ((Opening *)file->openings->pdata[0])->process);
    /* A file for each process needs no locks; a process for each file needs a gathering step. */
    int64_t fewer = g_hash_table_size(writers);
    bool by_process = fewer > 1 && fewer * 2 <= files;
    if (!by_process)
        fewer = 1;

    Finding *finding = small_files_add(inquiry, files, fewer);
    double share = 1 - (double)fewer / (double)files;
    FOR_EACH (File, file, heap->files) {
        finding_add_file(finding, file);
        small_files_save(finding, inquiry->facts, file, share);
        FOR_EACH (Dataset, dataset, file->datasets)
            small_files_save_calls(finding, inquiry->facts, dataset, share);
        finding_add_step(finding, step_of(file));
    }
    Advice join = {.kind = ADVICE_JOIN_FILES,
                   .dataset = largest_dataset(sample),
                   .count = fewer,
                   .flags = by_process};
    advise_stacking(inquiry, finding, join, files / fewer);
    finding->message =
        g_strdup_printf("%s %s %s of %s on average, such as %s.",
                        say_steps(workflow, finding->steps), sample->creator ? "wrote" : "read",
                        say_count(files, sample->format->is_store ? "store" : "file").text,
                        say_bytes(heap->bytes / files).text, say_file(workflow, sample));
    finding->likeness = heap_key(sample, step_of(sample));
}

static void count_chunk_file(ChunkFiles *array, File *file)
{
    int64_t bytes = MAX(file->stamp.size, 0);

    array->writes += file->creator != NULL;
    if (!file->successor) {
        list_add(&array->last, file);
        array->files++;
        array->bytes += bytes;
    } else if (file->creator) {
        array->replaced_bytes += bytes;
        list_add(&array->replaced, file);
    }
}

static void chunk_files_clear(void *pointer)
{
    g_clear_pointer(&((ChunkFiles *)pointer)->last, g_ptr_array_unref);
    g_clear_pointer(&((ChunkFiles *)pointer)->replaced, g_ptr_array_unref);
}

static GArray *count_chunk_files(const Workflow *workflow)
{
    GArray *arrays = g_array_new(FALSE, TRUE, sizeof(ChunkFiles));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    g_array_set_clear_func(arrays, chunk_files_clear);
    FOR_EACH (File, file, workflow->files) {
        if (!file->chunk_of)
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, file->chunk_of));
        if (!place) {
            place = g_array_append_vals(arrays, &(ChunkFiles){.dataset = file->chunk_of}, 1)->len;
            g_hash_table_insert(places, file->chunk_of, GUINT_TO_POINTER(place));
        }
        count_chunk_file(&g_array_index(arrays, ChunkFiles, place - 1), file);
    }
    return arrays;
}

static void run(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) heaps = find_heaps(inquiry);
    g_autoptr(GArray) arrays = count_chunk_files(inquiry->workflow);

    FOR_EACH (Heap, heap, heaps)
        if (heap->files->len >= MAX(threshold(inquiry, SMALL_FILES_MIN_FILES), 2))
            report_heap(inquiry, heap);
    small_files_report_chunks(inquiry, arrays);
    small_files_report_rewrites(inquiry, arrays);
}

const Rule small_files_rule = {
    .name = "small-files",
    .finds = "Data spread over many small files, and chunks that are written again and again",
    .advises = "A chunk shape and the number of files that it gives; writing whole chunks",
    .explanation =
        "Counts the small HDF5 and plain files that one stage makes or reads in like folders, and "
        "the chunk files of Zarr arrays that have one name and one stage, in however many stores. "
        "The proposed chunks grow along the axis that has the most of them, and stay within one "
        "writer's part where that is enough. It is silent below min-files, and where larger "
        "chunks would not halve the count. Chunks of Zarr or HDF5 count as rewritten when each "
        "reached the disk several times on average.",
    .run = run,
};
