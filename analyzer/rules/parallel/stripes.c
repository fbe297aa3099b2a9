/* lustre-stripes: a shared file lies on one storage target, or its writers share stripes. */
#include "facts/ranks.h"
#include "findings/savings.h"
#include "rules/rule.h"

enum { MOST_SAMPLES = 4096, FEWEST_SHARED = 4, MOST_STRIPES_ADVISED = 48 };

/* Less than this on each target does not repay asking it. */
#define BYTES_FOR_A_STRIPE ((int64_t)64 << 20)

typedef struct {
    GHashTable *ranks, *machines; /* that moved data */
    GPtrArray *steps;
    Tally moved;
} Users;

static void count_users(const File *file, Users *users)
{
    FOR_EACH (Opening, opening, file->openings) {
        Tally raw = traffic_of_kind(&opening->traffic, TRACE_RAW);
        if (opening->process->rank < 0 || !raw.count)
            continue;
        g_hash_table_add(users->ranks, GINT_TO_POINTER(opening->process->rank + 1));
        g_hash_table_add(users->machines, (char *)opening->process->machine);
        if (!g_ptr_array_find(users->steps, opening->step, NULL))
            g_ptr_array_add(users->steps, opening->step);
        users->moved.bytes += raw.bytes;
        users->moved.busy += raw.busy;
    }
}

static Finding *add_finding(Inquiry *inquiry, File *file, const Users *users, const char *problem,
                            Confidence confidence)
{
    Finding *finding = inquiry_add_tuning(inquiry, confidence);
    FOR_EACH (Step, step, users->steps)
        finding_add_step(finding, step);
    finding_add_file(finding, file);
    finding->likeness = g_strdup(problem);
    finding_add_unseen(finding, "The saving is an upper bound: it is not measured.");
    json_object_set_new(finding->details, "problem", json_string(problem));
    json_object_set_new(finding->details, "stripes", json_integer(file->stripes));
    json_object_set_new(finding->details, "stripe_size", json_integer(file->stripe_size));
    return finding;
}

static void judge_count(Inquiry *inquiry, File *file, const Users *users)
{
    int64_t bytes = MIN(file->stamp.size, users->moved.bytes);
    if (file->stripes > 1 || (double)bytes < threshold(inquiry, STRIPES_MIN_BYTES))
        return;
    guint ranks = g_hash_table_size(users->ranks);
    int64_t stripes = CLAMP(bytes / BYTES_FOR_A_STRIPE, 2, MIN(ranks, MOST_STRIPES_ADVISED));
    Finding *finding = add_finding(inquiry, file, users, "one-stripe", CONFIDENCE_LIKELY);
    finding->seconds = time_seconds(users->moved.busy) * (1 - 1.0 / (double)stripes);
    finding->message =
        g_strdup_printf("%s share %s (%s), which has one stripe.", say_count(ranks, "rank").text,
                        say_file(inquiry->workflow, file), say_bytes(file->stamp.size).text);
    finding_add_evidence(finding, "All the %s that they moved went through one storage target.",
                         say_bytes(users->moved.bytes).text);
    finding_advise(finding, (Advice){.kind = ADVICE_MORE_STRIPES, .count = stripes});
}

/* Every `every`th stripe is looked at. */
typedef struct {
    int64_t size, every;
    const Process *writers[MOST_SAMPLES];
    bool shared[MOST_SAMPLES];
} Samples;

static bool touches(const Request *run, int64_t from, int64_t to)
{
    int64_t behind = from - run->offset - run->size;
    int64_t first = behind < 0 || run->stride <= 0 ? 0 : behind / run->stride + 1;
    return first < run->count && run->offset + first * run->stride < to;
}

static void sample_run(Samples *samples, const Request *run)
{
    int64_t pitch = samples->size * samples->every;
    int64_t end = run->offset + MAX(run->stride, 0) * (run->count - 1) + run->size;
    for (int64_t i = run->offset / pitch; i < MOST_SAMPLES && i * pitch < end; i++) {
        if (i * pitch + samples->size <= run->offset ||
            !touches(run, i * pitch, i * pitch + samples->size))
            continue;
        const Process *writer = run->opening->process, *earlier = samples->writers[i];
        samples->shared[i] |= earlier && earlier->rank != writer->rank;
        samples->writers[i] = writer;
    }
}

/* MPI-IO regroups a collective write, so its logical requests say nothing of stripes. */
static bool hides_requests(const File *file)
{
    bool collective = false, logical = false;
    FOR_EACH (Dataset, dataset, file->datasets)
        FOR_EACH (Access, access, dataset->accesses)
            FOR_EACH_VALUE (Operation, operation, access->operations)
                collective |= operation->action == TRACE_WRITE &&
                              (operation->transfer & TRACE_TRANSFER_COLLECTIVE);
    FOR_EACH_VALUE (Request, run, file->striped_writes)
        logical |= request_is_logical(run);
    return collective && logical;
}

static void judge_sharing(Inquiry *inquiry, File *file, const Users *users)
{
    if (hides_requests(file))
        return;
    g_autofree Samples *samples = g_new0(Samples, 1);
    samples->size = file->stripe_size;
    samples->every = (MAX(file->stamp.size, 0) / file->stripe_size / MOST_SAMPLES + 1) | 1;
    Time busy = 0;
    FOR_EACH_VALUE (Request, run, file->striped_writes) {
        sample_run(samples, run);
        busy += run->busy;
    }
    int written = 0, shared = 0;
    for (int i = 0; i < MOST_SAMPLES; i++) {
        written += samples->writers[i] != NULL;
        shared += samples->shared[i];
    }
    double share = (double)shared / MAX(1, written);
    if (shared < FEWEST_SHARED || share < threshold(inquiry, STRIPES_MIN_SHARED))
        return;

    /* Lustre grants its locks to nodes, not to processes. */
    bool contended = g_hash_table_size(users->machines) > 1;
    Finding *finding = add_finding(inquiry, file, users, "shared-stripes",
                                   contended ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE);
    finding->seconds = contended ? share * time_seconds(busy) / 2 : 0;
    finding->message = g_strdup_printf(
        "Several ranks write into each of %.0f%% of the stripes of %s, which are %s long.",
        100 * share, say_file(inquiry->workflow, file), say_bytes(file->stripe_size).text);
    finding_add_evidence(finding, contended ? "Their nodes take turns at each such stripe's lock."
                                            : "In this run they were on one node, and shared its "
                                              "locks; on several they would take turns.");
    finding_advise(finding, (Advice){.kind = ADVICE_ALIGN_WRITES, .bytes = file->stripe_size});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files) {
        if (!file->stripes)
            continue;
        g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) machines = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        Users users = {ranks, machines, steps, {0}};
        count_users(file, &users);
        if (g_hash_table_size(ranks) > 1) {
            judge_count(inquiry, file, &users);
            judge_sharing(inquiry, file, &users);
        }
    }
}

const Rule lustre_stripes_rule = {
    .name = "lustre-stripes",
    .finds = "A large shared file with one stripe, or ranks that write into the same stripes",
    .advises = "More stripes; writes that end where stripes do",
    .explanation =
        "Only for files on Lustre that several ranks read or write. Of a progressive layout, the "
        "part that holds the file's end counts. Sharing is judged by the requests that reached "
        "the file system, in up to 4,096 evenly spread stripes, and is a note if all the ranks "
        "ran on one node.",
    .run = run,
};
