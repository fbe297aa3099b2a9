/* slow-selection: a long list of indices, or a slice with steps, costs more than its whole block.
 */
#include "facts/chunking.h"
#include "facts/effort.h"
#include "findings/savings.h"
#include "region/boxes.h"
#include "rules/rule.h"

#define PICK_SECONDS 5e-9 /* for each piece, in memory */
#define SLAB_BYTES (64 * 1024 * 1024)

typedef struct {
    Access *access;
    double listed, stepped; /* pieces */
    Box block;
    int64_t block_bytes;
    Spent spent;
    double left; /* seconds that the block would take */
} Selection;

/* The filters would work on every chunk of the block, once. */
static double cost_of_block(const Inquiry *inquiry, const Selection *found)
{
    const Access *access = found->access;
    double seconds =
        (double)found->block_bytes * facts_costs(inquiry->facts)->per_byte[TRACE_READ] +
        (found->listed + found->stepped) * PICK_SECONDS + found->spent.of[WORK_OPENING] +
        found->spent.of[WORK_CONVERSION];
    int64_t unpacked = access_requests(access, TRACE_READ, TRACE_READ).count;
    if (access->dataset->chunks)
        seconds +=
            found->spent.of[WORK_FILTER] *
            (unpacked ? chunks_around(access, access->dataset->chunks) / (double)unpacked : 1);
    return seconds;
}

static void advise(const Inquiry *inquiry, Finding *finding, Selection *found)
{
    const Dataset *dataset = found->access->dataset;
    if ((double)found->block_bytes <= threshold(inquiry, REPEATED_MAX_MEMORY)) {
        g_autoptr(Region) block = region_of_box(&found->block);
        bool is_most = box_size(&found->block) > dataset_elements(dataset) / 2;
        g_autofree char *where = is_most ? NULL : region_describe(block);
        finding_advise(
            finding,
            (Advice){.kind = ADVICE_READ_AND_SELECT, .text = where, .bytes = found->block_bytes});
        return;
    }
    int64_t *slab = found->block.length, rows = dataset->chunks ? dataset->chunks[0] : 1;
    slab[0] = rows * MAX(1, SLAB_BYTES / MAX(1, found->block_bytes / slab[0]) / rows);
    finding_advise(
        finding, (Advice){.kind = ADVICE_SELECT_FROM_SLABS, .rank = dataset->rank, .shape = slab});
}

static void report(Inquiry *inquiry, Selection *found)
{
    Access *access = found->access;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);
    finding_save_transfers(finding, access, TRACE_READ, found->spent.total - found->left, 0);

    int64_t pieces = (int64_t)(found->listed + found->stepped);
    finding->message = g_strdup_printf(
        "%s picks %s out of %s, %s.", say_step(access->step), say_count(pieces, "piece").text,
        say_dataset(inquiry->workflow, access->dataset),
        found->listed > found->stepped ? "by a list or a mask" : "by slices with steps");
    finding_add_evidence(finding, "Their %s took %s; the %s around them would take about %s.",
                         say_bytes(access->calls[TRACE_READ].bytes).text,
                         say_seconds(found->spent.total).text, say_bytes(found->block_bytes).text,
                         say_seconds(found->left).text);
    json_object_set_new(finding->details, "pieces", json_integer(pieces));
    advise(inquiry, finding, found);
}

static void judge(Inquiry *inquiry, Access *access)
{
    const Dataset *dataset = access->dataset;
    if (!access->read || !dataset->file->format->uses_libhdf5 || dataset->variable ||
        dataset->rank < 1)
        return;
    Selection found = {.access = access};
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action != TRACE_READ || operation->route != ROUTE_SELECTION)
            continue;
        found.listed += (double)operation_pieces(operation);
        found.stepped += operation_steps(operation, dataset);
    }
    if (found.listed + found.stepped < MAX(1, threshold(inquiry, SELECTION_MIN_PIECES)))
        return;
    region_bounds(access->read, &found.block);
    found.block_bytes = dataset_bytes(dataset, box_size(&found.block));
    found.spent = spent_on_transfers(inquiry->facts, access, TRACE_READ);
    found.left = cost_of_block(inquiry, &found);
    if (found.left * threshold(inquiry, SELECTION_MIN_FACTOR) <= found.spent.total)
        report(inquiry, &found);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge(inquiry, access);
}

const Rule slow_selection_rule = {
    .name = "slow-selection",
    .finds = "Index lists, masks or stepped slices that cost more than their block",
    .advises = "Read the block, and select in memory",
    .explanation =
        "Counts the pieces of the selections that a step reads of a dataset. Their time, with that "
        "of building the selections, is set against reading the block around them at this run's "
        "rate, and unpacking each of its chunks once. It is silent where the pieces are few, or so "
        "sparse that the block would not be faster.",
    .run = run,
};
