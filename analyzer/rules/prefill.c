/* prefill: a contiguous dataset is written twice, first with its fill value. */
#include "facts/chunking.h"
#include "facts/effort.h"
#include "findings/savings.h"
#include "rules/rule.h"

#include <string.h>

#define LEAST_CHUNK_BYTES (256 * 1024)
#define MOST_CHUNK_BYTES (4 * 1024 * 1024)

/* A write of part of the sieve buffer first reads all of it, so only writes that exceed both the
 * calls and those reads can be fill. */
static int64_t bytes_unexplained(const Access *access)
{
    int64_t sieved =
        access->traffic.of[TRACE_READ][TRACE_RAW].bytes - access->calls[TRACE_READ].bytes;
    return access->traffic.of[TRACE_WRITE][TRACE_RAW].bytes -
           MAX(access->calls[TRACE_WRITE].bytes, sieved);
}

/* Without the fill, what is never written reads as anything. Chunks are filled only as they are
 * first written. */
static void advise(Finding *finding, const Access *access)
{
    const Dataset *dataset = access->dataset;
    RegionBuilder *builder = region_builder_new();
    FOR_EACH (Access, other, dataset->accesses)
        region_builder_add(builder, other->written);
    g_autoptr(Region) written = region_builder_finish(builder);
    if (region_is_exact(written) && region_elements(written) >= dataset_elements(dataset)) {
        finding_add_evidence(finding, "Every element is then written over.");
        finding_advise(finding, (Advice){.kind = ADVICE_SKIP_FILL});
        return;
    }
    Pattern pattern;
    if (!pattern_of_access(access, &pattern))
        memcpy(pattern.lengths, dataset->shape, dataset->rank * sizeof *dataset->shape);
    chunks_fit(dataset, pattern.lengths, pattern.axis, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    finding_add_evidence(finding,
                         "Only %s of it is ever written, and chunks take no room until then.",
                         say_bytes(dataset_bytes(dataset, region_elements(written))).text);
    finding_advise(
        finding, (Advice){.kind = ADVICE_RECHUNK, .rank = dataset->rank, .shape = pattern.lengths});
}

static void judge(Inquiry *inquiry, Access *access)
{
    Dataset *dataset = access->dataset;
    int64_t size = dataset_bytes(dataset, dataset_elements(dataset));
    if (dataset->layout != TRACE_LAYOUT_CONTIGUOUS || dataset->variable || dataset->rank < 1 ||
        !access->written || (double)size < MAX(1, threshold(inquiry, PREFILL_MIN_BYTES)) ||
        bytes_unexplained(access) < size / 10 * 9)
        return;

    Spent spent = spent_on_transfers(inquiry->facts, access, TRACE_WRITE);
    double share = MIN(1, (double)size / (double)access->traffic.of[TRACE_WRITE][TRACE_RAW].bytes);
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, dataset);
    finding_save_transfers(finding, access, TRACE_WRITE, share * (spent.total - spent.inferred),
                           size);
    finding->message =
        g_strdup_printf("%s first fills all %s of %s with its fill value.", say_step(access->step),
                        say_bytes(size).text, say_dataset(inquiry->workflow, dataset));
    advise(finding, access);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge(inquiry, access);
}

const Rule prefill_rule = {
    .name = "prefill",
    .finds = "A contiguous dataset is first written full of its fill value",
    .advises = "Turn the filling off, or use chunks",
    .explanation =
        "netCDF, and HDF5 where a fill value is set, fill a contiguous dataset at the first write "
        "that does not cover it. This finds requests of the dataset's whole size that no call "
        "explains. Only if every element is written later does it advise doing without the fill.",
    .run = run,
};
