/* independent-io: ranks move their interleaved shares of a dataset each by itself. */
#include "rules/parallel/transfers.h"

/* Each collective call makes the ranks wait for one another, which smaller ones do not repay. */
#define SMALLEST_COLLECTIVE_CALL (64 * 1024)

static bool must_batch(const Division *division)
{
    int64_t calls = g_array_index(division->shares, RankShare, 0).calls;
    FOR_EACH_VALUE (RankShare, share, division->shares)
        if (share->calls != calls)
            return true;
    return calls > 1 && division->total.bytes / division->total.calls < SMALLEST_COLLECTIVE_CALL;
}

/* How many ranks a collective call on the dataset would wait for, by the opening that came last
 * before it was used; 0: unknown. */
static int communicator_size(const Access *access)
{
    int ranks = 0;
    FOR_EACH (Opening, opening, access->step->openings)
        if (opening->file == access->dataset->file && opening->ranks &&
            opening->opened <= access->first)
            ranks = opening->ranks;
    return ranks;
}

static void report(Inquiry *inquiry, const Division *division)
{
    const Access *access = division->access;
    int64_t requests = transfers_requests(division);
    Finding *finding = transfers_add_finding(inquiry, division);
    finding->message = g_strdup_printf(
        "%s of %s %s %s independently, in %s of about %s.",
        say_count(division->shares->len, "rank").text, say_step(access->step),
        division->action == TRACE_READ ? "read" : "write",
        say_dataset(inquiry->workflow, access->dataset), say_count(requests, "request").text,
        say_bytes(division->total.bytes / requests).text);

    /* A formula for a rank's whole share is only true of a call that moves all of it. */
    bool batch = must_batch(division);
    g_autofree char *slices = batch || division->total.calls == division->shares->len
                                  ? transfers_slices(division)
                                  : g_strdup("[mine]");
    int ranks = communicator_size(access);
    finding_advise(finding,
                   (Advice){.kind = ranks == 1 ? ADVICE_OPEN_TOGETHER : ADVICE_USE_COLLECTIVE,
                            .count = MAX(0, ranks - (int)division->shares->len),
                            .op = division->action,
                            .text = slices,
                            .flags = batch});
}

/* Datasets that are written alike are cured alike, so their requests count together. */
static void judge(Inquiry *inquiry, Step *step, int action)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)division_free);
    double requests = 0;
    FOR_EACH (Access, access, step->accesses) {
        g_autoptr(Division) division =
            division_new(inquiry->workflow, access, action, MODE_INDEPENDENT);
        if (division && transfers_requests(division) > 0 &&
            division_interleaves(division, inquiry->facts)) {
            requests += (double)transfers_requests(division);
            g_ptr_array_add(found, g_steal_pointer(&division));
        }
    }
    if (requests >= threshold(inquiry, INDEPENDENT_IO_MIN_REQUESTS))
        FOR_EACH (Division, division, found)
            report(inquiry, division);
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        if (step_ranks(step) > 1) {
            judge(inquiry, step, TRACE_READ);
            judge(inquiry, step, TRACE_WRITE);
        }
    }
}

const Rule independent_io_rule = {
    .name = "independent-io",
    .finds = "MPI ranks move small, interleaved pieces by independent transfers",
    .advises = "A collective transfer",
    .explanation =
        "Takes each rank's selections together. If they are stored in small pieces between other "
        "ranks', as column blocks and rows dealt out in turn are, no rank can make large requests "
        "alone. A rank that has a large block of its own needs only larger calls, which is "
        "small-io's advice. Compressed and variable-length data are not judged.",
    .run = run,
};
