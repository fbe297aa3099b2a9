/* costly-filter: a step spends much of its time in a filter for which there are far faster ones. */
#include "facts/typical.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* A filter that leaves more than this of the bytes is not worth having. */
#define USELESS_RATIO 0.9

/* Unpacking must take this many times the threshold, since only rewriting the data cures it. */
#define READERS_FACTOR 2

/* What can be had in place of the filter, and the share of its time that this saves, by action.
 * bench/typical_costs.py has the figures. */
typedef struct {
    AdviceKind advice;
    double gain[2];
} Substitute;

static const Substitute no_filter = {ADVICE_NO_FILTER, {1, 1}};
static const Substitute light_filter = {ADVICE_LIGHTER_FILTER, {0.55, 0.8}};
static const Substitute from_middle_level = {ADVICE_LIGHTER_FILTER, {0, 0.45}};
static const Substitute from_high_level = {ADVICE_LIGHTER_FILTER, {0, 0.8}};

typedef struct {
    double seconds[2]; /* in the filter, by action */
    double bytes, stored;
} Filtering;

static void add_filtering(Filtering *sum, const Facts *facts, const Access *access)
{
    if (!slow_filter(access->dataset) || access->dataset->coordinate)
        return;
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        sum->seconds[action] += spent_on_transfers(facts, access, action).of[WORK_FILTER];
        sum->bytes += (double)access->calls[action].bytes;
    }
    sum->stored += (double)traffic_of_kind(&access->traffic, TRACE_RAW).bytes;
}

static bool is_held_up(const Inquiry *inquiry, const Step *step)
{
    Filtering all = {0};
    FOR_EACH (Access, access, step->accesses)
        add_filtering(&all, inquiry->facts, access);
    return all.bytes >= MAX(1, threshold(inquiry, FILTER_MIN_BYTES)) &&
           all.seconds[TRACE_WRITE] + all.seconds[TRACE_READ] / READERS_FACTOR >=
               threshold(inquiry, FILTER_MIN_SHARE) * time_seconds(step->ended - step->began);
}

/* netCDF and HDF5 itself come with deflate alone. */
static bool has_light_filters(const Workflow *workflow, const Dataset *dataset)
{
    const Access *making = workflow_find_access(workflow, dataset->creator, dataset);
    Library library = making && making->opened_at ? making->opened_at->library : LIBRARY_NONE;
    return !dataset->deflate_level || library == LIBRARY_H5PY || library == LIBRARY_PANDAS ||
           library == LIBRARY_PYTABLES;
}

/* Whoever chose deflate's lowest level has weighed time against room already. */
static const Substitute *substitute_for(const Workflow *workflow, const Dataset *dataset,
                                        const Filtering *filtering)
{
    double ratio = filtering->stored / filtering->bytes;
    if (!dataset->creator || (ratio > USELESS_RATIO && ratio < 1 / USELESS_RATIO))
        return &no_filter;
    if (dataset->deflate_level == 1)
        return NULL;
    if (has_light_filters(workflow, dataset))
        return &light_filter;
    return dataset->deflate_level > 6   ? &from_high_level
           : dataset->deflate_level > 3 ? &from_middle_level
                                        : NULL;
}

static void describe(Finding *finding, const Workflow *workflow, const Dataset *dataset,
                     const Filtering *filtering, const char *filter)
{
    const double *seconds = filtering->seconds;
    const char *work = seconds[TRACE_WRITE] <= 0  ? "Unpacking"
                       : seconds[TRACE_READ] <= 0 ? "Packing"
                                                  : "Packing and unpacking";
    finding->message =
        g_strdup_printf("%s %s takes %s in %s.", work, say_dataset(workflow, dataset),
                        say_seconds(seconds[TRACE_READ] + seconds[TRACE_WRITE]).text, filter);
    if (filtering->stored > 0 && filtering->stored < filtering->bytes / USELESS_RATIO)
        finding_add_evidence(finding, "It leaves %.0f%% of the bytes.",
                             100 * filtering->stored / filtering->bytes);
    finding_add_unseen(finding,
                       "What the room on disk is worth, and which filters its other readers have.");
}

static void judge(Inquiry *inquiry, Dataset *dataset)
{
    Filtering filtering = {0};
    FOR_EACH (Access, access, dataset->accesses)
        add_filtering(&filtering, inquiry->facts, access);
    const Substitute *substitute =
        filtering.bytes > 0 ? substitute_for(inquiry->workflow, dataset, &filtering) : NULL;
    if (!substitute)
        return;

    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_dataset(finding, dataset);
    FOR_EACH (Access, access, dataset->accesses) {
        if (!access_moved_data(access))
            continue;
        finding_add_step(finding, dataset->creator ? dataset->creator : access->step);
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++)
            finding_save_transfers(
                finding, access, action,
                substitute->gain[action] *
                    spent_on_transfers(inquiry->facts, access, action).of[WORK_FILTER],
                0);
    }
    g_autofree char *filter = dataset->deflate_level
                                  ? g_strdup_printf("deflate at level %d", dataset->deflate_level)
                                  : g_strdup(slow_filter(dataset));
    describe(finding, inquiry->workflow, dataset, &filtering, filter);
    double growth = MAX(0, 1 - filtering.stored / filtering.bytes) *
                    (double)dataset_bytes(dataset, dataset_elements(dataset));
    finding_advise(finding,
                   (Advice){.kind = substitute->advice, .text = filter, .bytes = (int64_t)growth});
}

static void run(Inquiry *inquiry)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        if (!is_held_up(inquiry, step))
            continue;
        FOR_EACH (Access, access, step->accesses)
            if (slow_filter(access->dataset) && g_hash_table_add(reported, access->dataset))
                judge(inquiry, access->dataset);
    }
}

const Rule costly_filter_rule = {
    .name = "costly-filter",
    .finds = "A slow filter takes much of a step's time",
    .advises = "A lighter filter, or none",
    .explanation =
        "Adds up the time that each step spends in deflate (gzip, zlib), bzip2 or LZMA. Where that "
        "is a good part of the step, it advises the lightest filter that the writer's library "
        "comes with, or none if the data hardly shrinks or is an input. A writer that has a light "
        "filter already, or deflate's lowest level, is left alone.",
    .run = run,
};
