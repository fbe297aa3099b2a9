#include "rules/redundant/findings.h"

#include "facts/products.h"
#include "findings/savings.h"
#include "formats/formats.h"

static void group_free(void *pointer)
{
    CopyGroup *group = pointer;
    g_ptr_array_unref(group->copies);
    g_ptr_array_unref(group->targets);
    g_ptr_array_unref(group->sources);
    g_free(group);
}

typedef struct {
    GPtrArray *groups;
    GHashTable *by_key;
} Grouping;

static Grouping grouping_new(void)
{
    return (Grouping){g_ptr_array_new_with_free_func(group_free),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void grouping_clear(Grouping *grouping)
{
    g_ptr_array_unref(grouping->groups);
    g_hash_table_unref(grouping->by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

static CopyGroup *grouping_add(Grouping *grouping, const char *key, Copy *copy)
{
    CopyGroup *group = g_hash_table_lookup(grouping->by_key, key);
    if (!group) {
        group = g_new0(CopyGroup, 1);
        group->copies = g_ptr_array_new();
        group->targets = g_ptr_array_new();
        group->sources = g_ptr_array_new();
        g_ptr_array_add(grouping->groups, group);
        g_hash_table_insert(grouping->by_key, g_strdup(key), group);
    }
    g_ptr_array_add(group->copies, copy);
    group->bytes += copy->target->bytes;
    return group;
}

static void list_datasets(CopyGroup *group)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    FOR_EACH (Copy, copy, group->copies) {
        if (g_hash_table_add(targets, copy->target->dataset))
            g_ptr_array_add(group->targets, copy->target->dataset);
        FOR_EACH_VALUE (CopyPiece, piece, copy->pieces)
            if (g_hash_table_add(sources, piece->source))
                g_ptr_array_add(group->sources, piece->source);
    }
}

/* Nobody could read the source in its place. That is a case for copied-to-edit. */
static bool replaces_its_source(const Copy *copy)
{
    FOR_EACH_VALUE (CopyPiece, piece, copy->pieces)
        if (piece->source->file != copy->target->dataset->file->predecessor)
            return false;
    return true;
}

/* Steps that each copy into their own part of a dataset make one aggregate together. */
static void group_by_dataset(const Copies *copies, Grouping *grouping)
{
    FOR_EACH (Copy, copy, copies->list) {
        const Version *target = copy->target;
        if (target->dataset->coordinate || replaces_its_source(copy))
            continue;
        bool whole = region_elements(target->region) == dataset_elements(target->dataset);
        g_autofree char *key = g_strdup_printf("%u %u %d", target->dataset->index,
                                               whole ? target->number : 0, copy->confidence);
        CopyGroup *group = grouping_add(grouping, key, copy);
        group->of_several |= copy->pieces->len > 1;
    }
    FOR_EACH (CopyGroup, group, grouping->groups) {
        list_datasets(group);
        group->of_several |= group->sources->len > 1;
    }
}

/* A step's small copies into one file may be worth one finding together. */
static void gather_small(Grouping *gathered, const CopyGroup *small)
{
    FOR_EACH (Copy, copy, small->copies) {
        const Version *target = copy->target;
        g_autofree char *key = g_strdup_printf("%u %u %d", target->producer->index,
                                               target->dataset->file->index, copy->confidence);
        grouping_add(gathered, key, copy)->of_several = small->of_several;
    }
}

/* `reasons` remembers each step's, since one may have thousands of findings. */
static bool judge_steps(const Inquiry *inquiry, Finding *finding, GHashTable *reasons)
{
    FOR_EACH (Step, step, finding->steps) {
        if (!g_hash_table_contains(reasons, step))
            g_hash_table_insert(reasons, step, reason_to_keep_step(inquiry->facts, step));
        const char *reason = g_hash_table_lookup(reasons, step);
        if (reason) {
            json_object_set_new(finding->details, "needed_because", text_json(reason));
            finding_add_evidence(finding, "%s", reason);
            return false;
        }
    }
    return true;
}

static void add_finding(Inquiry *inquiry, const CopyGroup *group, GHashTable *reasons)
{
    static const char *const proofs[] = {
        [PROOF_OPERATION] = "operation",   [PROOF_FINGERPRINTS] = "fingerprints",
        [PROOF_VALUES] = "values",         [PROOF_SAMPLES] = "samples",
        [PROOF_TWO_VALUES] = "two-valued", [PROOF_UNORDERED] = "unordered",
        [PROOF_COUNTS] = "counts"};
    Confidence confidence = ((Copy *)group->copies->pdata[0])->confidence;
    /* A product is meant to stand on its own. */
    const File *file = ((Dataset *)group->targets->pdata[0])->file;
    bool is_slight =
        confidence == CONFIDENCE_POSSIBLE || file_is_presumed_product(inquiry->facts, file);
    Finding *finding =
        inquiry_add(inquiry, is_slight ? SEVERITY_NOTE : SEVERITY_WARNING, confidence);
    const Copy *first = group->copies->pdata[0];
    finding->proof_lapsed = first->obstructed && dataset_ended(first->obstructed) == TIME_NEVER &&
                            !file_is_unchanged(first->obstructed->file);
    Proof weakest = PROOF_OPERATION;
    FOR_EACH (Copy, copy, group->copies) {
        finding_add_step(finding, copy->target->producer);
        finding_save_copy(finding, inquiry->facts, copy, copy->read_seconds);
        weakest = MAX(weakest, copy->proof);
    }
    FOR_EACH (Dataset, target, group->targets)
        finding_add_dataset(finding, target);

    json_t *sources = json_array();
    FOR_EACH (Dataset, source, group->sources)
        json_array_append_new(sources, subject_json(source->file, source));
    json_object_set_new(finding->details, "sources", sources);
    json_object_set_new(finding->details, "proof", json_string(proofs[weakest]));
    bool removable = confidence == CONFIDENCE_CERTAIN && judge_steps(inquiry, finding, reasons);
    finding->removes_steps = removable;
    json_object_set_new(finding->details, "removable", json_boolean(removable));
    word_copies(inquiry, group, removable, finding);
}

void report_copies(Inquiry *inquiry, bool of_several)
{
    double min_bytes = threshold(inquiry, COPY_MIN_BYTES);
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_auto(Grouping) by_dataset = grouping_new();
    g_auto(Grouping) gathered = grouping_new();
    group_by_dataset(facts_copies(inquiry->facts), &by_dataset);
    FOR_EACH (CopyGroup, group, by_dataset.groups) {
        if (group->of_several != of_several)
            continue;
        if ((double)group->bytes >= min_bytes)
            add_finding(inquiry, group, reasons);
        else
            gather_small(&gathered, group);
    }
    FOR_EACH (CopyGroup, group, gathered.groups) {
        list_datasets(group);
        if ((double)group->bytes >= min_bytes)
            add_finding(inquiry, group, reasons);
    }
}
