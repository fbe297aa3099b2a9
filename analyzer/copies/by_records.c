/* Which sources add up to a target is a subset-sum problem. Programs gather by name, by file, by
 * shape or as they go, so those sets are indexed by their totals; only among few sources is every
 * subset tried. */
#include "copies/by_records.h"

#include "copies/arrange.h"
#include "copies/by_values.h"

#include <string.h>

#define MAX_EXHAUSTED 12 /* sources */
#define MAX_TRIED 16     /* sets with the right total */

typedef struct {
    GPtrArray *members; /* by time */
    int64_t elements;
    uint64_t sum;
    int32_t encoding; /* of all members' fingerprints; 0: not all have one, or not alike */
} Set;

struct SetIndex {
    GPtrArray *sources;
    GHashTable *sets;                   /* by what the members share */
    GHashTable *by_elements, *by_total; /* queues of sets */
    Set *recent;                        /* read since the previous target was finished */
    guint next_source;
};

static Set *set_new(void)
{
    Set *set = g_new0(Set, 1);
    set->members = g_ptr_array_new();
    return set;
}

static void set_free(Set *set)
{
    g_ptr_array_unref(set->members);
    g_free(set);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Set, set_free)

static void set_add(Set *set, Part *source)
{
    int32_t encoding = fingerprint_kind_encoding(source->kind);
    set->encoding = set->members->len == 0 || set->encoding == encoding ? encoding : 0;
    set->elements += source->elements;
    set->sum += source->print.sum;
    g_ptr_array_add(set->members, source);
}

static const char *name_of(const Part *part)
{
    return part->dataset->name ? part->dataset->name : "/";
}

/* Takes the key. */
static Set *join(SetIndex *index, GPtrArray *all, char *key, Part *source)
{
    Set *set = g_hash_table_lookup(index->sets, key);
    if (set) {
        g_free(key);
    } else {
        set = set_new();
        g_hash_table_insert(index->sets, key, set);
        g_ptr_array_add(all, set);
    }
    set_add(set, source);
    return set;
}

static void join_all(SetIndex *index, GPtrArray *all, Part *source, guint number)
{
    const char *name = name_of(source), *leaf = strrchr(name, '/');
    const File *file = source->dataset->file;
    char shape[TRACE_MAX_RANK * 21 + 1];
    trace_shape_format(shape, source->box.rank, source->box.length);
    g_autofree char *stem = g_strdelimit(g_strdup(name), "0123456789", '\n');
    g_autofree char *file_stem = g_strdelimit(g_strdup(file->path), "0123456789", '\n');
    g_autoptr(GString) pattern = g_string_new(stem);
    g_autoptr(GString) file_pattern = g_string_new(file_stem);
    g_string_replace(pattern, "\n", "", 0);
    g_string_replace(file_pattern, "\n", "", 0);

    join(index, all, g_strconcat("name ", name, NULL), source);
    join(index, all, g_strconcat("leaf ", leaf ? leaf : name, NULL), source);
    join(index, all, g_strconcat("numbered ", pattern->str, NULL), source);
    join(index, all, g_strconcat("numbered files ", file_pattern->str, ":", name, NULL), source);
    Set *siblings = join(index, all, g_strdup_printf("file %u", file->index), source);
    join(index, all, g_strdup_printf("turn %u", siblings->members->len), source);
    join(index, all, g_strconcat("shape ", shape, NULL), source);
    join(index, all, g_strdup("all"), source);
    join(index, all, g_strdup_printf("alone %u", number), source);
}

static void enqueue(GHashTable *queues, uint64_t total, Set *set)
{
    GQueue *queue = g_hash_table_lookup(queues, GSIZE_TO_POINTER(total));
    if (!queue) {
        queue = g_queue_new();
        g_hash_table_insert(queues, GSIZE_TO_POINTER(total), queue);
    }
    /* Sets with different keys often have the same members. */
    const Set *last = g_queue_peek_tail(queue);
    if (!last || last->members->len != set->members->len ||
        memcmp(last->members->pdata, set->members->pdata, set->members->len * sizeof(void *)) != 0)
        g_queue_push_tail(queue, set);
}

SetIndex *set_index_new(GPtrArray *sources)
{
    SetIndex *index = g_new0(SetIndex, 1);
    index->sources = sources;
    index->sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)set_free);
    index->by_elements = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    index->by_total = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    index->recent = set_new();

    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH (Part, source, sources)
        join_all(index, all, source, source_index);
    FOR_EACH (Set, set, all) {
        enqueue(index->by_elements, (uint64_t)set->elements, set);
        if (set->encoding)
            enqueue(index->by_total, set->sum, set);
    }
    return index;
}

void set_index_free(SetIndex *index)
{
    g_hash_table_unref(index->by_elements);
    g_hash_table_unref(index->by_total);
    g_hash_table_unref(index->sets);
    set_free(index->recent);
    g_free(index);
}

void set_index_turn_to(SetIndex *index, const Part *target)
{
    set_free(index->recent);
    index->recent = set_new();
    for (; index->next_source < index->sources->len; index->next_source++) {
        Part *source = index->sources->pdata[index->next_source];
        if (source->first > target->last)
            break;
        set_add(index->recent, source);
    }
}

static bool may_fill(const Set *set, const Part *target)
{
    if (set->elements != target->elements)
        return false;
    FOR_EACH (Part, source, set->members)
        if (source->first > target->last || source->dataset == target->dataset)
            return false;
    return true;
}

/* The sets to try, the most plausible first. The queue turns, so that of thousands with one total
 * each target meets others. */
static GPtrArray *candidates(SetIndex *index, const Part *target, GHashTable *queues,
                             uint64_t total)
{
    GPtrArray *sets = g_ptr_array_new();
    g_autofree char *key = g_strconcat("name ", name_of(target), NULL);
    Set *namesakes = g_hash_table_lookup(index->sets, key);
    if (namesakes && may_fill(namesakes, target))
        g_ptr_array_add(sets, namesakes);
    if (may_fill(index->recent, target))
        g_ptr_array_add(sets, index->recent);

    GQueue *queue = g_hash_table_lookup(queues, GSIZE_TO_POINTER(total));
    if (!queue)
        return sets;
    GList *link = queue->head;
    for (int tried = 0; link && tried < MAX_TRIED; link = link->next, tried++)
        if (link->data != namesakes && may_fill(link->data, target))
            g_ptr_array_add(sets, link->data);
    g_queue_push_tail(queue, g_queue_pop_head(queue));
    return sets;
}

static bool has_comparable_fingerprints(const Set *set, const Part *target)
{
    return target->kind && set->encoding == fingerprint_kind_encoding(target->kind);
}

static GArray *try_fingerprints(const Set *set, const Part *target, Proof *proof)
{
    if (!has_comparable_fingerprints(set, target) || set->sum != target->print.sum)
        return NULL;
    bool two_values = fingerprint_kind_variety(target->kind) == VARIETY_TWO_VALUES;
    *proof = two_values ? PROOF_TWO_VALUES : PROOF_FINGERPRINTS;
    GArray *proved = arrange_by_fingerprints(target, set->members);
    if (proved)
        return proved;

    /* Stacking on an inner axis changes the weights, and leaves only the plain sum to go by. */
    *proof = PROOF_UNORDERED;
    g_autoptr(GArray) fitting = arrange_by_shapes(target, set->members);
    return fitting && !two_values && !arrangement_keeps_axes(fitting) ? g_steal_pointer(&fitting)
                                                                      : NULL;
}

static GArray *try_subsets(const GPtrArray *sources, const Part *target, Proof *proof)
{
    GArray *arrangement = NULL;
    int tried = 0;
    for (unsigned chosen = 1; chosen < 1U << sources->len && !arrangement && tried < MAX_TRIED;
         chosen++) {
        uint64_t sum = 0;
        FOR_EACH (Part, source, sources)
            sum += chosen >> source_index & 1 ? source->print.sum : 0;
        if (sum != target->print.sum)
            continue;
        g_autoptr(Set) set = set_new();
        FOR_EACH (Part, source, sources)
            if (chosen >> source_index & 1)
                set_add(set, source);
        if (may_fill(set, target)) {
            arrangement = try_fingerprints(set, target, proof);
            tried++;
        }
    }
    return arrangement;
}

static bool is_constant(const Part *target)
{
    return fingerprint_kind_variety(target->kind) == VARIETY_CONSTANT && target->elements > 1;
}

GArray *match_by_fingerprints(SetIndex *index, const Part *target, Proof *proof)
{
    if (!target->kind || is_constant(target))
        return NULL;
    g_autoptr(GPtrArray) sets = candidates(index, target, index->by_total, target->print.sum);
    FOR_EACH (Set, set, sets) {
        GArray *arrangement = try_fingerprints(set, target, proof);
        if (arrangement)
            return arrangement;
    }
    return index->sources->len <= MAX_EXHAUSTED ? try_subsets(index->sources, target, proof) : NULL;
}

static bool files_have_judged(const Set *set, Part *target, Reader *reader)
{
    bool readable = reader_may_read(reader, target);
    FOR_EACH (Part, source, set->members)
        readable = readable && reader_may_read(reader, source);
    return readable;
}

/* Equal counts of variable-length elements say little unless their bytes agree too. Those are
 * reckoned from means, so they agree only nearly. */
static bool payloads_agree(const Set *set, const Part *target)
{
    int64_t bytes = dataset_bytes(target->dataset, target->elements), difference = bytes;
    FOR_EACH (Part, source, set->members)
        difference -= dataset_bytes(source->dataset, source->elements);
    return !target->dataset->variable || ABS(difference) <= bytes / 100;
}

GArray *match_by_counts(SetIndex *index, Part *target, Reader *reader)
{
    if (is_constant(target))
        return NULL;
    g_autoptr(GPtrArray) sets =
        candidates(index, target, index->by_elements, (uint64_t)target->elements);
    FOR_EACH (Set, set, sets) {
        if (has_comparable_fingerprints(set, target) || files_have_judged(set, target, reader) ||
            !payloads_agree(set, target))
            continue;
        g_autoptr(GArray) arrangement = arrange_by_shapes(target, set->members);
        if (arrangement && !samples_refute(reader, target, arrangement))
            return g_steal_pointer(&arrangement);
    }
    return NULL;
}
