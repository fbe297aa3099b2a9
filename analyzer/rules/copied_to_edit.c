/* copied-to-edit: a file is written anew under its own name, to change a small part of it. */
#include "facts/copies.h"
#include "findings/savings.h"
#include "rules/rule.h"

#include <string.h>

/* Small and constant datasets prove nothing either way. */
#define PROVEN_SHARE 0.9

/* What became of a file's contents in the one that took its name. */
typedef struct {
    File *old, *new;
    Step *editor;
    Time done;               /* later writes are no part of it */
    const Dataset *added;    /* the largest; may be NULL */
    int64_t carried, proven; /* bytes that keep their name and shape; of those, their values */
    int64_t changed;
    bool by_system; /* cp or the like made the copy */
} Edit;

static bool has_same_form(const Dataset *a, const Dataset *b)
{
    return a->kind == DATASET_BYTES ||
           (a->rank == b->rank && g_strcmp0(a->type, b->type) == 0 &&
            g_strcmp0(a->filters, b->filters) == 0 && !a->chunks == !b->chunks &&
            (!a->chunks || memcmp(a->chunks, b->chunks, (size_t)a->rank * sizeof *a->chunks) == 0));
}

static void take_version(const Inquiry *inquiry, Edit *edit, const Version *version,
                         const Dataset *original)
{
    const Copy *copy = facts_copy(inquiry->facts, version);
    const Access *reading =
        original ? workflow_find_access(inquiry->workflow, version->producer, original) : NULL;
    bool proven = copy && copy->confidence == CONFIDENCE_CERTAIN;
    bool differs = !copy && ((Process *)version->producer->processes->pdata[0])->content;
    if (version->producer != edit->new->creator || !reading || !reading->read || differs ||
        (!proven && region_elements(reading->read) != region_elements(version->region))) {
        edit->changed += version->bytes;
        edit->editor = version->producer;
        return;
    }
    edit->carried += version->bytes;
    edit->proven += proven ? version->bytes : 0;
}

/* False if the new file drops something or stores it another way, which takes a rewrite. */
static bool compare_contents(const Inquiry *inquiry, Edit *edit)
{
    g_autoptr(GHashTable) originals = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Dataset, dataset, edit->old->datasets)
        if (dataset->deleted == TIME_NEVER && !dataset->coordinate)
            g_hash_table_insert(originals, (char *)(dataset->name ? dataset->name : ""), dataset);
    FOR_EACH (Dataset, dataset, edit->new->datasets) {
        const char *name = dataset->name ? dataset->name : "";
        const Dataset *original = g_hash_table_lookup(originals, name);
        g_hash_table_remove(originals, name);
        if (dataset->coordinate)
            continue;
        if (original && !has_same_form(original, dataset))
            return false;
        FOR_EACH (Version, version, dataset_versions(inquiry->lineage, dataset)) {
            if (!version->producer || version->first > edit->done)
                continue;
            take_version(inquiry, edit, version, original);
            if (!original)
                edit->added = dataset;
        }
    }
    return g_hash_table_size(originals) == 0;
}

/* For a file that began as the old one's bytes. This needs none of the old one's datasets, which
 * nobody sees if it was an input. */
static bool measure_system_copy(Edit *edit)
{
    if (edit->new->copy_of != edit->old)
        return false;
    const Opening *making = edit->new->openings->pdata[0];
    edit->by_system = true;
    edit->carried = edit->proven = making->after.size;
    FOR_EACH (Dataset, dataset, edit->new->datasets)
        FOR_EACH (Access, access, dataset->accesses)
            FOR_EACH_VALUE (Operation, operation, access->operations)
                if (operation->action == TRACE_WRITE && operation->began > making->closed &&
                    operation->began <= edit->done)
                    edit->changed += operation->bytes;
    return true;
}

static bool measure(const Inquiry *inquiry, Edit *edit)
{
    if (!measure_system_copy(edit) &&
        (edit->old->format != edit->new->format || !compare_contents(inquiry, edit)))
        return false;
    FOR_EACH (Opening, opening, edit->new->openings)
        if (opening->mode & TRACE_MODE_WRITE && opening->opened <= edit->done &&
            edit->editor == edit->new->creator)
            edit->editor = opening->step;
    return true;
}

static void report(Inquiry *inquiry, const Edit *edit)
{
    /* With the old file gone, only an addition shows what the rewrite was for. */
    bool certain = (double)edit->proven >= PROVEN_SHARE * (double)edit->carried;
    if (!certain && !edit->added)
        return;
    Step *copier = edit->new->creator;
    Finding *finding =
        inquiry_add_tuning(inquiry, certain ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY);
    finding_add_step(finding, edit->editor);
    finding_add_file(finding, edit->new);
    FOR_EACH (Opening, opening, edit->new->openings)
        if (opening->step == edit->editor && !finding->site && opening->mode & TRACE_MODE_WRITE)
            finding->site = opening->site;
    double share = copier != edit->editor
                       ? 1
                       : (double)edit->carried / (double)(edit->carried + edit->changed);
    finding_save_file(finding, inquiry->facts, copier, edit->old, share);
    finding_save_file(finding, inquiry->facts, copier, edit->new, share);
    finding->likeness = g_strdup("");
    finding->message = g_strdup_printf(
        "%s %s the %s of %s to change %s.", say_step(edit->editor), certain ? "copies" : "rewrites",
        say_bytes(edit->carried).text, say_file(inquiry->workflow, edit->new),
        edit->changed ? say_bytes(edit->changed).text : "its attributes at most");
    finding_add_evidence(finding, "The new file then takes the old one's name.");
    if (!certain)
        finding_add_unseen(finding, "Whether the old values were changed too: the old file is "
                                    "gone. Trace with DAYU_CONTENT=1 to know.");
    finding_advise(
        finding,
        (Advice){.kind = ADVICE_EDIT_IN_PLACE, .dataset = edit->added, .flags = edit->by_system});
}

static void run(Inquiry *inquiry)
{
    FOR_EACH (File, file, inquiry->workflow->files) {
        Edit edit = {.old = file->predecessor, .new = file, .editor = file->creator};
        if (!edit.old || !edit.editor || file->whole)
            continue;
        edit.done = MAX(edit.old->ended, file->creator->ended);
        if (measure(inquiry, &edit) &&
            (double)edit.carried >= MAX(1, threshold(inquiry, EDIT_MIN_BYTES)) &&
            (double)edit.changed <= threshold(inquiry, EDIT_MAX_SHARE) * (double)edit.carried)
            report(inquiry, &edit);
    }
}

const Rule copied_to_edit_rule = {
    .name = "copied-to-edit",
    .finds = "A whole file is copied to change a part of it",
    .advises = "Change it where it is",
    .explanation =
        "Compares a file with the one whose name it took. All the old datasets must have been read "
        "and written again in the same form, and what is new must be small beside them. It is "
        "certain if cp, H5Ocopy or the fingerprints show a copy, and likely if a dataset was added "
        "and the old values can no longer be compared.",
    .run = run,
};
