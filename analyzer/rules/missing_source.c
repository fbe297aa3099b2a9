/* missing-source: a read through a virtual dataset silently got fill values. */
#include "rules/rule.h"

static void explain(Finding *finding, const Workflow *workflow, const MissingRead *read)
{
    const Dataset *source = read->source;
    const File *file = source->file;
    const char *name = say_dataset(workflow, source);
    const Step *remover = source->deleted <= read->time ? source->deleted_by : file->ended_by;
    if (source->creator && source->created > read->time)
        finding_add_evidence(finding, "%s was made by %s, %s after the read.", name,
                             say_step(source->creator),
                             say_seconds(time_seconds(source->created - read->time)).text);
    else if (dataset_ended(source) <= read->time)
        finding_add_evidence(finding, "%s had been removed%s%s.", name, remover ? " by " : "",
                             remover ? say_step(remover) : "");
    else if (source->accesses)
        finding_add_evidence(finding,
                             "%s is in the trace, but HDF5 could not open it: it was moved "
                             "or removed, or is not where the view says.",
                             name);
    else if (file->openings)
        finding_add_evidence(finding, "%s has no dataset %s.", say_file(workflow, file),
                             source->name);
    else
        finding_add_evidence(finding, "%s was not found.", say_file(workflow, file));
}

enum { MOST_EXPLAINED = 5 };

static void report(Inquiry *inquiry, const GPtrArray *reads)
{
    const Workflow *workflow = inquiry->workflow;
    const Dataset *view = ((const MissingRead *)g_ptr_array_index(reads, 0))->view;
    Finding *finding = inquiry_add(inquiry, SEVERITY_WARNING, CONFIDENCE_CERTAIN);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    double bytes = 0;
    FOR_EACH (MissingRead, read, reads) {
        guint known = finding->subjects->len;
        finding_add_step(finding, read->step);
        finding_add_dataset(finding, read->source);
        bytes += (double)read->bytes;
        if (finding->subjects->len == known)
            continue;
        g_ptr_array_add(names, (char *)say_dataset(workflow, read->source));
        if (known < MOST_EXPLAINED)
            explain(finding, workflow, read);
    }
    int64_t filled = (int64_t)MIN(bytes, (double)TRACE_MAX_COORDINATE);

    finding->likeness = g_strdup(view->name);
    finding->message = g_strdup_printf(
        "%s got %s of fill values from the virtual dataset %s, with no error: %s %s missing.",
        say_steps(workflow, finding->steps), say_bytes(filled).text, say_dataset(workflow, view),
        say_list(workflow, names), names->len == 1 ? "was" : "were");
    finding_advise(finding, (Advice){.kind = ADVICE_RESTORE_SOURCES});
    json_object_set_new(finding->details, "virtual", subject_json(view->file, view));
    json_object_set_new(finding->details, "fill_bytes", json_integer(filled));
}

static void run(Inquiry *inquiry)
{
    g_autoptr(GHashTable) by_view = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_VALUE (MissingRead, read, inquiry->workflow->missing_reads) {
        GPtrArray *reads = g_hash_table_lookup(by_view, read->view);
        if (!reads) {
            reads = g_ptr_array_new();
            g_hash_table_insert(by_view, read->view, reads);
            g_ptr_array_add(groups, reads);
        }
        g_ptr_array_add(reads, read);
    }
    FOR_EACH (GPtrArray, reads, groups)
        report(inquiry, reads);
}

const Rule missing_source_rule = {
    .name = "missing-source",
    .finds = "A read through a virtual dataset silently got fill values",
    .advises = "Which sources to put in place",
    .explanation =
        "HDF5 gives fill values, and no error, where a virtual dataset's source file or dataset "
        "cannot be opened. The tracer checks the sources that each read touches, as HDF5 looks for "
        "them. A missing source that no read touches is not reported, nor is a part of the virtual "
        "dataset that has no source by design.",
    .run = run,
};
