/* repeated-read: a file or a dataset is opened again for each item. */
#include "base/search.h"
#include "facts/effort.h"
#include "facts/typical.h"
#include "rules/repeated_read/repeated_read.h"

/* A function that reads this share of the same values at each opening can keep its result. */
#define LOADER_SHARE 0.8

/* The openings that one line makes of files that its process had opened there before. */
typedef struct {
    GPtrArray *again;
    GPtrArray *files;
    GHashTable *repeats; /* by file: how many of `again` */
    GHashTable *processes, *steps;
} Loop;

typedef struct {
    GPtrArray *loops;
    GHashTable *by_key;
    GHashTable *rewritings; /* by store: Time, of the writings of its documents, in order */
} Loops;

static void loop_free(void *pointer)
{
    Loop *loop = pointer;
    g_ptr_array_unref(loop->again);
    g_ptr_array_unref(loop->files);
    g_hash_table_unref(loop->repeats);
    g_hash_table_unref(loop->processes);
    g_hash_table_unref(loop->steps);
    g_free(loop);
}

/* Where lines are not known, a step's openings of one file stand for one. */
static char *line_of(const Opening *opening)
{
    const Frame *frame = opening->site ? opening->site->frame : NULL;
    return frame && frame->line
               ? g_strdup_printf("%p %d %d", (void *)frame->file, frame->cell, frame->line)
               : g_strdup_printf("%u %u", opening->step->index, opening->file->index);
}

static guint repeats_of(const Loop *loop, const File *file)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(loop->repeats, file));
}

static void add_repeat(Loops *loops, const char *line, const Opening *first, Opening *opening)
{
    Loop *loop = g_hash_table_lookup(loops->by_key, line);
    if (!loop) {
        loop = g_memdup2(&(Loop){g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL),
                                 g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                         sizeof *loop);
        g_ptr_array_add(loops->loops, loop);
        g_hash_table_insert(loops->by_key, g_strdup(line), loop);
    }
    g_ptr_array_add(loop->again, opening);
    if (g_hash_table_insert(loop->repeats, opening->file,
                            GUINT_TO_POINTER(repeats_of(loop, opening->file) + 1)))
        g_ptr_array_add(loop->files, opening->file);
    g_hash_table_add(loop->processes, opening->process);
    g_hash_table_add(loop->steps, first->step);
    g_hash_table_add(loop->steps, opening->step);
}

/* netCDF sniffs a file before each opening, and appending to a log line by line is sound. Opening a
 * Zarr array is reading its metadata. */
static bool could_stay_open(const Opening *opening, bool through_hdf5)
{
    const File *file = opening->file;
    if (opening->whole || opening->sniffing || opening->mode & TRACE_MODE_INHERITED ||
        file->chunk_of)
        return false;
    if (file->whole)
        return file->whole->format->is_store && !(opening->mode & TRACE_MODE_WRITE);
    if (through_hdf5)
        return opening->layer == TRACE_LAYER_HDF5;
    return file->format->has_datasets || !(opening->mode & TRACE_MODE_WRITE);
}

static int compare_times(const void *first, const void *second)
{
    return COMPARE(*(const Time *)first, *(const Time *)second);
}

/* Zarr reads a store's other documents again when it changes one, which no handle would spare. */
static bool store_changed_between(Loops *loops, const Opening *earlier, const Opening *later)
{
    File *store = later->file->whole;
    if (!store)
        return false;
    GArray *times = g_hash_table_lookup(loops->rewritings, store);
    if (!times) {
        times = g_array_new(false, false, sizeof(Time));
        FOR_EACH (File, part, store->parts)
            if (!part->chunk_of && part->creator)
                g_array_append_val(times, part->created);
        g_array_sort(times, compare_times);
        g_hash_table_insert(loops->rewritings, store, times);
    }
    return values_count_at_most(times, 0, earlier->opened) <
           values_count_at_most(times, 0, later->opened);
}

/* A process must let go of a file that others write, so their writing starts the count afresh. */
static void find_repeats(Loops *loops, const File *file)
{
    bool through_hdf5 = false;
    FOR_EACH (Opening, opening, file->openings)
        through_hdf5 |= opening->layer == TRACE_LAYER_HDF5;

    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Process *writer = NULL;
    FOR_EACH (Opening, opening, file->openings) {
        if (!could_stay_open(opening, through_hdf5))
            continue;
        g_autofree char *line = line_of(opening);
        char *key = g_strdup_printf("%u %s", opening->process->index, line);
        Opening *first = g_hash_table_lookup(firsts, key);
        bool writes = opening->mode & TRACE_MODE_WRITE;
        if (writes || (writer && writer != opening->process)) {
            g_hash_table_remove_all(firsts);
            writer = writes ? opening->process : NULL;
        }
        /* A task that was declared may run in any worker. */
        if (first && (first->step == opening->step || !opening->step->declared) &&
            !store_changed_between(loops, first, opening))
            add_repeat(loops, line, first, opening);
        else
            first = opening;
        g_hash_table_insert(firsts, key, first);
    }
}

static File *subject_of(File *file)
{
    return file->whole ? file->whole : file;
}

/* What the loop's steps did to the datasets of its files. */
typedef struct {
    GPtrArray *accesses;
    GArray *shares; /* double: of each one's openings, those that the loop made again */
    double bytes, bytes_if_alike; /* read; and read if every opening read all that any did */
    int64_t distinct;
    Dataset *largest; /* by what was read of it */
    int64_t largest_bytes;
    char *slices; /* of that; may be NULL */
} Contents;

static void take_contents(Contents *contents, const Loop *loop, const File *file, guint repeats)
{
    double openings = repeats + g_hash_table_size(loop->processes);
    FOR_EACH (Dataset, dataset, file->datasets) {
        RegionBuilder *builder = region_builder_new();
        double opens = 0;
        guint from = contents->accesses->len;
        FOR_EACH (Access, access, dataset->accesses) {
            if (!g_hash_table_contains(loop->steps, access->step))
                continue;
            g_ptr_array_add(contents->accesses, access);
            region_builder_add(builder, access->read);
            contents->bytes += (double)access->calls[TRACE_READ].bytes;
            opens += (double)access->opens;
        }
        double share = repeats / MAX(opens, openings);
        for (guint i = from; i < contents->accesses->len; i++)
            g_array_append_val(contents->shares, share);
        g_autoptr(Region) read = region_builder_finish(builder);
        int64_t bytes = dataset_bytes(dataset, region_elements(read));
        contents->distinct += bytes;
        contents->bytes_if_alike += (double)bytes * openings;
        if (bytes > contents->largest_bytes) {
            g_free(contents->slices);
            contents->slices = repeated_read_slices(dataset, read);
            contents->largest_bytes = bytes;
            contents->largest = dataset;
        }
    }
}

/* A writer's groups, attributes and flushes would cost as much in a file that stays open. */
static double spent_on_reopening(const Facts *facts, const Opening *opening)
{
    Spent spent = spent_on_opening(facts, opening);
    return opening->mode & TRACE_MODE_WRITE
               ? MIN(spent.total, time_seconds(opening->sniffed + opening->busy) + spent.inferred)
               : spent.total;
}

static void count_savings(Finding *finding, const Facts *facts, const Loop *loop,
                          const Contents *contents, bool loads)
{
    FOR_EACH (Opening, opening, loop->again) {
        finding_add_step(finding, opening->step);
        finding_save_opening(finding, opening, spent_on_reopening(facts, opening));
    }
    FOR_EACH (Access, access, contents->accesses) {
        int action = access_main_action(access);
        double share = g_array_index(contents->shares, double, access_index);
        Spent spent = spent_on_transfers(facts, access, action);
        finding_save_transfers(
            finding, access, action, share * (loads ? spent.total : spent.of[WORK_OPENING]),
            loads ? (int64_t)(share * (double)access->calls[TRACE_READ].bytes) : 0);
    }
}

/* A function that several stages call goes by its own name. */
static const char *say_opener(const Workflow *workflow, const Finding *finding)
{
    const Frame *frame = finding->site ? finding->site->frame : NULL;
    if (finding->steps->len > 1 && frame && frame->function)
        return frame->function;
    return say_steps(workflow, finding->steps);
}

/* A store's chunks are written with no opening of the store for writing. */
static bool written_meanwhile(const Inquiry *inquiry, const Loop *loop)
{
    Time first = TIME_NEVER, last = INT64_MIN;
    FOR_EACH (Opening, opening, loop->again) {
        first = MIN(first, opening->opened);
        last = MAX(last, opening->opened);
    }
    g_autoptr(GHashTable) stores = g_hash_table_new(NULL, NULL);
    FOR_EACH (File, file, loop->files) {
        bool is_new = file->whole && g_hash_table_add(stores, file->whole);
        FOR_EACH (Dataset, dataset, is_new ? file->whole->datasets : NULL)
            if (repeated_read_written_between(inquiry, dataset, first, last))
                return true;
    }
    return false;
}

static void report(Inquiry *inquiry, const Loop *loop)
{
    const Opening *first = loop->again->pdata[0];
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding->site = first->site;
    finding->likeness = g_strdup("openings");

    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(double));
    Contents contents = {.accesses = accesses, .shares = shares};
    int64_t openings = 0;
    FOR_EACH (File, file, loop->files) {
        /* A store has several documents, and is opened as often as one of them. */
        guint known = finding->subjects->len;
        finding_add_file(finding, subject_of(file));
        if (finding->subjects->len == known)
            continue;
        take_contents(&contents, loop, subject_of(file), repeats_of(loop, file));
        openings += repeats_of(loop, file) +
                    MIN(g_hash_table_size(loop->processes), repeats_of(loop, file));
    }

    bool writes = false;
    FOR_EACH (Opening, opening, loop->again)
        writes |= opening->mode & TRACE_MODE_WRITE;
    bool changes = writes || written_meanwhile(inquiry, loop);
    bool loads = !changes && contents.largest &&
                 contents.bytes >= LOADER_SHARE * contents.bytes_if_alike &&
                 (double)contents.distinct <= threshold(inquiry, REPEATED_MAX_MEMORY);
    count_savings(finding, inquiry->facts, loop, &contents, loads);

    const char *file = say_file(inquiry->workflow, subject_of(first->file));
    g_autofree char *what =
        finding->subjects->len == 1
            ? g_strdup(file)
            : g_strdup_printf("%s such as %s", say_count(finding->subjects->len, "file").text,
                              file);
    finding->message = g_strdup_printf(
        "%s opens %s %s times%s.", say_opener(inquiry->workflow, finding), what,
        say_number(openings).text, loads ? ", and reads the same values each time" : "");
    finding_add_evidence(finding,
                         loads ? "Loading them again took %s."
                               : "Opening again took %s, and closing drops the caches.",
                         say_seconds(finding->seconds).text);
    json_object_set_new(finding->details, "openings", json_integer(openings));
    if (loads)
        finding_advise(finding, (Advice){.kind = ADVICE_CACHE_LOADER,
                                         .dataset = contents.largest,
                                         .bytes = contents.distinct,
                                         .text = contents.slices});
    else
        finding_advise(finding,
                       (Advice){.kind = writes ? ADVICE_KEEP_WRITING : ADVICE_KEEP_FILE_OPEN,
                                .op = changes ? TRACE_WRITE : TRACE_READ});
    repeated_read_demote_if_slight(inquiry, finding);
    g_free(contents.slices);
}

/* netCDF opens a dimension's dataset for each variable that has it, which nobody can change. */
static void judge_lookups(Inquiry *inquiry, Access *access)
{
    double least = MAX(2, threshold(inquiry, REPEATED_MIN_LOOKUPS));
    if ((double)access->opens < least || access->dataset->coordinate ||
        overheads_of_access(access)->opens_all)
        return;
    int64_t again = access->opens - access_file_openings(access);
    if ((double)again < least)
        return;

    int action = access_main_action(access);
    double seconds = spent_on_transfers(inquiry->facts, access, action).of[WORK_OPENING];
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);
    finding_save_transfers(finding, access, action, seconds * (double)again / (double)access->opens,
                           0);
    finding->message = g_strdup_printf("%s looks up %s %s times.", say_step(access->step),
                                       say_dataset(inquiry->workflow, access->dataset),
                                       say_number(access->opens).text);
    finding_add_evidence(finding, "Opening and closing it took %s.", say_seconds(seconds).text);
    finding_advise(finding, (Advice){.kind = ADVICE_KEEP_DATASET_OPEN});
    repeated_read_demote_if_slight(inquiry, finding);
}

void repeated_read_judge_openings(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) loops = g_ptr_array_new_with_free_func(loop_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) rewritings =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    FOR_EACH (File, file, inquiry->workflow->files)
        if (list_length(file->openings) > 2 && !file->chunk_of)
            find_repeats(&(Loops){loops, by_key, rewritings}, file);

    double least = MAX(2, threshold(inquiry, REPEATED_MIN_OPENS)) - 1;
    FOR_EACH (Loop, loop, loops) {
        double each = (double)loop->again->len / g_hash_table_size(loop->processes);
        if (each >= least && loop->again->len >= 2 * loop->files->len)
            report(inquiry, loop);
    }
    FOR_EACH (Access, access, inquiry->workflow->accesses)
        judge_lookups(inquiry, access);
}
