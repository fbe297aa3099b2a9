/* old-format: HDF5's default format keeps attributes in a list, and a group's names in one block.
 */
#include "facts/effort.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* For each call that finds, makes or moves an attribute or a name, in the newer format. */
#define INDEXED_SECONDS 3e-6

/* Once the block of names outgrows the metadata cache, each new name moves all of it. */
#define THRASHING_FACTOR 4

static bool has_outgrown_cache(const Inquiry *inquiry, const Opening *opening)
{
    return opening->mode & TRACE_MODE_WRITE && opening->after.size > 0 &&
           opening->flushes.count < THRASHING_FACTOR &&
           (double)(opening->lookups.count + opening->datasets.count) >=
               threshold(inquiry, OLD_FORMAT_MIN_NAMES) &&
           traffic_of_kind(&opening->traffic, TRACE_METADATA).bytes / THRASHING_FACTOR >=
               opening->after.size;
}

/* A dataset that is created with its name has the time of naming it. */
static void save_creations(Finding *finding, const Inquiry *inquiry, const Opening *opening)
{
    FOR_EACH (Dataset, dataset, opening->file->datasets) {
        Access *access = workflow_find_access(inquiry->workflow, opening->step, dataset);
        if (access && dataset->creator == opening->step)
            finding_save_transfers(
                finding, access, access_main_action(access),
                time_seconds(access->open_time) - facts_costs(inquiry->facts)->per_open, 0);
    }
}

static void judge(Inquiry *inquiry, Opening *opening)
{
    Tally calls = opening->lookups;
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        calls.count += opening->attributes[action].count;
        calls.busy += opening->attributes[action].busy;
    }
    bool crowded = opening->most_attributes >= MAX(1, threshold(inquiry, OLD_FORMAT_MIN_NAMES));
    if (!opening->old_format || !(crowded || has_outgrown_cache(inquiry, opening)))
        return;

    const char *file = say_file(inquiry->workflow, opening->file);
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, opening->file->creator ? opening->file->creator : opening->step);
    finding_add_file(finding, opening->file);
    finding->likeness = g_strdup(crowded ? "attributes" : "names");
    finding_save_opening(finding, opening,
                         time_seconds(calls.busy) - (double)calls.count * INDEXED_SECONDS);
    if (crowded) {
        finding->message =
            g_strdup_printf("One object of %s has %s, which HDF5's old format searches one by one.",
                            file, say_count(opening->most_attributes, "attribute").text);
        finding_add_evidence(finding, "%s spent %s on them inside HDF5.", say_step(opening->step),
                             say_seconds(time_seconds(calls.busy)).text);
    } else {
        save_creations(finding, inquiry, opening);
        finding->message = g_strdup_printf(
            "The names in %s are too many or too long for HDF5's old format.", file);
        finding_add_evidence(
            finding, "%s of metadata moved for a file of %s.",
            say_bytes(traffic_of_kind(&opening->traffic, TRACE_METADATA).bytes).text,
            say_bytes(opening->after.size).text);
    }
    finding_advise(finding, (Advice){.kind = ADVICE_NEWER_FORMAT});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps)
        FOR_EACH (Opening, opening, step->openings)
            judge(inquiry, opening);
}

const Rule old_format_rule = {
    .name = "old-format",
    .finds = "Very many attributes, or long names, in HDF5's old format",
    .advises = "The newer format",
    .explanation =
        "Unless told otherwise, HDF5 1.x writes a format in which an object's attributes are a "
        "list, and a group's names one block. This finds objects with very many attributes, and "
        "writers whose metadata requests move the file several times over because that block no "
        "longer fits the cache. The saving is their time, less that of the same calls on an index.",
    .run = run,
};
