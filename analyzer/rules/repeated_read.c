/* repeated-read: one process fetches the same values, or opens the same file, again and again. */
#include "findings/savings.h"
#include "rules/rule.h"

/* One process's reads of one dataset. Ranks and workers share no memory to keep data in. */
typedef struct {
    RegionBuilder *builder;
    int64_t bytes;
} Reading;

typedef struct {
    int64_t bytes, distinct; /* summed over the processes that repeat themselves */
    int64_t largest;         /* the most that one of them would have to hold */
} Repeats;

/* Between the first read and the last: the step may well have written the data before. */
static bool changed_meanwhile(const Inquiry *inquiry, const Access *access)
{
    Time first = TIME_NEVER, last = INT64_MIN;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action != TRACE_READ)
            continue;
        first = MIN(first, operation->began);
        last = MAX(last, operation->ended);
    }
    FOR_EACH (Version, version, dataset_versions(inquiry->lineage, access->dataset))
        if (version->producer && version->last > first && version->first < last)
            return true;
    return false;
}

static Repeats find_repeats(const Inquiry *inquiry, const Access *access)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) readings = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        /* The virtual dataset has the same reads, and their time. */
        if (operation->action != TRACE_READ || operation->route == ROUTE_VIRTUAL ||
            operation->inexact)
            continue;
        Process *process = workflow_thread(inquiry->workflow, operation->thread)->process;
        Reading *reading = g_hash_table_lookup(readings, process);
        if (!reading) {
            reading = g_new0(Reading, 1);
            reading->builder = region_builder_new();
            g_hash_table_insert(readings, process, reading);
            g_ptr_array_add(all, reading);
        }
        region_builder_add_operation(reading->builder, operation, access->dataset);
        reading->bytes += operation->bytes;
    }

    Repeats repeats = {0};
    FOR_EACH (Reading, reading, all) {
        g_autoptr(Region) region = region_builder_finish(reading->builder);
        int64_t distinct = dataset_bytes(access->dataset, region_elements(region));
        if (distinct == 0 || reading->bytes < threshold(inquiry, REPEATED_MIN_PASSES) * distinct)
            continue;
        repeats.bytes += reading->bytes;
        repeats.distinct += distinct;
        repeats.largest = MAX(repeats.largest, distinct);
    }
    return repeats;
}

static void report_reads(Inquiry *inquiry, Access *access, Repeats repeats)
{
    const Workflow *workflow = inquiry->workflow;
    const Step *step = access->step;
    Tally reads = access->calls[TRACE_READ];
    int64_t again = repeats.bytes - repeats.distinct;

    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);
    finding_save_transfers(finding, access, TRACE_READ,
                           access_seconds(access, TRACE_READ) * again / reads.bytes, again);
    finding->message =
        g_strdup_printf("%s reads the same %s of %s %.0f times over.", say_step(step),
                        say_bytes(repeats.distinct).text, say_dataset(workflow, access->dataset),
                        (double)repeats.bytes / repeats.distinct);
    finding_add_evidence(finding, "%s moved %s in %s, and nothing wrote to it meanwhile.",
                         say_count(reads.count, "read").text, say_bytes(reads.bytes).text,
                         say_seconds(time_seconds(reads.busy)).text);

    bool fits = repeats.largest <= threshold(inquiry, REPEATED_MAX_MEMORY);
    finding_advise(finding, (Advice){.kind = fits ? ADVICE_READ_ONCE : ADVICE_READ_ONCE_IF_FITS,
                                     .bytes = repeats.largest});

    /* Training reads its data once an epoch by design. That is a fault only if it slows it down. */
    double run_time = time_seconds(step->ended - step->began);
    if (!fits || finding->seconds < threshold(inquiry, REPEATED_MIN_STEP_SHARE) * run_time)
        finding->severity = SEVERITY_NOTE;
}

static void judge_reads(Inquiry *inquiry, Access *access)
{
    const Dataset *dataset = access->dataset;
    int64_t bytes = access->calls[TRACE_READ].bytes;
    int64_t distinct = dataset_bytes(dataset, region_elements(access->read));
    double least = threshold(inquiry, REPEATED_MIN_BYTES);
    if (dataset->coordinate || bytes - distinct < least || changed_meanwhile(inquiry, access))
        return;
    Repeats repeats = find_repeats(inquiry, access);
    if (repeats.distinct > 0 && repeats.bytes - repeats.distinct >= least)
        report_reads(inquiry, access, repeats);
}

static void report_openings(Inquiry *inquiry, const GPtrArray *openings)
{
    const Workflow *workflow = inquiry->workflow;
    Opening *first = g_ptr_array_index(openings, 0);
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, first->step);
    finding_add_file(finding, first->file);
    finding->likeness = g_strdup("openings");

    bool writes = false;
    FOR_EACH (Opening, opening, openings) {
        writes |= opening->mode & TRACE_MODE_WRITE;
        if (opening != first)
            finding_save_opening(finding, opening, time_seconds(opening->busy));
    }
    finding->message =
        g_strdup_printf("%s opens %s %s times.", say_step(first->step),
                        say_file(workflow, first->file), say_number(openings->len).text);
    finding_add_evidence(finding, "Opening it again took %s, and closing drops its caches.",
                         say_seconds(finding->seconds).text);
    finding_advise(finding, (Advice){.kind = writes ? ADVICE_KEEP_WRITING : ADVICE_KEEP_FILE_OPEN});
    if (finding->seconds < threshold(inquiry, REPEATED_MIN_STEP_SHARE) *
                               time_seconds(first->step->ended - first->step->began))
        finding->severity = SEVERITY_NOTE;
}

/* netCDF sniffs a file before each opening, and appending to a log line by line is sound. */
static bool could_stay_open(const Opening *opening)
{
    if (opening->whole || opening->file->whole || opening->mode & TRACE_MODE_INHERITED)
        return false;
    if (opening->layer == TRACE_LAYER_HDF5)
        return true;
    return !opening->file->format->has_datasets && !(opening->mode & TRACE_MODE_WRITE);
}

/* A process must let go of a file that others write, so their writing starts the count afresh. */
static void judge_openings(Inquiry *inquiry, const File *file)
{
    double least = MAX(2, threshold(inquiry, REPEATED_MIN_OPENS));
    if (list_length(file->openings) < least)
        return;
    g_autoptr(GPtrArray) streaks =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) current = g_hash_table_new(NULL, NULL);
    const Process *writer = NULL;
    FOR_EACH (Opening, opening, file->openings) {
        if (!could_stay_open(opening))
            continue;
        GPtrArray *streak = g_hash_table_lookup(current, opening->process);
        bool writes = opening->mode & TRACE_MODE_WRITE;
        if (writes || (writer && writer != opening->process)) {
            g_hash_table_remove_all(current);
            writer = writes ? opening->process : NULL;
        }
        if (!streak || ((Opening *)streak->pdata[0])->step != opening->step) {
            streak = g_ptr_array_new();
            g_ptr_array_add(streaks, streak);
        }
        g_ptr_array_add(streak, opening);
        g_hash_table_insert(current, opening->process, streak);
    }
    FOR_EACH (GPtrArray, streak, streaks)
        if (streak->len >= least)
            report_openings(inquiry, streak);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge_reads(inquiry, access);
    FOR_EACH (File, file, inquiry->workflow->files)
        judge_openings(inquiry, file);
}

const Rule repeated_read_rule = {
    .name = "repeated-read",
    .finds = "One task reads the same data, or reopens a file, again and again",
    .advises = "Keep it in memory or open",
    .explanation =
        "Compares the bytes that each process read of a dataset with the bytes that differ, and "
        "counts its openings of each file. MPI ranks and workers count one by one. Data that "
        "changed between the reads is not read twice, and a file that others write in between "
        "cannot stay open. Epochs over data too large for memory, or that take little of the "
        "task's time, give a note.",
    .run = run,
};
