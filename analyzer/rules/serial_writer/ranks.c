/* One rank of an MPI launch that writes all of a step's arrays, or most. The launcher tells how
 * many ranks there are, so the others need not have opened a file. */
#include "facts/ranks.h"
#include "rules/serial_writer/serial_writer.h"

typedef struct {
    const Process *process;
    double bytes, seconds;
} Writer;

typedef struct {
    Writer top;
    double read, written;
    Time last_write;
} Writes;

static Writes measure(const Workflow *workflow, const Step *step)
{
    Writes writes = {0};
    g_autoptr(GHashTable) by_process = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Access, access, step->accesses) {
        if (!serial_writer_counts(access))
            continue;
        /* Ranks that all read one input do not make the output a summary of it. */
        if (!access->dataset->mappings)
            writes.read += (double)dataset_bytes(access->dataset, region_elements(access->read));
        FOR_EACH_VALUE (Operation, operation, access->operations) {
            Process *process = workflow_thread(workflow, operation->thread)->process;
            if (operation->action != TRACE_WRITE || operation->route == ROUTE_VIRTUAL ||
                process->rank < 0)
                continue;
            if (!g_hash_table_contains(by_process, process))
                g_hash_table_insert(by_process, process, g_new0(Writer, 1));
            Writer *writer = g_hash_table_lookup(by_process, process);
            *writer = (Writer){process, writer->bytes + (double)operation->bytes,
                               writer->seconds + operation->seconds};
            writes.written += (double)operation->bytes;
            writes.last_write = MAX(writes.last_write, operation->ended);
            if (writer->bytes > writes.top.bytes)
                writes.top = *writer;
        }
    }
    return writes;
}

/* What the top rank wrote of one dataset, and whether others wrote some of it too. */
static double bytes_of(const Workflow *workflow, const Access *access, const Process *top,
                       bool *with_others)
{
    double bytes = 0;
    FOR_EACH_VALUE (Operation, operation, access->operations) {
        if (operation->action != TRACE_WRITE || !operation->bytes)
            continue;
        if (workflow_thread(workflow, operation->thread)->process == top)
            bytes += (double)operation->bytes;
        else
            *with_others = true;
    }
    return bytes;
}

static void report(Inquiry *inquiry, Step *step, const Writes *writes, int ranks)
{
    const Writer *top = &writes->top;
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    Advice advice = {0};
    double most = 0;
    bool others_help = top->bytes < threshold(inquiry, SERIAL_MIN_CARRIED) * writes->written;
    bool shares_largest = false;
    FOR_EACH (Access, access, step->accesses) {
        bool with_others = false;
        double bytes = bytes_of(inquiry->workflow, access, top->process, &with_others);
        if (!serial_writer_counts(access) || bytes == 0)
            continue;
        g_ptr_array_add(datasets, access->dataset);
        if (bytes > most) {
            most = bytes;
            advice.dataset = access->dataset;
            shares_largest = with_others;
        }
    }
    bool uneven = others_help || shares_largest;
    advice.kind = uneven ? ADVICE_BALANCE_RANKS : ADVICE_WRITE_FROM_RANKS;
    advice.bytes = (int64_t)(writes->written / ranks);

    Time span = writes->last_write - step->began;
    Finding *finding = serial_writer_add(inquiry, uneven ? "share" : "process",
                                         (Time)(top->seconds * 1e9), span, (guint)ranks, advice);
    double surplus = top->bytes - writes->written / ranks;
    finding->seconds = top->seconds * surplus / top->bytes;
    finding->seconds_at_scale = cost_at_scale(0, (int64_t)surplus);
    finding_add_step(finding, step);
    FOR_EACH (Dataset, dataset, datasets)
        finding_add_dataset(finding, dataset);
    finding->message =
        uneven
            ? g_strdup_printf(
                  "Rank %d of %s wrote %.0f%% of the %s that its %s wrote.", top->process->rank,
                  say_step(step), 100 * top->bytes / writes->written,
                  say_bytes((int64_t)writes->written).text, say_count(ranks, "rank").text)
            : g_strdup_printf("Rank %d of %s wrote %s alone, with %s to write with.",
                              top->process->rank, say_step(step),
                              say_bytes((int64_t)top->bytes).text, say_count(ranks, "rank").text);
    finding_add_evidence(finding, "Its writes took %s of the %s from the start of %s.",
                         say_seconds(top->seconds).text, say_seconds(time_seconds(span)).text,
                         say_step(step));
    if (!uneven)
        finding_add_unseen(finding, "The data's way from the other ranks is not I/O: it is "
                                    "inferred, and its time comes on top.");
    json_object_set_new(finding->details, "parallel_stage", text_json(step->name));
    finding_doubt_if_trace_is_partial(finding, inquiry->workflow);
}

/* More than half of all, and far more than each of the others. */
static bool writes_most(const Inquiry *inquiry, const Writes *writes, int ranks)
{
    double others = writes->written - writes->top.bytes;
    return writes->top.bytes > others &&
           writes->top.bytes >= threshold(inquiry, SERIAL_MIN_IMBALANCE) * others / (ranks - 1);
}

void serial_writer_find_ranks(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        int ranks = step_ranks(step);
        if (ranks < 2 || step->declared)
            continue;
        Writes writes = measure(inquiry->workflow, step);
        if (writes.written >= threshold(inquiry, SERIAL_MIN_BYTES) &&
            writes.written >= threshold(inquiry, SERIAL_MIN_OUTPUT) * writes.read &&
            writes_most(inquiry, &writes, ranks))
            report(inquiry, step, &writes, ranks);
    }
}
