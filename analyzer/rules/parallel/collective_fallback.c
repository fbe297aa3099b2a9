/* collective-fallback: HDF5 made a collective transfer independently, and did not say so. */
#include "rules/parallel/transfers.h"

/* The bits of H5Pget_mpio_no_collective_cause and of H5Pget_no_selection_io_cause. */
enum { CONVERSION = 0x02, TRANSFORM = 0x04, SWITCHED_OFF = 0x08, LAYOUT = 0x20 };
enum { SMALL_BUFFERS = 0x80 | 0x100 };

/* The first that fits is named. */
static const struct cause {
    unsigned bits;
    const char *code, *reason;
    AdviceKind advice;
} causes[] = {
    {SWITCHED_OFF, "environment", "HDF5_MPI_OPT_TYPES is 0", ADVICE_ALLOW_COLLECTIVE},
    {LAYOUT, "layout", "the dataset is neither contiguous nor chunked", ADVICE_PLAIN_LAYOUT},
    {TRANSFORM, "transform", "it had to apply a data transform", ADVICE_DROP_TRANSFORM},
    {CONVERSION, "conversion", "it had to convert the values' type", ADVICE_CONVERT_FIRST},
    {~0U, "other", "of a cause that H5Pget_mpio_no_collective_cause names", ADVICE_ASK_CAUSE},
    {0, "option", "the transfer list's options chose so, for all or for some chunks",
     ADVICE_DEFAULT_TRANSFER},
};

typedef struct {
    unsigned causes, selection_causes;
    int64_t largest_call;
} Reasons;

static Reasons gather_reasons(const Division *division)
{
    Reasons reasons = {0};
    FOR_EACH_VALUE (Operation, operation, division->access->operations) {
        if (operation->action != division->action || operation_mode(operation) != MODE_FELL_BACK)
            continue;
        reasons.causes |= TRACE_TRANSFER_CAUSES(operation->transfer);
        reasons.selection_causes |= TRACE_TRANSFER_SELECTION_CAUSES(operation->transfer);
        reasons.largest_call =
            MAX(reasons.largest_call, operation->bytes / MAX(1, operation->calls));
    }
    return reasons;
}

/* The buffer holds each element in the wider of its two types. */
static int64_t buffer_for(const Reasons *reasons, const Dataset *dataset)
{
    int64_t size = MAX(1, dataset->element_size);
    return reasons->largest_call / size * MAX(size, (int64_t)sizeof(double));
}

static void report(Inquiry *inquiry, const Division *division)
{
    const Access *access = division->access;
    Reasons reasons = gather_reasons(division);
    const struct cause *cause = causes;
    while (cause->bits && !(cause->bits & reasons.causes))
        cause++;
    bool overflows = reasons.selection_causes & SMALL_BUFFERS;

    Finding *finding = transfers_add_finding(inquiry, division);
    finding->message =
        g_strdup_printf("%s asks to %s %s collectively, but HDF5 fell back on %s, because %s%s.",
                        say_step(access->step), division->action == TRACE_READ ? "read" : "write",
                        say_dataset(inquiry->workflow, access->dataset),
                        say_count(transfers_requests(division), "independent request").text,
                        cause->reason, overflows ? ", and they did not fit in its buffer" : "");
    json_object_set_new(finding->details, "cause", json_string(cause->code));
    json_object_set_new(finding->details, "cause_bits", json_integer(reasons.causes));

    g_autofree char *slices = division->total.calls == division->shares->len
                                  ? transfers_slices(division)
                                  : g_strdup("[mine]");
    finding_advise(finding,
                   (Advice){.kind = cause->advice,
                            .op = division->action,
                            .text = slices,
                            .bytes = overflows ? buffer_for(&reasons, access->dataset) : 0});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Step, step, inquiry->workflow->steps) {
        if (step_ranks(step) < 2)
            continue;
        FOR_EACH (Access, access, step->accesses) {
            for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
                g_autoptr(Division) division =
                    division_new(inquiry->workflow, access, action, MODE_FELL_BACK);
                if (division && division->shares->len > 1 &&
                    (double)division->total.bytes >= threshold(inquiry, FALLBACK_MIN_BYTES))
                    report(inquiry, division);
            }
        }
    }
}

const Rule collective_fallback_rule = {
    .name = "collective-fallback",
    .finds = "A collective transfer that HDF5 made independently",
    .advises = "Remove the cause",
    .explanation =
        "Compares the mode that the program asked for with the one that HDF5 used, and gives "
        "HDF5's reason. It is a note unless the ranks' shares interleave, since large blocks lose "
        "nothing by it.",
    .run = run,
};
