/* slow-conversion: HDF5 has no routine for a pair of types, and converts each value bit by bit. */
#include "facts/typical.h"
#include "findings/savings.h"
#include "rules/rule.h"

#define CAST_SECONDS 2e-9 /* for each value, in NumPy or a compiled loop */

static void report(Inquiry *inquiry, Access *access, int action, int64_t values)
{
    const Dataset *dataset = access->dataset;
    double seconds = spent_on_transfers(inquiry->facts, access, action).of[WORK_CONVERSION];
    Finding *finding = inquiry_add_tuning(inquiry, CONFIDENCE_CERTAIN);
    finding_add_step(finding, access->step);
    finding_add_dataset(finding, access->dataset);
    finding_save_transfers(finding, access, action, seconds - (double)values * CAST_SECONDS, 0);
    finding->message =
        g_strdup_printf("%s has HDF5 convert %s of %s from %s to %s.", say_step(access->step),
                        say_count(values, "value").text, say_dataset(inquiry->workflow, dataset),
                        action == TRACE_READ ? dataset->type : access->memory_type,
                        action == TRACE_READ ? access->memory_type : dataset->type);
    finding_add_evidence(finding,
                         "It has no routine for that pair, and took about %s to do it bit by bit.",
                         say_seconds(seconds).text);
    json_object_set_new(finding->details, "memory_type", json_string(access->memory_type));
    finding_advise(finding,
                   (Advice){.kind = action == TRACE_READ ? ADVICE_NATIVE_TYPE : ADVICE_WRITE_NATIVE,
                            .text = dataset->type});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (Access, access, inquiry->workflow->accesses) {
        int action = access->calls[TRACE_WRITE].bytes > access->calls[TRACE_READ].bytes
                         ? TRACE_WRITE
                         : TRACE_READ;
        int64_t values = access->calls[action].bytes / MAX(1, access->dataset->element_size);
        if (converts_in_software(access) &&
            (double)values >= MAX(1, threshold(inquiry, CONVERSION_MIN_VALUES)))
            report(inquiry, access, action, values);
    }
}

const Rule slow_conversion_rule = {
    .name = "slow-conversion",
    .finds = "HDF5 converts values in software",
    .advises = "Move them in their stored type, and convert in memory",
    .explanation =
        "HDF5 converts between the machine's own types, and swaps the bytes of one type, at the "
        "speed of memory. A pair that differs in byte order and also in size or kind takes fifty "
        "times as long. This compares each dataset's type with that of the program's buffer.",
    .run = run,
};
