/* The sentences of redundant-aggregation and redundant-copy. */
#include "rules/redundant/findings.h"

#include <string.h>

#define MAX_LISTED_OUTPUTS 64 /* beyond that, each finding would go through them all */

static const char *say_datasets(const Workflow *workflow, const GPtrArray *datasets)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Dataset, dataset, datasets)
        g_ptr_array_add(names, (char *)say_dataset(workflow, dataset));
    return say_list(workflow, names);
}

/* "/x of 12 files" where that is all there is to say. */
static char *describe_sources(const Workflow *workflow, const GPtrArray *sources)
{
    const Dataset *first = sources->pdata[0];
    bool namesakes = first->name && sources->len > 1;
    FOR_EACH (Dataset, source, sources)
        namesakes = namesakes && g_strcmp0(source->name, first->name) == 0;
    if (namesakes)
        return g_strdup_printf(
            "%s of %s", first->name,
            say_count(sources->len, first->kind == DATASET_ZARR ? "store" : "file").text);
    return g_strdup(say_datasets(workflow, sources));
}

static char *describe_targets(const Workflow *workflow, const CopyGroup *group)
{
    const Version *first = ((Copy *)group->copies->pdata[0])->target;
    if (group->targets->len > 1)
        return g_strdup_printf("%s of %s", say_count(group->targets->len, "small dataset").text,
                               say_file(workflow, first->dataset->file));
    int64_t elements = 0;
    FOR_EACH (Copy, copy, group->copies)
        elements += region_elements(copy->target->region);
    return g_strconcat(elements < dataset_elements(first->dataset) ? "part of " : "",
                       say_dataset(workflow, first->dataset), NULL);
}

static char *compose_message(const Workflow *workflow, const CopyGroup *group, bool removable,
                             const Finding *finding)
{
    static const char *const verbs[][2] = {
        [CONFIDENCE_POSSIBLE] = {"may only have copied", "may only have gathered"},
        [CONFIDENCE_LIKELY] = {"seems to have copied", "seems to have gathered"},
        [CONFIDENCE_CERTAIN] = {"copied", "gathered"}};
    g_autofree char *sources = describe_sources(workflow, group->sources);
    g_autofree char *targets = describe_targets(workflow, group);
    const char *ending = finding->steps->len > 1 ? " They change nothing and can go."
                                                 : " It changes nothing and can go.";
    return g_strdup_printf("%s %s %s into %s, %s%s.%s", say_steps(workflow, finding->steps),
                           verbs[finding->confidence][group->of_several], sources, targets,
                           say_bytes(group->bytes).text,
                           finding->confidence == CONFIDENCE_POSSIBLE ? "" : " unchanged",
                           removable ? ending : "");
}

static void add_proof(const Workflow *workflow, const CopyGroup *group, Finding *finding)
{
    static const char *const sentences[] = {
        [PROOF_OPERATION] = "It was made by a copying call: H5Ocopy, or the kernel's.",
        [PROOF_FINGERPRINTS] = "The fingerprints of all values read and written are equal.",
        [PROOF_VALUES] = "All values were read from the files, and compared equal.",
        [PROOF_SAMPLES] = "Samples of each source compared equal in the files.",
        [PROOF_TWO_VALUES] = "The fingerprints are equal, but data of only two values can be "
                             "equal by coincidence.",
        [PROOF_UNORDERED] = "The shapes fit and the values' sums are equal; fingerprints cannot "
                            "show the order of values stacked on an inner axis.",
        [PROOF_COUNTS] = "The element counts, types and shapes match; that is all the evidence."};
    unsigned said = 0;
    FOR_EACH (Copy, copy, group->copies) {
        if (said & 1U << copy->proof)
            continue;
        said |= 1U << copy->proof;
        finding_add_evidence(finding, "%s", sentences[copy->proof]);
        if (copy->obstacle)
            finding_add_unseen(finding, "The values could not be compared: %s %s.",
                               say_dataset(workflow, copy->obstructed), copy->obstacle);
    }
    if (finding->confidence == CONFIDENCE_LIKELY)
        finding_add_unseen(finding, "The values between the samples were not compared.");
}

/* A step that can go may have made copies too small for findings of their own. */
static void add_other_outputs(const Inquiry *inquiry, const CopyGroup *group, Finding *finding)
{
    const Workflow *workflow = inquiry->workflow;
    const Step *step = finding->steps->pdata[0];
    if (list_length(step_flow(inquiry->lineage, step)->versions) > MAX_LISTED_OUTPUTS ||
        group->targets->len > 1)
        return;
    g_autoptr(GPtrArray) small = g_ptr_array_new();
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    FOR_EACH (Version, version, step_flow(inquiry->lineage, step)->versions) {
        if (version->dataset->kind == DATASET_ATTRIBUTES ||
            version->dataset == group->targets->pdata[0])
            continue;
        const Copy *copy = facts_copy(inquiry->facts, version);
        if (!copy || copy->confidence != CONFIDENCE_CERTAIN)
            g_ptr_array_add(unread, version->dataset);
        else if ((double)version->bytes < threshold(inquiry, COPY_MIN_BYTES))
            g_ptr_array_add(small, version->dataset);
    }
    if (small->len)
        finding_add_evidence(finding, "Its small outputs are certain copies too: %s.",
                             say_datasets(workflow, small));
    if (unread->len)
        finding_add_evidence(finding, "No task read what else it wrote: %s.",
                             say_datasets(workflow, unread));
}

static bool is_compressed(const Dataset *dataset)
{
    const char *filters = dataset->filters;
    return filters && *filters && strcmp(filters, "shuffle") != 0 &&
           strcmp(filters, "fletcher32") != 0;
}

/* New leading axes aside. */
static bool is_rechunked(const Dataset *target, const Dataset *source)
{
    if (!target->chunks || !source->chunks)
        return target->chunks != source->chunks;
    for (int axis = 1; axis <= MIN(target->rank, source->rank); axis++)
        if (target->chunks[target->rank - axis] != source->chunks[source->rank - axis])
            return true;
    return false;
}

static void append_gain(GString *advice, json_t *gains, const char *name, const char *sentence)
{
    json_array_append_new(gains, json_string(name));
    g_string_append_printf(advice, " %s", sentence);
}

static void append_gains(const Inquiry *inquiry, const CopyGroup *group, GString *advice,
                         Finding *finding)
{
    const Copy *copy = group->copies->pdata[0];
    const Dataset *target = copy->target->dataset;
    bool compresses = false, rechunks = false, outlives = false, localizes = false;
    FOR_EACH_VALUE (CopyPiece, piece, copy->pieces) {
        compresses |= is_compressed(target) && !is_compressed(piece->source);
        rechunks |= is_rechunked(target, piece->source);
        outlives |= dataset_ended(piece->source) < dataset_ended(target);
        localizes |= target->file->host && !piece->source->file->host;
    }
    json_t *gains = json_array();
    if (compresses)
        append_gain(advice, gains, "compression",
                    "The copy buys compression, which the producers could apply themselves.");
    if (rechunks && !compresses)
        append_gain(
            advice, gains, "chunks",
            "The copy is laid out otherwise; if that suits its readers, write the sources so.");
    if (localizes)
        append_gain(advice, gains, "locality", "The copy brings the data to a node-local disk.");
    if (outlives)
        append_gain(advice, gains, "retention", "The copy outlives its sources: keep those.");
    if (copy_updater(inquiry->lineage, copy->target))
        append_gain(advice, gains, "isolation",
                    "The copy is written to later: through a link or a view, that would change "
                    "the sources.");
    if (group->of_several && list_length(copy->target->uses) >= threshold(inquiry, COPY_READERS))
        append_gain(advice, gains, "readers",
                    "The copy has many readers, and spares each opening every source.");
    if (group->sources->len >= threshold(inquiry, COPY_VIEW_SOURCES) && group->targets->len == 1)
        append_gain(advice, gains, "few files", "A view over this many sources reads slowly.");
    json_object_set_new(finding->details, "buys", gains);
}

static const char *how_to_settle(const Copy *copy)
{
    if (copy->confidence == CONFIDENCE_CERTAIN)
        return "";
    if (copy->confidence == CONFIDENCE_LIKELY)
        return "Run the report with --verify to compare all values. If they are equal: ";
    if (copy->obstructed && copy->obstructed->kind == DATASET_ZARR)
        return "Compare the arrays to settle it. If they are equal: ";
    if (copy->proof == PROOF_COUNTS && copy->target->dataset->kind == DATASET_HDF5)
        return "To settle it, trace with DAYU_CONTENT=1 or report while the files are unchanged. "
               "If it is a copy: ";
    return "To settle it, report while the files are unchanged. If it is a copy: ";
}

static void append_remedy(const Workflow *workflow, const CopyGroup *group, GString *advice)
{
    const Dataset *target = group->targets->pdata[0];
    g_string_append_printf(advice, "%cet its readers open the %s", advice->len ? 'l' : 'L',
                           group->sources->len > 1 ? "sources" : "source");
    if (target->kind == DATASET_ZARR)
        g_string_append(advice, ", or let the producers write their own regions of one store.");
    else if (target->kind == DATASET_BYTES)
        g_string_append(advice, group->of_several ? "." : ", or a link to it.");
    else
        g_string_append_printf(advice, ", or %s (`dayu-analyze virtualize` makes one of %s).",
                               group->of_several ? "a virtual dataset over them"
                                                 : "a link or virtual dataset",
                               say_file(workflow, target->file));
}

void word_copies(const Inquiry *inquiry, const CopyGroup *group, bool removable, Finding *finding)
{
    const Workflow *workflow = inquiry->workflow;
    finding->message = compose_message(workflow, group, removable, finding);
    add_proof(workflow, group, finding);
    if (removable)
        add_other_outputs(inquiry, group, finding);
    if (removable && !workflow->plain_files)
        finding_add_unseen(finding, "Plain files were not traced, and the task may write some.");

    GString *advice = g_string_new(how_to_settle(group->copies->pdata[0]));
    if (removable)
        g_string_append_printf(advice, "Remove %s, and ", say_steps(workflow, finding->steps));
    append_remedy(workflow, group, advice);
    append_gains(inquiry, group, advice, finding);
    finding->advice = g_string_free(advice, FALSE);

    /* Steps that can go must not read as one with steps that cannot. */
    const Dataset *target = group->targets->pdata[0];
    finding->likeness = g_strdup_printf("%d %s", removable, target->name ? target->name : "");
}
