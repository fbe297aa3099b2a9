/* repeated-read: one process fetches the same values, or opens the same file, again and again. */
#include "rules/repeated_read/repeated_read.h"

#include "model/housekeeping.h"
#include "region/boxes.h"

/* One process's reads of one dataset. Ranks and workers share no memory to keep data in. */
typedef struct {
    RegionBuilder *builder;
    int64_t bytes;
} Reading;

typedef struct {
    int64_t bytes, distinct; /* summed over the processes that repeat themselves */
    int64_t largest;         /* the most that one of them would have to hold */
} Repeats;

bool repeated_read_written_between(const Inquiry *inquiry, const Dataset *dataset, Time first,
                                   Time last)
{
    FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset))
        if (version->producer && version->last > first && version->first < last)
            return true;
    return false;
}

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
    return repeated_read_written_between(inquiry, access->dataset, first, last);
}

/* A virtual dataset has the same reads as its source, and their time. Of a shard, the bytes that
 * were read are known, if not their place. */
static bool is_fetch(const Operation *operation)
{
    return operation->action == TRACE_READ && operation->route != ROUTE_VIRTUAL &&
           g_strcmp0(operation->selection, "") != 0 &&
           (!operation->inexact || operation->route == ROUTE_CHUNK);
}

static Repeats find_repeats(const Inquiry *inquiry, const Access *access)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) readings = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (!is_fetch(operation))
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

void repeated_read_demote_if_slight(const Inquiry *inquiry, Finding *finding)
{
    double run_time = 0;
    FOR_EACH (Step, step, finding->steps)
        run_time += time_seconds(step->ended - step->began);
    if (finding->seconds < threshold(inquiry, REPEATED_MIN_STEP_SHARE) * run_time)
        finding->severity = SEVERITY_NOTE;
}

char *repeated_read_slices(const Dataset *dataset, const Region *read)
{
    Box box;
    region_bounds(read, &box);
    g_autoptr(Region) block = region_of_box(&box);
    return box_size(&box) < dataset_elements(dataset) ? region_describe(block) : NULL;
}

/* Zarr has no cache, so a loop over rows fetches a chunk for each. Unlike passes over all the data,
 * it is done with the first chunk long before the end. */
static bool walks_through_chunks(const Access *access)
{
    const char *first = NULL;
    guint last = 0;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (!first && is_fetch(operation))
            first = operation->selection;
        if (first && g_strcmp0(operation->selection, first) == 0)
            last = operation_index;
    }
    return access->dataset->file->format->is_store && access->dataset->chunks &&
           last < access->operations->len / 4 * 3;
}

static void report_reads(Inquiry *inquiry, Access *access, Repeats repeats)
{
    const Workflow *workflow = inquiry->workflow;
    Dataset *dataset = access->dataset;
    Tally reads = access->calls[TRACE_READ];
    int64_t again = repeats.bytes - repeats.distinct;
    double seconds = spent_on_transfers(inquiry->facts, access, TRACE_READ).total;

    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, dataset);
    finding_save_transfers(finding, access, TRACE_READ,
                           seconds * (double)again / (double)reads.bytes, again);
    finding->message = g_strdup_printf(
        "%s %s the same %s of %s %.0f times over.", say_step(access->step),
        dataset->file->format->is_store ? "fetches" : "reads", say_bytes(repeats.distinct).text,
        say_dataset(workflow, dataset), (double)repeats.bytes / repeats.distinct);
    finding_add_evidence(finding, "%s moved %s in %s, and nothing wrote to it meanwhile.",
                         say_count(reads.count, "read").text, say_bytes(reads.bytes).text,
                         say_seconds(seconds).text);
    repeated_read_demote_if_slight(inquiry, finding);

    if (walks_through_chunks(access)) {
        finding_advise(finding, (Advice){.kind = ADVICE_READ_WHOLE_CHUNKS,
                                         .rank = dataset->rank,
                                         .shape = dataset->chunks});
    } else if ((double)repeats.largest <= threshold(inquiry, REPEATED_MAX_MEMORY)) {
        g_autofree char *slices = repeated_read_slices(dataset, access->read);
        finding_advise(
            finding, (Advice){.kind = ADVICE_READ_ONCE, .bytes = repeats.largest, .text = slices});
    } else {
        finding_advise(finding,
                       (Advice){.kind = ADVICE_READ_ONCE_IF_FITS, .bytes = repeats.largest});
        finding->severity = SEVERITY_NOTE;
    }
}

/* PyTables reads a table again for each column that it indexes. */
static bool builds_indexes(const Inquiry *inquiry, const Access *access)
{
    FOR_EACH (Dataset, dataset, access->dataset->file->datasets) {
        const Access *index = dataset_is_table_index(dataset)
                                  ? workflow_find_access(inquiry->workflow, access->step, dataset)
                                  : NULL;
        if (index && index->written)
            return true;
    }
    return false;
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
    if (repeats.distinct > 0 && repeats.bytes - repeats.distinct >= least &&
        !builds_indexes(inquiry, access))
        report_reads(inquiry, access, repeats);
}

static void run(Inquiry *inquiry)
{
    repeated_read_judge_openings(inquiry);
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge_reads(inquiry, access);
    repeated_read_judge_families(inquiry);
}

const Rule repeated_read_rule = {
    .name = "repeated-read",
    .finds = "The same data is read, or a file or dataset opened, again and again",
    .advises = "Keep it in memory or open",
    .explanation =
        "Compares the bytes that each process read of a dataset with the bytes that differ, and "
        "counts how often one line opens a file or dataset again. It also compares samples of a "
        "dataset that is read from each file of a series. MPI ranks and workers count one by one. "
        "Data that changed between the reads is not read twice, and a file that others write in "
        "between cannot stay open. Epochs over data too large for memory, or that take little of "
        "the step's time, give a note.",
    .run = run,
};
