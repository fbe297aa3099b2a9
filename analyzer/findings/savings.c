#include "findings/ledger.h"

Finding *inquiry_add_tuning(Inquiry *inquiry, Confidence confidence)
{
    Finding *finding = inquiry_add(inquiry, SEVERITY_WARNING, confidence);
    finding->depends_on_saving = true;
    finding->timed = true;
    return finding;
}

void finding_save_storage(Finding *finding, int64_t bytes)
{
    if (!finding->savings)
        finding->savings = g_array_new(false, false, sizeof(Saving));
    finding->bytes += MAX(0, bytes);
}

static void add_saving(Finding *finding, Kind kind, void *owner, double seconds, int64_t bytes)
{
    Saving saving = {kind, owner, {MAX(0, seconds), MAX(0, bytes)}};
    finding_save_storage(finding, bytes);
    finding->seconds += saving.amount[SECONDS];
    g_array_append_val(finding->savings, saving);
}

void finding_save_transfers(Finding *finding, Access *access, int action, double seconds,
                            int64_t bytes)
{
    add_saving(finding, (Kind)action, access, seconds, bytes);
}

void finding_save_opening(Finding *finding, Opening *opening, double seconds)
{
    add_saving(finding, OF_OPENING, opening, seconds, 0);
}

static void save_openings(Finding *finding, const Facts *facts, const Step *step, const File *file,
                          double share)
{
    FOR_EACH (Opening, opening, file->openings)
        if (opening->step == step)
            finding_save_opening(finding, opening, share * spent_on_opening(facts, opening).total);
}

void finding_save_file(Finding *finding, const Facts *facts, Step *step, const File *file,
                       double share)
{
    save_openings(finding, facts, step, file, share);
    FOR_EACH (File, part, file->parts)
        save_openings(finding, facts, step, part, share);
    FOR_EACH (Dataset, dataset, file->datasets) {
        Access *access = workflow_find_access(facts->workflow, step, dataset);
        for (int action = TRACE_READ; access && action <= TRACE_WRITE; action++)
            finding_save_transfers(
                finding, access, action, share * spent_on_transfers(facts, access, action).total,
                action == TRACE_WRITE ? (int64_t)(share * (double)access->calls[action].bytes) : 0);
    }
}

void finding_save_waiting(Finding *finding, Step *step, double seconds)
{
    add_saving(finding, OF_STEP, step, seconds, 0);
}

double version_seconds(const Facts *facts, const Version *version)
{
    const Access *access =
        workflow_find_access(facts->workflow, version->producer, version->dataset);
    return access ? spent_with_around(facts, access, TRACE_WRITE, version->seconds)
                  : version->seconds;
}

void finding_save_copy(Finding *finding, const Facts *facts, const Copy *copy, double read_seconds)
{
    const Workflow *workflow = facts->workflow;
    const Version *target = copy->target;
    Access *writing = workflow_find_access(workflow, target->producer, target->dataset);
    if (writing)
        finding_save_transfers(finding, writing, TRACE_WRITE, version_seconds(facts, target), 0);

    double source_bytes = 0;
    FOR_EACH (Version, source, copy->sources)
        source_bytes += source->bytes;
    FOR_EACH (Version, source, copy->sources) {
        Access *reading = workflow_find_access(workflow, target->producer, source->dataset);
        double share = source->bytes / MAX(1, source_bytes);
        if (reading)
            finding_save_transfers(
                finding, reading, TRACE_READ,
                spent_with_around(facts, reading, TRACE_READ, share * read_seconds),
                (int64_t)(share * target->bytes));
    }
}

static double total_of(const GArray *savings, int measure)
{
    double total = 0;
    FOR_EACH_VALUE (Saving, saving, savings)
        total += saving->amount[measure];
    return total;
}

static void presume_openings(GArray *savings, const Facts *facts, const File *file)
{
    FOR_EACH (Opening, opening, file->openings) {
        Saving saving = {OF_OPENING, opening, {spent_on_opening(facts, opening).total, 0}};
        g_array_append_val(savings, saving);
    }
}

static void presume_accesses(GArray *savings, const Facts *facts, const Finding *finding,
                             const Dataset *dataset)
{
    FOR_EACH (Access, access, dataset->accesses) {
        if (!g_hash_table_contains(finding->members, access->step))
            continue;
        for (Kind kind = OF_READS; kind <= OF_WRITES; kind++) {
            Saving saving = {
                kind,
                access,
                {spent_on_transfers(facts, access, kind).total, access->calls[kind].bytes}};
            if (access->calls[kind].count > 0)
                g_array_append_val(savings, saving);
        }
    }
}

GArray *savings_presume(const Facts *facts, const Finding *finding)
{
    GArray *savings = g_array_new(false, false, sizeof(Saving));
    FOR_EACH_VALUE (Subject, subject, finding->subjects) {
        if (subject->dataset)
            presume_accesses(savings, facts, finding, subject->dataset);
        else
            presume_openings(savings, facts, subject->file);
    }
    /* One about whole files is about handling them, unless it saves more than that cost. */
    if (finding->seconds > total_of(savings, SECONDS))
        FOR_EACH_VALUE (Subject, subject, finding->subjects)
            if (!subject->dataset)
                FOR_EACH (Dataset, dataset, subject->file->datasets)
                    presume_accesses(savings, facts, finding, dataset);

    const double totals[MEASURES] = {finding->seconds, finding->bytes};
    for (int measure = 0; measure < MEASURES; measure++) {
        double cost = total_of(savings, measure);
        FOR_EACH_VALUE (Saving, saving, savings)
            saving->amount[measure] *= cost > 0 ? MIN(1, totals[measure] / cost) : 0;
    }
    return savings;
}
