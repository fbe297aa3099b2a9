/* same-data: every rank fetches the same values by itself. */
#include "facts/ranks.h"
#include "findings/savings.h"
#include "rules/rule.h"

typedef struct {
    Access *access;
    guint ranks;
    int64_t bytes, calls; /* of one rank's reading of what all read */
    double seconds;       /* of all the ranks' */
    bool whole;
} Common;

/* A border that neighbours share is a small part of what each reads. */
static bool find_common(const Division *division, Common *common)
{
    g_autoptr(Region) region = region_ref(g_array_index(division->shares, RankShare, 0).region);
    FOR_EACH_VALUE (RankShare, share, division->shares) {
        g_autoptr(Region) before = region;
        region = region_intersection(before, share->region);
    }
    const Dataset *dataset = division->access->dataset;
    guint ranks = division->shares->len;
    double read = 0;
    FOR_EACH_VALUE (RankShare, share, division->shares)
        read += (double)region_elements(share->region);
    double part = (double)region_elements(region) * ranks / read;
    *common = (Common){division->access,
                       ranks,
                       dataset_bytes(dataset, region_elements(region)),
                       (int64_t)(part * (double)division->total.calls / ranks),
                       part * division->total.seconds,
                       region_elements(region) == dataset_elements(dataset)};
    return ranks > 1 && region && region_is_exact(region) && part >= 0.5;
}

static void report(Inquiry *inquiry, Step *step, const GArray *found)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, step);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const Common *largest = &g_array_index(found, Common, 0);
    int64_t bytes = 0, surplus_calls = 0;
    FOR_EACH_VALUE (Common, common, found) {
        finding_add_dataset(finding, common->access->dataset);
        finding_save_transfers(finding, common->access, TRACE_READ,
                               common->seconds * (1 - 1.0 / common->ranks),
                               common->bytes * (common->ranks - 1));
        g_ptr_array_add(names, (void *)say_dataset(workflow, common->access->dataset));
        bytes += common->bytes;
        surplus_calls += common->calls * (common->ranks - 1);
        largest = common->bytes > largest->bytes ? common : largest;
    }
    finding->seconds_at_scale = cost_at_scale(surplus_calls, finding->bytes);
    finding->message = g_strdup_printf("Each of %s of %s reads the same %s of %s.",
                                       say_count(largest->ranks, "rank").text, say_step(step),
                                       say_bytes(bytes).text, say_list(workflow, names));
    finding_add_evidence(finding, "They fetch %s more than one of them would.",
                         say_bytes(finding->bytes).text);
    finding_add_unseen(finding, "A broadcast takes time too. Where the ranks share one node's "
                                "page cache, it may take as long as the reads.");
    json_object_set_new(finding->details, "ranks", json_integer(largest->ranks));
    finding_advise(finding, (Advice){.kind = ADVICE_BROADCAST,
                                     .dataset = largest->access->dataset,
                                     .flags = !largest->whole});
}

static void judge(Inquiry *inquiry, Step *step)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Common));
    double bytes = 0, calls = 0;
    FOR_EACH (Access, access, step->accesses) {
        g_autoptr(Division) division =
            division_new(inquiry->workflow, access, TRACE_READ, MODE_ANY & ~MODE_COLLECTIVE);
        Common common;
        /* What the step writes may differ from one read to the next. */
        if (!division || access->written || !find_common(division, &common))
            continue;
        g_array_append_val(found, common);
        bytes += (double)common.bytes;
        calls += (double)common.calls * (common.ranks - 1);
    }
    if (found->len && (bytes >= threshold(inquiry, SAME_DATA_MIN_BYTES) ||
                       calls >= threshold(inquiry, SAME_DATA_MIN_CALLS)))
        report(inquiry, step, found);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps)
        if (step_ranks(step) > 1)
            judge(inquiry, step);
}

const Rule same_data_rule = {
    .name = "same-data",
    .finds = "Every MPI rank reads the same values",
    .advises = "Read on one rank, and broadcast",
    .explanation =
        "Finds the elements that all the reading ranks read, with or without MPI-IO, if those are "
        "half or more of what they read. Collective reads are left out, as HDF5 or MPI-IO fetches "
        "their data once.",
    .run = run,
};
