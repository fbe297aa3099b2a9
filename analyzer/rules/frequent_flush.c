/* frequent-flush: a file is flushed after every small change. */
#include "facts/deferred.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* The advice is to flush this many times less often. */
#define THINNING 20

/* The time of storing chunks is their datasets'. */
static void count_savings(Finding *finding, const Facts *facts, Opening *opening, double seconds)
{
    double deferred = MIN(seconds, deferred_from_opening(facts, opening)), of_all = 0;
    finding_save_opening(finding, opening, seconds - deferred);
    if (deferred <= 0)
        return;
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, opening->file->datasets) {
        Access *access = workflow_find_access(facts->workflow, opening->step, dataset);
        if (access) {
            g_ptr_array_add(accesses, access);
            of_all += deferred_to_access(facts, access);
        }
    }
    FOR_EACH (Access, access, accesses)
        finding_save_transfers(finding, access, TRACE_WRITE,
                               deferred * deferred_to_access(facts, access) / of_all, 0);
}

static void report(Inquiry *inquiry, Opening *opening)
{
    Tally flushes = opening->flushes;
    double seconds = time_seconds(flushes.busy);
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, opening->step);
    finding_add_file(finding, opening->file);
    finding->site = opening->flushed_at;
    finding->likeness = g_strdup("");
    count_savings(finding, inquiry->facts, opening, seconds * (1 - 1.0 / THINNING));
    finding->message = g_strdup_printf(
        "%s flushes %s %s times, once in %s.", say_step(opening->step),
        say_file(inquiry->workflow, opening->file), say_number(flushes.count).text,
        say_seconds(time_seconds(opening->closed - opening->opened) / (double)flushes.count).text);
    finding_add_evidence(finding,
                         "That took %s. netCDF also flushes each time that it leaves define mode.",
                         say_seconds(seconds).text);
    finding_add_unseen(
        finding, "Whether a reader follows the file as it grows, or a crash must lose nothing.");
    json_object_set_new(finding->details, "flushes", json_integer(flushes.count));
    finding_advise(finding, (Advice){.kind = ADVICE_FLUSH_LESS, .count = THINNING});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps)
        FOR_EACH (Opening, opening, step->openings)
            if ((double)opening->flushes.count >= MAX(1, threshold(inquiry, FLUSH_MIN_COUNT)))
                report(inquiry, opening);
}

const Rule frequent_flush_rule = {
    .name = "frequent-flush",
    .finds = "A file is flushed after every small change",
    .advises = "Flush less often, and define everything at once",
    .explanation =
        "Counts the flushes of each opening of an HDF5 or netCDF-4 file. Each one packs and writes "
        "the chunks that are being filled, and the metadata that changed. The saving is their "
        "time, less that of one in twenty.",
    .run = run,
};
