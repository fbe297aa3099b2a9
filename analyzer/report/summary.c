#include "report/summary.h"

#include "model/wording.h"

Summary summary_of(const Analysis *analysis)
{
    const Workflow *workflow = analysis->workflow;
    Summary summary = {.datasets = workflow->datasets->len};
    FOR_EACH (File, file, workflow->files)
        summary.files += file->datasets != NULL;
    FOR_EACH (Step, step, workflow->steps)
        summary.io_time += step->io_time;
    FOR_EACH (Access, access, workflow->accesses) {
        if (access->dataset->layout != TRACE_LAYOUT_VIRTUAL) {
            summary.bytes_read += access->calls[TRACE_READ].bytes;
            summary.bytes_written += access->calls[TRACE_WRITE].bytes;
        }
    }
    FOR_EACH (Finding, finding, analysis->findings)
        ++*(finding->severity == SEVERITY_WARNING ? &summary.warnings : &summary.notes);
    return summary;
}

static void mention_steps(GPtrArray *sentences, const Workflow *workflow, const GPtrArray *steps,
                          const char *lead)
{
    if (steps->len)
        g_ptr_array_add(sentences, g_strdup_printf("%s %s.", lead, say_steps(workflow, steps)));
}

guint summary_count_mapped(const Workflow *workflow)
{
    guint count = 0;
    FOR_EACH (File, file, workflow->files)
        count += file->mapped;
    return count;
}

GPtrArray *summary_unseen(const Workflow *workflow, bool with_blind_spots)
{
    enum { RUNNING, DIED, FAILED, LOSSY, NO_OFFSETS, NO_PLAIN_FILES, KINDS };
    static const char *const leads[KINDS] = {
        "Still running:",
        "Killed or crashed, with all that it had done on record:",
        "Exited with an error:",
        "The tracer lost operations of",
        "Some file offsets are unknown for",
        "Plain-file reads, such as cp, were not traced for"};
    GPtrArray *steps[KINDS];
    for (int kind = 0; kind < KINDS; kind++)
        steps[kind] = g_ptr_array_new();
    FOR_EACH (Step, step, workflow->steps) {
        bool fits[KINDS] = {[FAILED] = step->failed};
        FOR_EACH (Process, process, step->processes) {
            fits[RUNNING] |= !step->complete && process->running;
            fits[DIED] |= !step->complete && !process->finished && !process->running;
            fits[LOSSY] |= process->lossy;
            fits[NO_OFFSETS] |= process->no_offsets;
            fits[NO_PLAIN_FILES] |= !process->plain_files;
        }
        for (int kind = 0; kind < KINDS; kind++)
            if (fits[kind])
                g_ptr_array_add(steps[kind], step);
    }

    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    if (workflow->runs > 1)
        g_ptr_array_add(
            sentences,
            g_strdup_printf("The trace holds %u runs, analyzed together: pick one with --run.",
                            workflow->runs));
    guint mapped = summary_count_mapped(workflow);
    if (mapped)
        g_ptr_array_add(sentences,
                        g_strdup_printf("The library's calls on %s, and its time in them, such as "
                                        "for compression: only system calls were seen.",
                                        say_count(mapped, "file").text));
    if (workflow->condensed)
        g_ptr_array_add(sentences, g_strdup("The order of scattered calls, which were summed up to "
                                            "save memory; a larger --detail keeps it."));
    if (with_blind_spots && workflow->skipped->len)
        g_ptr_array_add(sentences,
                        g_strdup_printf("%s could not be read.",
                                        say_count(workflow->skipped->len, "trace file").text));
    if (steps[NO_PLAIN_FILES]->len == workflow->steps->len) {
        g_ptr_array_set_size(steps[NO_PLAIN_FILES], 0);
        g_ptr_array_add(
            sentences,
            g_strdup("Plain-file reads, such as cp, were not traced: dayu-run traces them."));
    }
    for (int kind = 0; kind < KINDS; kind++) {
        if (with_blind_spots || kind > LOSSY)
            mention_steps(sentences, workflow, steps[kind], leads[kind]);
        g_ptr_array_unref(steps[kind]);
    }
    return sentences;
}
