/* The sentences of redundant-aggregation and redundant-copy. */
#include "rules/redundant/findings.h"

#include "facts/stand_in.h"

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
            "%s of %s", strcmp(first->name, "/") ? first->name : "the arrays",
            say_count(sources->len, first->file->format->is_store ? "store" : "file").text);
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
        finding_add_evidence(finding, "No step read what else it wrote: %s.",
                             say_datasets(workflow, unread));
}

static bool is_compressed(const Dataset *dataset)
{
    const char *filters = dataset->filters;
    return filters && *filters && strcmp(filters, "shuffle") != 0 &&
           strcmp(filters, "fletcher32") != 0;
}

/* Libraries guess somewhat larger chunks for a larger dataset, which nobody meant. */
#define LIKE_CHUNKS 4

/* New leading axes aside. */
static bool is_rechunked(const Dataset *target, const Dataset *source)
{
    if (!target->chunks || !source->chunks)
        return target->chunks != source->chunks;
    for (int axis = 1; axis <= MIN(target->rank, source->rank); axis++) {
        int64_t here = target->chunks[target->rank - axis];
        int64_t there = source->chunks[source->rank - axis];
        if (MAX(here, there) / LIKE_CHUNKS >= MIN(here, there))
            return true;
    }
    return false;
}

/* Lists what the copy buys, and returns it as flags. */
static unsigned find_gains(const Inquiry *inquiry, const CopyGroup *group, Finding *finding)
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
    const struct {
        const char *name;
        unsigned flag;
        bool holds;
    } gains[] = {
        {"compression", COPY_COMPRESSES, compresses},
        {"chunks", COPY_RECHUNKS, rechunks && !compresses},
        {"locality", COPY_LOCALIZES, localizes},
        {"retention", COPY_OUTLIVES, outlives},
        {"isolation", COPY_ISOLATES, copy_updater(copy->target) != NULL},
        {"readers", COPY_SERVES_MANY,
         group->of_several && list_length(copy->target->uses) >= threshold(inquiry, COPY_READERS)},
        {"few files", COPY_SPARES_FILES,
         group->sources->len >= threshold(inquiry, COPY_VIEW_SOURCES) && group->targets->len == 1},
    };
    json_t *names = json_array();
    unsigned flags = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(gains); i++) {
        if (gains[i].holds) {
            json_array_append_new(names, json_string(gains[i].name));
            flags |= gains[i].flag;
        }
    }
    json_object_set_new(finding->details, "buys", names);
    return flags;
}

static unsigned how_to_settle(const Copy *copy)
{
    if (copy->confidence == CONFIDENCE_CERTAIN)
        return 0;
    if (copy->confidence == CONFIDENCE_LIKELY)
        return COPY_NEEDS_VERIFY;
    if (copy->obstructed && copy->obstructed->file->format->is_store)
        return COPY_NEEDS_COMPARING;
    if (copy->proof == PROOF_COUNTS && copy->target->dataset->file->format->uses_libhdf5)
        return COPY_NEEDS_CONTENT;
    return COPY_NEEDS_FILES;
}

static const char *find_obstacle(const Inquiry *inquiry, const CopyGroup *group)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    FOR_EACH (Copy, copy, group->copies)
        g_ptr_array_add(targets, copy->target);
    return stand_in_obstacle(inquiry->facts, targets);
}

void word_copies(const Inquiry *inquiry, const CopyGroup *group, bool removable, Finding *finding)
{
    const Workflow *workflow = inquiry->workflow;
    finding->message = compose_message(workflow, group, removable, finding);
    add_proof(workflow, group, finding);
    if (removable)
        add_other_outputs(inquiry, group, finding);
    if (removable && !workflow->plain_files)
        finding_add_unseen(finding, "Plain files were not traced, and the step may write some.");
    const Step *step = finding->steps->pdata[0];
    if (removable && step->is_part)
        finding_add_unseen(finding, "Values that it leaves in memory: keep what later code uses.");
    else if (removable && step->has_source)
        finding_add_unseen(finding, "What it prints or sends through a pipe: keep what is used.");

    unsigned gains = find_gains(inquiry, group, finding);
    const char *obstacle = removable ? NULL : find_obstacle(inquiry, group);
    json_object_set_new(finding->details, "sources_suffice", json_boolean(!obstacle));
    unsigned flags =
        gains | (obstacle ? COPY_IS_NEEDED : 0) | how_to_settle(group->copies->pdata[0]) |
        (group->sources->len > 1 ? COPY_OF_SEVERAL : 0) | (group->of_several ? COPY_OF_PIECES : 0);
    /* A copy that nobody reads may be the result, and one that buys something is meant. */
    bool is_waste =
        !gains && !obstacle && list_length(((Copy *)group->copies->pdata[0])->target->uses);
    AdviceKind kind = removable  ? ADVICE_REMOVE_STEP
                      : is_waste ? ADVICE_READ_SOURCES
                                 : ADVICE_MIND_COPY;
    const Version *first = ((Copy *)group->copies->pdata[0])->target;
    if (kind == ADVICE_READ_SOURCES && finding->confidence == CONFIDENCE_CERTAIN &&
        sets_own_attributes(inquiry->facts, first->producer, first->dataset->file))
        flags |= COPY_HAS_ATTRIBUTES;
    finding_advise(finding, (Advice){.kind = kind, .text = obstacle, .flags = flags});

    /* Steps that can go must not read as one with steps that cannot. */
    const Dataset *target = group->targets->pdata[0];
    finding->likeness =
        g_strdup_printf("%d %d %s", removable, !obstacle, target->name ? target->name : "");
}
