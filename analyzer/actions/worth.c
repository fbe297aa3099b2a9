/* What an action takes off the run's length and off the disk. */
#include "actions/passes.h"
#include "facts/gaps.h"
#include "facts/overlap.h"

static void add_stretch(GArray *stretches, const Step *step, const Process *process)
{
    Stretch stretch = {MAX(step->began, process->began), MIN(step->ended, process->ended), 1};
    g_array_append_val(stretches, stretch);
}

/* How many of the steps' processes were at work at once, on average. Only those count that opened
 * one of `files`, or anything if that is NULL. */
static double count_lanes(const GPtrArray *steps, GHashTable *files)
{
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Step, step, steps) {
        g_hash_table_remove_all(seen);
        FOR_EACH (Opening, opening, step->openings) {
            const File *file = opening->file->whole ? opening->file->whole : opening->file;
            if ((!files || g_hash_table_contains(files, file)) &&
                g_hash_table_add(seen, opening->process))
                add_stretch(stretches, step, opening->process);
        }
    }
    double sum = 0;
    FOR_EACH_VALUE (Stretch, stretch, stretches)
        sum += (double)(stretch->ended - stretch->began);
    return MAX(1, sum / (double)MAX(1, stretches_covered(stretches)));
}

static double time_covered(const GPtrArray *steps)
{
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Step, step, steps)
        g_array_append_vals(stretches, &(Stretch){step->began, step->ended, 1}, 1);
    return time_seconds(stretches_covered(stretches));
}

/* A part of a program is charged with what ran before its first opening, such as imports or the
 * caller's computing. That stays when the part goes. */
static double time_removable(const GPtrArray *steps)
{
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Step, step, steps) {
        const Opening *first = step->is_part && step->openings ? step->openings->pdata[0] : NULL;
        g_array_append_vals(stretches,
                            &(Stretch){first ? first->opened : step->began, step->ended, 1}, 1);
    }
    return time_seconds(stretches_covered(stretches));
}

/* The bytes on disk for each that was written. */
static double packing_of(const Dataset *dataset)
{
    double written = 0, stored = 0;
    FOR_EACH (Access, access, dataset && dataset->filters ? dataset->accesses : NULL) {
        written += (double)access->calls[TRACE_WRITE].bytes;
        stored += (double)access->traffic.of[TRACE_WRITE][TRACE_RAW].bytes;
    }
    return stored > 0 && stored < written ? stored / written : 1;
}

static double packing_of_subject(const Finding *finding)
{
    const Subject *subject = &g_array_index(finding->subjects, Subject, 0);
    const Dataset *largest = subject->dataset;
    FOR_EACH (Dataset, dataset, subject->dataset ? NULL : subject->file->datasets)
        if (!largest || dataset_elements(dataset) > dataset_elements(largest))
            largest = dataset;
    return packing_of(largest);
}

Whole measure_run(const Facts *facts)
{
    const Workflow *workflow = facts->workflow;
    /* Not the duration: between commands that were typed one by one, nothing runs. */
    g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(Stretch));
    FOR_EACH (Process, process, workflow->processes)
        g_array_append_vals(lives, &(Stretch){process->began, process->ended, 1}, 1);
    Whole whole = {.seconds = time_seconds(stretches_covered(lives))};

    FOR_EACH (Stage, stage, workflow->stages) {
        double seconds = 0;
        FOR_EACH (Step, step, stage->steps)
            seconds += time_seconds(step->io_time) + around_step(facts, step);
        whole.io_seconds += seconds / count_lanes(stage->steps, NULL);
    }
    whole.io_seconds = MIN(whole.io_seconds, whole.seconds);

    FOR_EACH (Dataset, dataset, workflow->datasets) {
        double packing = dataset->mappings ? 0 : packing_of(dataset);
        FOR_EACH (Access, access, dataset->accesses)
            whole.stored_bytes += packing * (double)access->calls[TRACE_WRITE].bytes;
    }
    return whole;
}

/* What an earlier action leaves of a saving is mostly error, if it is less than this share. */
#define LEAST_LEFT 0.2

typedef struct {
    double summed, in_run_time; /* seconds */
} Gain;

static void add_gains(Gain *gain, const GPtrArray *findings)
{
    FOR_EACH (Finding, finding, findings) {
        const Cure *cure = cure_of(first_advice(finding));
        *(cure->in_run_time ? &gain->in_run_time : &gain->summed) += finding->seconds;
    }
}

static double seconds_saved(const Action *action, double least)
{
    if (action->cure->drops_steps)
        return time_removable(action->steps);
    Gain gain = {0};
    add_gains(&gain, action->findings);
    add_gains(&gain, action->settled);
    const Finding *lead = action->findings->pdata[0];
    if (gain.summed + gain.in_run_time < LEAST_LEFT * lead->seconds_alone)
        return 0;
    /* Most candidates are trifles, and counting lanes goes through all of a step's openings. */
    if (gain.summed + gain.in_run_time < least && !action->cure->drops_data)
        return 0;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Subject, subject, action->subjects)
        g_hash_table_add(files, subject->file);
    return MIN(gain.in_run_time + gain.summed / count_lanes(action->steps, files),
               time_covered(action->steps));
}

bool weigh_action(const Facts *facts, const Whole *whole, Action *action)
{
    double least = MAX(facts_threshold(facts, ACTION_MIN_SECONDS),
                       facts_threshold(facts, ACTION_MIN_SHARE) * whole->seconds);
    /* What ranks waste grows with their number and with the way to the storage, so a trial on one
     * node may show little of it. */
    double at_scale = 0;
    FOR_EACH (Finding, finding, action->findings)
        at_scale += finding->seconds_at_scale;
    action->seconds = seconds_saved(action, at_scale >= least ? 0 : least);
    action->at_scale = at_scale >= least && action->seconds < least;
    action->share = whole->seconds > 0 ? MIN(1, action->seconds / whole->seconds) : 0;

    /* A part of a program may have paid for imports and workers, which the next then pays for. */
    action->up_to = action->cure->drops_steps ? ((Step *)action->steps->pdata[0])->is_part
                                              : ((Finding *)action->findings->pdata[0])->up_to;

    FOR_EACH (Finding, finding, action->findings) {
        action->bytes += finding->bytes;
        double packing = action->cure->drops_data ? packing_of_subject(finding) : 0;
        action->stored_bytes += (int64_t)(packing * (double)finding->bytes);
    }
    return action->cure->urgent || MAX(action->seconds, at_scale) >= least ||
           (double)action->stored_bytes >=
               MAX(facts_threshold(facts, ACTION_MIN_BYTES),
                   facts_threshold(facts, ACTION_MIN_STORED) * whole->stored_bytes);
}
