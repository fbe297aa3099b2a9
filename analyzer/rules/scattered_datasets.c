/* scattered-datasets: a file's data is spread over very many tiny datasets. */
#include "findings/savings.h"
#include "rules/rule.h"

typedef struct {
    GPtrArray *datasets;
    int64_t bytes, largest;
    bool alike; /* in type and shape */
} Scatter;

static bool was_moved(const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset->accesses)
        if (access_moved_data(access))
            return true;
    return false;
}

static bool same_form(const Dataset *a, const Dataset *b)
{
    if (a->rank != b->rank || g_strcmp0(a->type, b->type) != 0)
        return false;
    return a->rank <= 0 || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

static void find_tiny(const Inquiry *inquiry, const File *file, Scatter *scatter)
{
    FOR_EACH (Dataset, dataset, file->datasets) {
        int64_t bytes = dataset_bytes(dataset, dataset_elements(dataset));
        if (dataset->coordinate || dataset->rank < 0 || !was_moved(dataset) ||
            bytes > threshold(inquiry, SCATTERED_MAX_BYTES))
            continue;
        g_ptr_array_add(scatter->datasets, dataset);
        scatter->bytes += bytes;
        scatter->largest = MAX(scatter->largest, bytes);
        scatter->alike &= same_form(dataset, g_ptr_array_index(scatter->datasets, 0));
    }
}

/* Each step would make one call in place of one for each dataset. */
static void count_savings(Finding *finding, const Facts *facts, const File *file,
                          const Scatter *scatter)
{
    const CostModel *costs = facts_costs(facts);
    FOR_EACH (Dataset, dataset, scatter->datasets) {
        FOR_EACH (Access, access, dataset->accesses) {
            int action = access->calls[TRACE_WRITE].count > 0 ? TRACE_WRITE : TRACE_READ;
            double left = access->calls[action].bytes * costs->per_byte[action] +
                          (costs->per_open + costs->per_call) / scatter->datasets->len;
            finding_save_transfers(finding, access, action,
                                   spent_on_transfers(facts, access, action).total - left, 0);
            if (access_moved_data(access))
                finding_add_step(finding, access->step);
        }
    }
    /* Closing the file writes and frees the metadata of all its datasets. */
    double share = (double)scatter->datasets->len / file->datasets->len;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->layer == TRACE_LAYER_HDF5)
            finding_save_opening(finding, opening,
                                 share *
                                     (spent_on_opening(facts, opening).total - costs->per_file));
}

static void advise(Finding *finding, const Scatter *scatter)
{
    const Dataset *first = g_ptr_array_index(scatter->datasets, 0);
    if (!scatter->alike || first->rank >= TRACE_MAX_RANK) {
        finding_advise(finding, (Advice){.kind = ADVICE_JOIN_DATASETS});
        return;
    }
    int64_t shape[TRACE_MAX_RANK] = {scatter->datasets->len};
    for (int axis = 0; axis < first->rank; axis++)
        shape[axis + 1] = first->shape[axis];
    finding_advise(
        finding, (Advice){.kind = ADVICE_STACK_DATASETS, .rank = first->rank + 1, .shape = shape});
}

static void report(Inquiry *inquiry, File *file, const Scatter *scatter)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_file(finding, file);
    finding->likeness = g_strdup("");
    count_savings(finding, inquiry->facts, file, scatter);
    const Dataset *first = scatter->datasets->pdata[0];
    const Access *making =
        first->creator ? workflow_find_access(workflow, first->creator, first) : NULL;
    finding->site = making ? making->opened_at : NULL;

    Traffic traffic = file_hdf5_traffic(file);
    Tally metadata = traffic_of_kind(&traffic, TRACE_METADATA);
    finding_save_storage(finding, metadata.bytes * scatter->datasets->len / file->datasets->len);

    finding->message = g_strdup_printf("%s holds %s of at most %s each.", say_file(workflow, file),
                                       say_count(scatter->datasets->len, "dataset").text,
                                       say_bytes(scatter->largest).text);
    finding_add_evidence(finding, "Their %s of values came with %s of metadata in %s.",
                         say_bytes(scatter->bytes).text, say_bytes(metadata.bytes).text,
                         say_count(metadata.count, "request").text);
    advise(finding, scatter);
    json_object_set_new(finding->details, "datasets", json_integer(scatter->datasets->len));
}

static void run(Inquiry *inquiry)
{
    double least = MAX(2, threshold(inquiry, SCATTERED_MIN_DATASETS));
    FOR_EACH (File, file, inquiry->workflow->files) {
        if (list_length(file->datasets) < least || file->in_memory)
            continue;
        g_autoptr(GPtrArray) datasets = g_ptr_array_new();
        Scatter scatter = {.datasets = datasets, .alike = true};
        find_tiny(inquiry, file, &scatter);
        if (datasets->len >= least)
            report(inquiry, file, &scatter);
    }
}

const Rule scattered_datasets_rule = {
    .name = "scattered-datasets",
    .finds = "Very many tiny datasets in a file",
    .advises = "One dataset or table",
    .explanation =
        "Counts the tiny datasets of each file that were read or written. Coordinates, and "
        "datasets that were only opened, do not count. The saving is what creating, opening and "
        "moving them took, less what one dataset with the same values would take.",
    .run = run,
};
