/* Calls are timed inside HDF5's lock, so the waiting itself is not seen. What shows is a library
 * that is hardly ever idle while it passes from thread to thread. */
#include "rules/rule.h"

#include <string.h>

#define MAX_PAUSE (TIME_SECOND / 20) /* a longer one ends a stretch */

/* Direct access to less than this share of the bytes would leave the queue as it is. */
#define MIN_DIRECT_SHARE 0.1

typedef struct {
    const Operation *operation;
    Access *access;
} Call;

/* What a process's threads did while they queued. */
typedef struct {
    GHashTable *threads;
    GPtrArray *accesses; /* with repeats */
    double busy, span, saving;
    int64_t handovers;
} Queueing;

static bool takes_the_lock(const Operation *operation)
{
    return operation->action != TRACE_RESIZE &&
           (operation->route == ROUTE_SELECTION || operation->route == ROUTE_CHUNK);
}

static int compare_calls(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Call *)a)->operation->began, ((const Call *)b)->operation->began);
}

/* For each process, its calls by time; NULL for one that has no threads. */
static GArray **calls_by_process(const Workflow *workflow)
{
    GArray **calls = g_new0(GArray *, workflow->processes->len + 1);
    FOR_EACH_VALUE (Thread, thread, workflow->threads)
        if (thread->number > 0 && !calls[thread->process->index])
            calls[thread->process->index] = g_array_new(FALSE, FALSE, sizeof(Call));
    FOR_EACH (Access, access, workflow->accesses) {
        if (!access->dataset->file->format->uses_libhdf5)
            continue;
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            if (!takes_the_lock(operation))
                continue;
            GArray *list = calls[workflow_thread(workflow, operation->thread)->process->index];
            if (list)
                g_array_append_val(list, ((Call){operation, access}));
        }
    }
    return calls;
}

/* Without the lock, the stretch would last about as long as its busiest thread. */
static double busiest_thread(const Call *calls, guint count)
{
    g_autoptr(GHashTable) totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double most = 0;
    for (const Call *call = calls; call < calls + count; call++) {
        void *thread = GUINT_TO_POINTER(call->operation->thread);
        if (!g_hash_table_contains(totals, thread))
            g_hash_table_insert(totals, thread, g_new0(double, 1));
        double *total = g_hash_table_lookup(totals, thread);
        *total += call->operation->seconds;
        most = MAX(most, *total);
    }
    return most;
}

static void add_stretch(Queueing *queueing, const Call *calls, guint count, Time end,
                        double min_share)
{
    double busy = 0, span = time_seconds(end - calls->operation->began);
    int64_t handovers = 0;
    for (guint index = 0; index < count; index++) {
        busy += calls[index].operation->seconds;
        handovers += index && calls[index].operation->thread != calls[index - 1].operation->thread;
    }
    if (handovers == 0 || busy < span * min_share)
        return;
    queueing->busy += busy;
    queueing->span += span;
    queueing->saving += busy - busiest_thread(calls, count);
    queueing->handovers += handovers;
    for (guint index = 0; index < count; index++) {
        g_hash_table_add(queueing->threads, GUINT_TO_POINTER(calls[index].operation->thread));
        if (index == 0 || calls[index].access != calls[index - 1].access)
            g_ptr_array_add(queueing->accesses, calls[index].access);
    }
}

/* As far as the trace tells; `dayu-analyze blocks` has the last word. */
static const char *obstacle_to_direct_access(const Dataset *dataset)
{
    const char *type = dataset->type ? dataset->type : "";
    if (dataset->filters && *dataset->filters)
        return "filters";
    if (dataset->variable)
        return "variable length";
    if (dataset->layout == TRACE_LAYOUT_COMPACT)
        return "compact";
    if (g_str_equal(type, "ref") || strstr(type, ":ref"))
        return "references";
    bool big_endian = strstr(type, ">f") || strstr(type, ">i") || strstr(type, ">u");
    return big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN) ? "byte order" : NULL;
}

static double direct_share(const Queueing *queueing)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double all = 0, direct = 0;
    FOR_EACH (Access, access, queueing->accesses) {
        if (!g_hash_table_add(seen, access))
            continue;
        double bytes = (double)(access->calls[TRACE_READ].bytes + access->calls[TRACE_WRITE].bytes);
        all += bytes;
        direct += obstacle_to_direct_access(access->dataset) ? 0 : bytes;
    }
    return direct / MAX(1, all);
}

static void add_datasets(const Workflow *workflow, const Queueing *queueing, Finding *finding)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) direct = g_ptr_array_new();
    g_autoptr(GPtrArray) barred = g_ptr_array_new_with_free_func(g_free);
    bool direct_helps = direct_share(queueing) >= MIN_DIRECT_SHARE;
    FOR_EACH (Access, access, queueing->accesses) {
        finding_add_step(finding, access->step);
        if (!g_hash_table_add(seen, access->dataset))
            continue;
        const char *name = say_dataset(workflow, access->dataset);
        const char *obstacle = obstacle_to_direct_access(access->dataset);
        if (obstacle) {
            g_ptr_array_add(barred, g_strdup_printf("%s (%s)", name, obstacle));
        } else if (direct_helps) {
            g_ptr_array_add(direct, (char *)name);
            finding_add_dataset(finding, access->dataset);
        }
    }
    json_object_set_new(finding->details, "direct", json_boolean(direct->len));
    if (barred->len)
        finding_add_evidence(finding, "Not fit for direct access: %s.", say_list(workflow, barred));
    if (direct->len) {
        finding_advise(
            finding, (Advice){.kind = ADVICE_ACCESS_DIRECTLY, .text = say_list(workflow, direct)});
        return;
    }
    FOR_EACH (Access, access, queueing->accesses)
        finding_add_dataset(finding, access->dataset);
    finding_advise(finding, (Advice){.kind = ADVICE_USE_PROCESSES});
}

static void add_finding(Inquiry *inquiry, const Queueing *queueing)
{
    guint threads = g_hash_table_size(queueing->threads);
    /* Threads that each had one turn may simply have run one after another. */
    bool interleaved = queueing->handovers >= threads;
    bool costly = queueing->saving >= threshold(inquiry, THREADS_WARNING_SECONDS) &&
                  queueing->busy >= threshold(inquiry, THREADS_WARNING_SHARE) * queueing->span;
    Finding *finding =
        inquiry_add(inquiry, interleaved && costly ? SEVERITY_WARNING : SEVERITY_NOTE,
                    interleaved ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE);
    finding->seconds = queueing->saving;
    finding->likeness = g_strdup("threads");
    finding->timed = true;
    add_datasets(inquiry->workflow, queueing, finding);
    finding->message =
        g_strdup_printf("%u threads of %s took turns in HDF5, which runs one call at a time.",
                        threads, say_steps(inquiry->workflow, finding->steps));
    finding_add_evidence(finding, "HDF5 was busy for %s of %s, and changed threads %s.",
                         say_seconds(queueing->busy).text, say_seconds(queueing->span).text,
                         say_count(queueing->handovers, "time").text);
    finding_add_unseen(finding, "Waiting for the lock is not timed. The saving assumes that the "
                                "storage and the cores keep up with all the threads.");
    json_object_set_new(finding->details, "threads", json_integer(threads));
}

/* A stage that began once all was done did not queue with those before it. */
static bool goes_on(const Call *call, const Call *first, Time end)
{
    const Step *step = call->access->step;
    return call->operation->began <= end + MAX_PAUSE &&
           (step->stage == first->access->step->stage || step->began < end);
}

static void judge_process(Inquiry *inquiry, GArray *list)
{
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    Queueing queueing = {.threads = threads, .accesses = accesses};
    g_array_sort(list, compare_calls);
    const Call *calls = (const Call *)list->data;
    for (guint first = 0, next = 0; first < list->len; first = next) {
        Time end = calls[first].operation->began;
        for (; next < list->len && goes_on(&calls[next], &calls[first], end); next++)
            end = MAX(end, calls[next].operation->ended);
        add_stretch(&queueing, calls + first, next - first, end,
                    threshold(inquiry, THREADS_BUSY_SHARE));
    }
    if (queueing.handovers && queueing.saving >= threshold(inquiry, THREADS_MIN_SECONDS))
        add_finding(inquiry, &queueing);
}

static void run(Inquiry *inquiry)
{
    g_autofree GArray **calls = calls_by_process(inquiry->workflow);
    FOR_EACH (Process, process, inquiry->workflow->processes) {
        g_autoptr(GArray) list = calls[process->index];
        if (list)
            judge_process(inquiry, list);
    }
}

const Rule serialized_threads_rule = {
    .name = "serialized-threads",
    .finds = "Threads that queue for the HDF5 library",
    .advises = "Read and write the datasets' blocks directly, or use processes",
    .explanation = "HDF5 runs one call at a time in a process. The rule looks for stretches in "
                   "which reads and writes pass from thread to thread and keep the library busy, "
                   "and names the datasets whose bytes need no decoding. It stays silent when the "
                   "threads spend their time elsewhere.",
    .run = run,
};
