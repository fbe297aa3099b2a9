/* late-input: an input need not be in place when the workflow starts. */
#include "facts/plan.h"
#include "findings/savings.h"
#include "rules/rule.h"

static bool is_read(const File *file)
{
    FOR_EACH (Dataset, dataset, file->datasets)
        FOR_EACH (Access, access, dataset->accesses)
            if (access->read)
                return true;
    return false;
}

static void report(Inquiry *inquiry, const Placement *placement)
{
    const Workflow *workflow = inquiry->workflow;
    Finding *finding = inquiry_add(inquiry, SEVERITY_NOTE, CONFIDENCE_LIKELY);
    finding_add_step(finding, placement->first);
    finding_add_file(finding, placement->file);
    finding->likeness = g_strdup("");

    FOR_EACH (Dataset, dataset, placement->file->datasets) {
        Access *access = workflow_find_access(workflow, placement->first, dataset);
        if (access && access->read)
            finding_save_transfers(finding, access, TRACE_READ,
                                   cost_beyond_memory(access->traffic.of[TRACE_READ][TRACE_RAW]),
                                   0);
    }
    finding_save_storage(finding, placement->bytes);

    finding->message =
        g_strdup_printf("The input %s (%s) is first needed by %s, %.0f%% into the run.",
                        say_file(workflow, placement->file), say_bytes(placement->bytes).text,
                        say_step(placement->first), 100.0 * placement->from / workflow->duration);
    finding_add_evidence(finding, "No step opened it in the first %s of %s.",
                         say_seconds(time_seconds(placement->from)).text,
                         say_seconds(time_seconds(workflow->duration)).text);
    finding_advise(finding, (Advice){.kind = ADVICE_STAGE_IN,
                                     .step = placement->first,
                                     .seconds = time_seconds(placement->from)});
    json_object_set_new(finding->details, "needed_at", json_real(time_seconds(placement->from)));
    if (!workflow->plain_files)
        finding_add_unseen(finding, "Plain-file reads were not traced.");
    finding_doubt_if_trace_is_partial(finding, workflow);
}

static void run(Inquiry *inquiry)
{
    const Workflow *workflow = inquiry->workflow;
    Time first_end = TIME_NEVER;
    FOR_EACH (Step, step, workflow->steps)
        first_end = MIN(first_end, step->ended);
    double late = MAX(threshold(inquiry, LATE_MIN_SECONDS) * TIME_SECOND,
                      threshold(inquiry, LATE_MIN_SHARE) * workflow->duration);
    late = MAX(late, first_end);

    FOR_EACH_VALUE (Placement, placement, facts_plan(inquiry->facts)->placements) {
        const File *file = placement->file;
        /* Something untraced made it during the run: it was not there to be staged. */
        bool is_new = file->predecessor || file->stamp.mtime > workflow->wall;
        if (placement->role == ROLE_INPUT && !is_new && placement->first->stage->began >= late &&
            placement->bytes >= threshold(inquiry, LATE_MIN_BYTES) && is_read(file))
            report(inquiry, placement);
    }
}

const Rule late_input_rule = {
    .name = "late-input",
    .finds = "An input is first needed well into the workflow",
    .advises = "When to stage it in",
    .explanation =
        "Looks at files that were there before the run, and at when the first stage that opens "
        "them began. Its bytes are fast storage that is free until then, and its seconds the wait "
        "for storage that a prefetch would hide. Always a note.",
    .run = run,
};
