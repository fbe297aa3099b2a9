/* padded-chunks: chunks reach far past the dataset's edge, and what lies there is moved too. */
#include "facts/chunking.h"
#include "facts/effort.h"
#include "findings/savings.h"
#include "rules/rule.h"

#define LEAST_CHUNK_BYTES (256 * 1024)
#define MOST_CHUNK_BYTES (4 * 1024 * 1024)

/* As many chunks along each axis, but with the least to spare. Returns how many times larger the
 * present ones are. */
static double trim(const Dataset *dataset, int64_t *chunks)
{
    for (int axis = 0; axis < dataset->rank; axis++) {
        int64_t length = MAX(1, dataset->shape[axis]);
        int64_t count = (length - 1) / dataset->chunks[axis] + 1;
        chunks[axis] = (length - 1) / count + 1;
    }
    return chunks_size(dataset, dataset->chunks) / chunks_size(dataset, chunks);
}

/* HDF5 may write only the wanted part of a chunk that has no filter. */
static double bytes_handled(const Access *access, int action)
{
    const Dataset *dataset = access->dataset;
    Tally requests = access_requests(access, action, action);
    return dataset->filters ? (double)requests.count * chunks_size(dataset, dataset->chunks)
                            : (double)requests.bytes;
}

static void report(Inquiry *inquiry, Dataset *dataset, int64_t *chunks, double share,
                   double handled)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_dataset(finding, dataset);
    FOR_EACH (Access, access, dataset->accesses) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            if (access->calls[action].count == 0)
                continue;
            Spent spent = spent_on_transfers(inquiry->facts, access, action);
            finding_save_transfers(
                finding, access, action, share * spent_on_chunks(&spent),
                (int64_t)(share * (double)access_requests(access, action, action).bytes));
            finding_add_step(finding, dataset->creator ? dataset->creator : access->step);
        }
    }
    finding->message = g_strdup_printf(
        "%s has the shape %s and chunks of %s, which are %.0f%% padding.",
        say_dataset(workflow, dataset), say_shape(workflow, dataset->rank, dataset->shape),
        say_shape(workflow, dataset->rank, dataset->chunks), 100 * share);
    finding_add_evidence(finding, "Chunks of %s in all were moved, and it holds %s.",
                         say_bytes((int64_t)handled).text,
                         say_bytes(dataset_bytes(dataset, dataset_elements(dataset))).text);
    finding_add_unseen(finding, "Whether a longer run would fill them.");
    chunks_fit(dataset, chunks, -1, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    json_object_set_new(finding->details, "chunks", chunks_json(dataset, chunks));
    finding_advise(finding,
                   (Advice){.kind = ADVICE_RECHUNK, .rank = dataset->rank, .shape = chunks});
}

static void judge(Inquiry *inquiry, Dataset *dataset)
{
    int64_t chunks[TRACE_MAX_RANK];
    if (!dataset->chunks || dataset->variable || dataset_is_sharded(dataset))
        return;
    double factor = trim(dataset, chunks), handled = 0, asked = 0;
    FOR_EACH (Access, access, dataset->accesses) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            handled += bytes_handled(access, action);
            asked += (double)access->calls[action].bytes;
        }
    }
    factor = MIN(factor, handled / MAX(1, asked));
    double share = 1 - 1 / MAX(1, factor);
    if (factor >= threshold(inquiry, PADDED_MIN_FACTOR) &&
        share * handled >= threshold(inquiry, PADDED_MIN_BYTES))
        report(inquiry, dataset, chunks, share, handled);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Dataset, dataset, inquiry->workflow->datasets)
        judge(inquiry, dataset);
}

const Rule padded_chunks_rule = {
    .name = "padded-chunks",
    .finds = "Chunks that are mostly padding",
    .advises = "Chunks that fit the dataset's shape",
    .explanation =
        "A chunk is filled, packed and stored whole, however far it reaches past the dataset's "
        "edge; libraries guess long ones for an axis that may grow. This compares the chunks with "
        "the last shape that was seen, and is silent unless the padding was really moved.",
    .run = run,
};
