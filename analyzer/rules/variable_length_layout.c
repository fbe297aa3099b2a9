/* variable-length-layout: each element is an object of its own in the file's global heaps.
 *
 * Chunking changes only where the 16-byte references to those objects lie, and measures no faster
 * (bench/variable_length.py). One flat dataset with offsets does, so that is the only advice. */
#include "findings/savings.h"
#include "rules/rule.h"

#define OFFSET_BYTES 8

/* Heaps that are still cached are written when the file closes. */
static double closing_seconds(const CostModel *costs, const Access *access)
{
    const File *file = access->dataset->file;
    bool by_step = list_length(access->step->openings) < list_length(file->openings);
    const GPtrArray *openings = by_step ? access->step->openings : file->openings;
    double seconds = 0, bytes = 0;
    FOR_EACH (Opening, opening, openings) {
        if (opening->file != file || opening->step != access->step ||
            !(opening->mode & TRACE_MODE_WRITE))
            continue;
        seconds += MAX(0, time_seconds(opening->busy) - costs->per_file);
        bytes += opening->traffic.of[TRACE_WRITE][TRACE_RAW].bytes;
    }
    return bytes > 0 ? seconds * MIN(1, access->calls[TRACE_WRITE].bytes / bytes) : 0;
}

static void count_savings(Finding *finding, const Facts *facts, Access *access)
{
    const CostModel *costs = facts_costs(facts);
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        Tally calls = access->calls[action];
        if (calls.count == 0)
            continue;
        int64_t elements = region_elements(action == TRACE_READ ? access->read : access->written);
        /* The offsets are one more dataset, moved in one call. Filters never reach the heaps. */
        bool writes = action == TRACE_WRITE;
        double left = (double)(writes ? 2 : calls.count + 1) * costs->per_call +
                      2 * access->opens * costs->per_open +
                      (calls.bytes + OFFSET_BYTES * elements) * costs->per_byte[action];
        Spent spent = spent_on_transfers(facts, access, action);
        /* The writer joins its elements and writes once; a reader may go on taking one at a time.
         */
        double seconds = spent.total + (writes ? closing_seconds(costs, access) : -spent.inferred);
        finding_save_transfers(finding, access, action, seconds - left, 0);
        finding_add_step(finding, access->step);
    }
}

static void report(Inquiry *inquiry, const File *file, const GPtrArray *datasets)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int64_t elements = 0, bytes = 0;
    FOR_EACH (Dataset, dataset, datasets) {
        finding_add_dataset(finding, dataset);
        FOR_EACH (Access, access, dataset->accesses)
            count_savings(finding, inquiry->facts, access);
        g_ptr_array_add(names, (void *)(dataset->name ? dataset->name : "an unnamed dataset"));
        elements += elements_moved(dataset);
        bytes += dataset_bytes(dataset, elements_moved(dataset));
    }
    finding->message = g_strdup_printf(
        "%s scatters %s over %s of about %s.", say_file(workflow, file), say_list(workflow, names),
        say_count(elements, "heap object").text, say_bytes(bytes / MAX(1, elements)).text);

    Traffic traffic = file_hdf5_traffic(file);
    Tally requests = traffic_of_kind(&traffic, TRACE_RAW);
    finding_add_evidence(finding, "They hold %s, and the file's data moved in %s.",
                         say_bytes(bytes).text, say_count(requests.count, "request").text);
    finding_advise(finding, (Advice){.kind = ADVICE_FLATTEN});
    /* Short strings are most often names, and are worth their convenience. */
    if (bytes < threshold(inquiry, VARIABLE_LABEL_BYTES) * elements)
        finding->severity = SEVERITY_NOTE;
}

static bool is_scattered(const Inquiry *inquiry, const Dataset *dataset)
{
    if (!dataset->variable || dataset->coordinate || dataset->mappings)
        return false;
    int64_t elements = elements_moved(dataset);
    int64_t bytes = dataset_bytes(dataset, elements);
    if (elements < MAX(1, threshold(inquiry, VARIABLE_MIN_ELEMENTS)) ||
        bytes > threshold(inquiry, VARIABLE_MAX_ELEMENT_BYTES) * elements)
        return false;
    return bytes >= threshold(inquiry, VARIABLE_MIN_BYTES) ||
           elements >= threshold(inquiry, VARIABLE_MANY_ELEMENTS);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files) {
        if (!file->format->uses_libhdf5 || file->in_memory)
            continue;
        g_autoptr(GPtrArray) datasets = g_ptr_array_new();
        FOR_EACH (Dataset, dataset, file->datasets)
            if (is_scattered(inquiry, dataset))
                g_ptr_array_add(datasets, dataset);
        if (datasets->len > 0)
            report(inquiry, file, datasets);
    }
}

const Rule variable_length_layout_rule = {
    .name = "variable-length-layout",
    .finds = "Variable-length data causes scattered I/O",
    .advises = "One flat dataset and its offsets",
    .explanation =
        "HDF5 keeps each variable-length element as an object in a heap, and converts, copies and "
        "looks up each one. This reports datasets in which many such elements were moved, unless "
        "each is large enough to make a good request. Labels give a note at most. "
        "Chunking moves only the references to the objects, and is never advised.",
    .run = run,
};
