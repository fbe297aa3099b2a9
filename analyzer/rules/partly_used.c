/* partly-used: most of a dataset is never read. */
#include "facts/keep.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* Looking at the head of a plain file says nothing of how much of it is needed. */
#define GLANCE_BYTES (64 * 1024)

#define FEW_PIECES 100
#define CRUMB_BYTES 4096

static bool is_read_by_others(const Inquiry *inquiry, const Dataset *dataset)
{
    bool used = false;
    FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset)) {
        if (version->ambiguous)
            return false;
        used |= list_length(version->uses) > 0;
    }
    return used;
}

static Region *union_of(const Dataset *dataset, int action)
{
    RegionBuilder *builder = region_builder_new();
    FOR_EACH (Access, access, dataset->accesses)
        region_builder_add(builder, action == TRACE_READ ? access->read : access->written);
    return region_builder_finish(builder);
}

static void count_savings(Finding *finding, const Inquiry *inquiry, Dataset *dataset, Region *read)
{
    const Workflow *workflow = inquiry->workflow;
    FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset)) {
        if (!version->producer)
            continue;
        g_autoptr(Region) unread = region_difference(version->region, read);
        Access *access = workflow_find_access(workflow, version->producer, dataset);
        if (!unread || !access)
            continue;
        double share = (double)region_elements(unread) / region_elements(version->region);
        finding_add_step(finding, version->producer);
        finding_save_transfers(finding, access, TRACE_WRITE,
                               share * version_seconds(inquiry->facts, version),
                               (int64_t)(share * version->bytes));
    }
}

static void report(Inquiry *inquiry, Dataset *dataset, Region *read, int64_t held)
{
    const Workflow *workflow = inquiry->workflow;
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    FOR_EACH (Access, access, dataset->accesses)
        if (access->read)
            g_ptr_array_add(readers, access->step);
    int64_t used = region_elements(read), unread_bytes = dataset_bytes(dataset, held - used);
    g_autofree char *where = region_describe(read);

    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_dataset(finding, dataset);
    count_savings(finding, inquiry, dataset, read);
    finding->message =
        g_strdup_printf("Only %.3g%% of %s is ever read; the other %s is not.", 100.0 * used / held,
                        say_dataset(workflow, dataset), say_bytes(unread_bytes).text);
    finding_add_evidence(finding, "All that %s read lies in %s: %s of %s.",
                         say_steps(workflow, readers), where, say_number(used).text,
                         say_count(held, "element").text);
    json_object_set_new(finding->details, "region", json_string(where));

    if (list_length(finding->steps) > 0) {
        finding_advise(finding, (Advice){.kind = ADVICE_WRITE_REGION, .text = where});
    } else {
        finding_advise(finding, (Advice){.kind = ADVICE_STAGE_REGION, .text = where});
        finding_save_storage(finding, unread_bytes);
        FOR_EACH (Step, reader, readers)
            finding_add_step(finding, reader);
    }
    if (!facts_results_declared(inquiry->facts)) {
        finding->severity = SEVERITY_NOTE;
        finding_add_unseen(finding, "Without --keep, the rest may be one of the results.");
    }
    if (!workflow->plain_files)
        finding_add_unseen(finding, "Plain-file reads were not traced.");
    finding_doubt_if_run_is_unfinished(finding, workflow);
}

static bool count_piece(const Box *box G_GNUC_UNUSED, void *left)
{
    return --*(int64_t *)left > 0;
}

/* Nobody can write or stage only the crumbs that an index list or a slice with steps picks. */
static bool is_in_crumbs(const Dataset *dataset, const Region *read)
{
    int64_t left = MAX(FEW_PIECES, dataset_bytes(dataset, region_elements(read)) / CRUMB_BYTES);
    region_foreach_box(read, count_piece, &left);
    return left <= 0;
}

static void judge(Inquiry *inquiry, Dataset *dataset)
{
    double least = threshold(inquiry, PARTLY_MIN_BYTES);
    int64_t held = dataset_elements(dataset);
    if (dataset->coordinate || dataset->mappings || dataset_bytes(dataset, held) < least ||
        !is_read_by_others(inquiry, dataset) || facts_is_kept(inquiry->facts, dataset))
        return;

    g_autoptr(Region) read = union_of(dataset, TRACE_READ);
    if (dataset->creator) {
        /* What was never written holds nothing, and a widened region would overstate the rest. */
        g_autoptr(Region) written = union_of(dataset, TRACE_WRITE);
        if (!written || !region_is_exact(written))
            return;
        held = region_elements(written);
    }
    int64_t used = region_elements(read);
    if (used == 0 || (dataset->kind == DATASET_BYTES && used <= GLANCE_BYTES))
        return;
    if (used < threshold(inquiry, PARTLY_MAX_SHARE) * held &&
        dataset_bytes(dataset, held - used) >= least && !is_in_crumbs(dataset, read))
        report(inquiry, dataset, read, held);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Dataset, dataset, inquiry->workflow->datasets)
        judge(inquiry, dataset);
}

const Rule partly_used_rule = {
    .name = "partly-used",
    .finds = "Under half of a dataset's elements are ever read",
    .advises = "Write, stage or cache only that region",
    .explanation =
        "Unites what every step read of a dataset, directly or through virtual datasets, and "
        "compares it with what was written (for an input, with all of it). Coordinates and "
        "datasets that match --keep are left alone. The unread part may be a result, so this is a "
        "note unless --keep says what the results are.",
    .run = run,
};
