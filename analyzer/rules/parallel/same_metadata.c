/* same-metadata: every rank looks the same objects up by itself. */
#include "facts/ranks.h"
#include "findings/savings.h"
#include "rules/rule.h"

static const Tally *metadata_reads(const Opening *opening)
{
    return &opening->traffic.of[TRACE_READ][TRACE_METADATA];
}

/* All ranks read the superblock and the root group, so a few shared places mean nothing. */
static bool read_alike(const Opening *one, const Opening *other)
{
    int agreeing = 0;
    for (int i = 0; i < METADATA_SAMPLES; i++)
        agreeing += one->metadata_sample[i] == other->metadata_sample[i];
    return agreeing >= METADATA_SAMPLES * 3 / 4;
}

static void report(Inquiry *inquiry, Step *step, const Opening *busiest, const GPtrArray *others,
                   guint ranks, int64_t surplus)
{
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_LIKELY);
    finding_add_step(finding, step);
    finding_add_file(finding, busiest->file);
    FOR_EACH (Opening, opening, others)
        finding_save_opening(finding, opening, time_seconds(metadata_reads(opening)->busy));
    finding->seconds_at_scale = cost_at_scale(surplus, 0);
    finding->message = g_strdup_printf("Each of %s of %s reads the same metadata of %s.",
                                       say_count(ranks, "rank").text, say_step(step),
                                       say_file(inquiry->workflow, busiest->file));
    finding_add_evidence(finding, "%s fetch what another rank fetches too.",
                         say_count(surplus, "read").text);
    finding_add_unseen(finding, "Whether all ranks open the objects in the same order. If they do "
                                "not, collective reads of metadata hang.");
    json_object_set_new(finding->details, "ranks", json_integer(ranks));
    finding_advise(finding,
                   (Advice){.kind = ADVICE_COLLECTIVE_METADATA, .flags = busiest->ranks < 2});
}

static void judge(Inquiry *inquiry, Step *step, const GPtrArray *openings)
{
    const Opening *busiest = openings->pdata[0];
    FOR_EACH (Opening, opening, openings)
        if (metadata_reads(opening)->count > metadata_reads(busiest)->count)
            busiest = opening;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    int64_t surplus = 0;
    FOR_EACH (Opening, opening, openings) {
        if (opening->process->rank == busiest->process->rank || !read_alike(opening, busiest))
            continue;
        g_ptr_array_add(others, opening);
        g_hash_table_add(ranks, GINT_TO_POINTER(opening->process->rank));
        surplus += metadata_reads(opening)->count;
    }
    if (surplus && (double)surplus >= threshold(inquiry, SAME_METADATA_MIN_READS))
        report(inquiry, step, busiest, others, g_hash_table_size(ranks) + 1, surplus);
}

static bool reads_metadata_alone(const Opening *opening)
{
    return opening->process->rank >= 0 && !(opening->mpi & TRACE_MPI_METADATA_READS) &&
           metadata_reads(opening)->count > 0;
}

static void judge_file(Inquiry *inquiry, const File *file)
{
    g_autoptr(GHashTable) by_step =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH (Opening, opening, file->openings) {
        if (!reads_metadata_alone(opening))
            continue;
        if (!g_hash_table_contains(by_step, opening->step)) {
            g_hash_table_insert(by_step, opening->step, g_ptr_array_new());
            g_ptr_array_add(steps, opening->step);
        }
        g_ptr_array_add(g_hash_table_lookup(by_step, opening->step), opening);
    }
    FOR_EACH (Step, step, steps)
        judge(inquiry, step, g_hash_table_lookup(by_step, step));
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files)
        judge_file(inquiry, file);
}

const Rule same_metadata_rule = {
    .name = "same-metadata",
    .finds = "Every MPI rank reads the same metadata",
    .advises = "Make metadata reads collective",
    .explanation =
        "Compares a sample of the offsets at which each rank of a step reads a file's metadata, "
        "and counts the reads of the ranks whose samples agree. Ranks that each look up objects "
        "of their own are left alone, and so are files whose metadata reads are collective.",
    .run = run,
};
