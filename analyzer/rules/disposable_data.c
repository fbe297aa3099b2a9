/* disposable-data: a file takes up storage long after the last step that needs it. */
#include "facts/keep.h"
#include "facts/plan.h"
#include "findings/savings.h"
#include "rules/rule.h"

static bool has_served(const Inquiry *inquiry, const File *file)
{
    bool used = false;
    FOR_EACH (Dataset, dataset, file->datasets) {
        if (facts_is_kept(inquiry->facts, dataset))
            return false;
        FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset))
            used |= list_length(version->uses) > 0;
    }
    return used;
}

static const AdviceKind advice_for[] = {[ROLE_INPUT] = ADVICE_DROP_STAGED,
                                        [ROLE_INTERMEDIATE] = ADVICE_STAGE_OUT,
                                        [ROLE_OUTPUT] = ADVICE_STAGE_OUT_RESULT};

static void report(Inquiry *inquiry, const Placement *placement, Time idle)
{
    const Workflow *workflow = inquiry->workflow;
    const Plan *plan = facts_plan(inquiry->facts);
    Finding *finding = inquiry_add(inquiry, SEVERITY_NOTE,
                                   workflow->plain_files ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE);
    finding_add_step(finding, placement->last);
    finding_add_file(finding, placement->file);
    /* Like findings are shown with the advice of the first, which must suit them all. */
    finding->likeness = g_strdup(role_name(placement->role));
    finding_save_storage(finding, placement->bytes);

    finding->message =
        g_strdup_printf("%s (%s) stays for %s, %.0f%% of the run, after its last use by %s.",
                        say_file(workflow, placement->file), say_bytes(placement->bytes).text,
                        say_seconds(time_seconds(idle)).text, 100.0 * idle / workflow->duration,
                        say_step(placement->last));
    finding_add_evidence(finding, "Peak storage is %s, and %s with the whole placement plan.",
                         say_bytes(plan->peak_before).text, say_bytes(plan->peak_after).text);
    finding_advise(finding, (Advice){.kind = advice_for[placement->role],
                                     .step = placement->last,
                                     .seconds = time_seconds(placement->until)});
    json_object_set_new(finding->details, "last_used_at",
                        json_real(time_seconds(placement->until)));
    json_object_set_new(finding->details, "peak_before", json_integer(plan->peak_before));
    json_object_set_new(finding->details, "peak_after", json_integer(plan->peak_after));
    if (!workflow->plain_files)
        finding_add_unseen(finding, "Plain-file reads and removals were not traced.");
    finding_doubt_if_run_is_unfinished(finding, workflow);
}

static void run(Inquiry *inquiry)
{
    const Workflow *workflow = inquiry->workflow;
    double least = MAX(threshold(inquiry, DISPOSABLE_MIN_SECONDS) * TIME_SECOND,
                       threshold(inquiry, DISPOSABLE_MIN_SHARE) * workflow->duration);
    FOR_EACH_VALUE (Placement, placement, facts_plan(inquiry->facts)->placements) {
        const File *file = placement->file;
        /* Counted from the stage's end: workflows clean up between stages, not between steps. */
        Time gone = MIN(file->ended, workflow->duration);
        Time idle = gone - placement->last->stage->ended;
        if (!placement->backs_output &&
            placement->bytes >= threshold(inquiry, DISPOSABLE_MIN_BYTES) && idle > 0 &&
            idle >= least && has_served(inquiry, file))
            report(inquiry, placement, gone - placement->until);
    }
}

const Rule disposable_data_rule = {
    .name = "disposable-data",
    .finds = "Data stays long after its last use",
    .advises = "When to stage it out; peak storage before and after",
    .explanation =
        "Looks at inputs and at files that one step wrote and another read, and at how long they "
        "outlive the last stage that opens them. Files that match --keep, or that are removed in "
        "good time, are left alone. It saves storage and no time, so it is always a note.",
    .run = run,
};
