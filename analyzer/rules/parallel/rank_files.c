/* rank-files: each rank writes a file of its own, only for the files to be merged. */
#include "facts/copies.h"
#include "facts/ranks.h"
#include "findings/savings.h"
#include "rules/rule.h"

/* The one rank that had the file open for writing, or NULL. */
static const Process *sole_rank(const File *file)
{
    const Process *writer = NULL;
    FOR_EACH (Opening, opening, file->openings) {
        if (!(opening->mode & TRACE_MODE_WRITE) || opening->step != file->creator)
            continue;
        if (opening->process->rank < 0 || (writer && writer != opening->process))
            return NULL;
        writer = opening->process;
    }
    return writer;
}

typedef struct {
    Step *writers;
    GPtrArray *copies;
    GHashTable *ranks, *files;
    int64_t bytes;
} Merge;

static void merge_free(void *pointer)
{
    Merge *merge = pointer;
    g_ptr_array_unref(merge->copies);
    g_hash_table_unref(merge->ranks);
    g_hash_table_unref(merge->files);
    g_free(merge);
}

/* The launch whose ranks each made their own files, if all the copy's sources are in such. */
static Step *writers_of(const Copy *copy)
{
    Step *writers = ((Version *)copy->sources->pdata[0])->producer;
    FOR_EACH (Version, source, copy->sources)
        if (!writers || source->producer != writers || !sole_rank(source->dataset->file))
            return NULL;
    return writers;
}

/* By the file that is merged into. */
static GPtrArray *find_merges(const Copies *copies)
{
    GPtrArray *merges = g_ptr_array_new_with_free_func(merge_free);
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    FOR_EACH (Copy, copy, copies->list) {
        Step *writers = list_length(copy->sources) ? writers_of(copy) : NULL;
        Merge *merge = g_hash_table_lookup(by_file, copy->target->dataset->file);
        if (!writers || (merge && merge->writers != writers))
            continue;
        if (!merge) {
            merge = g_new(Merge, 1);
            *merge = (Merge){writers, g_ptr_array_new(), g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL), 0};
            g_hash_table_insert(by_file, copy->target->dataset->file, merge);
            g_ptr_array_add(merges, merge);
        }
        g_ptr_array_add(merge->copies, copy);
        merge->bytes += copy->target->bytes;
        FOR_EACH (Version, source, copy->sources) {
            g_hash_table_add(merge->files, source->dataset->file);
            g_hash_table_add(merge->ranks, (void *)sole_rank(source->dataset->file));
        }
    }
    return merges;
}

static void report(Inquiry *inquiry, const Merge *merge)
{
    const Workflow *workflow = inquiry->workflow;
    const Version *merged = ((Copy *)merge->copies->pdata[0])->target;
    Finding *finding = inquiry_add(inquiry, SEVERITY_WARNING, CONFIDENCE_CERTAIN);
    finding_add_step(finding, merge->writers);
    FOR_EACH (Copy, copy, merge->copies) {
        FOR_EACH (Version, source, copy->sources)
            finding_add_dataset(finding, source->dataset);
        finding_add_dataset(finding, copy->target->dataset);
        finding_add_step(finding, copy->target->producer);
        finding_save_copy(finding, inquiry->facts, copy, copy->read_seconds);
        if (copy->confidence != CONFIDENCE_CERTAIN)
            finding->confidence = CONFIDENCE_LIKELY;
    }
    guint ranks = g_hash_table_size(merge->ranks);
    finding->seconds_at_scale = cost_at_scale(0, 2 * merge->bytes);
    finding->message = g_strdup_printf(
        "%s of %s write %s of their own, which %s merges into %s.", say_count(ranks, "rank").text,
        say_step(merge->writers), say_count(g_hash_table_size(merge->files), "file").text,
        say_step(merged->producer), say_file(workflow, merged->dataset->file));
    finding_add_evidence(finding, "%s is written, read back and written again.",
                         say_bytes(merge->bytes).text);
    if (finding->confidence != CONFIDENCE_CERTAIN)
        finding_add_unseen(finding, "Not all values could be compared: the merge may change some.");
    json_object_set_new(finding->details, "ranks", json_integer(ranks));
    finding_advise(finding, (Advice){.kind = ADVICE_SHARE_FILE, .dataset = merged->dataset});
}

static bool has_ranks(const Workflow *workflow)
{
    FOR_EACH (Process, process, workflow->processes)
        if (process->rank > 0)
            return true;
    return false;
}

static void run(Inquiry *inquiry)
{
    if (!has_ranks(inquiry->workflow))
        return;
    g_autoptr(GPtrArray) merges = find_merges(facts_copies(inquiry->facts));
    FOR_EACH (Merge, merge, merges)
        if (g_hash_table_size(merge->ranks) > 1 &&
            (double)merge->bytes >= threshold(inquiry, RANK_FILES_MIN_BYTES))
            report(inquiry, merge);
}

const Rule rank_files_rule = {
    .name = "rank-files",
    .finds = "A file for each MPI rank, merged afterwards",
    .advises = "Write the merged file from all ranks",
    .explanation =
        "Takes the copies that redundant-aggregation and redundant-copy find, and reports those "
        "whose sources are files that ranks of one launch each wrote alone. A file for each rank "
        "that nobody merges is a good pattern.",
    .run = run,
};
