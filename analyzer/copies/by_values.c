/* The target is filled from its first empty element on. The values there lead, through a tree of
 * ever deeper probes, to the source that begins with them; a source is read only as deep as it
 * takes to tell it from the others. The whole is compared at the end. */
#include "copies/by_values.h"

#include "copies/tiling.h"
#include "region/boxes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define EARLY_SAMPLED_PIECES 4

typedef struct {
    Part *source;
    int way; /* see part_shape_in() */
} Option;

/* Options that agree in all probes above `depth`. */
typedef struct {
    Depth depth;
    GArray *options;
    GArray *shapes;       /* Box: of the probes that tell them apart; NULL until they are made */
    GHashTable *children; /* by a probe's shape and result */
    guint attempt, spent; /* in this attempt, so many leading options are of no more use */
} Node;

struct ValueIndex {
    Reader *reader;
    GPtrArray *sources;
    Node *roots[TRACE_MAX_RANK + 1]; /* by the target's rank */
    guint attempts;
};

typedef struct {
    ValueIndex *index;
    Part *target;
    Depth depth;
    Tiling *tiling;
    guint number;
    bool guessed;
} Attempt;

static Node *node_new(Depth depth)
{
    Node *node = g_new0(Node, 1);
    node->depth = depth;
    node->options = g_array_new(FALSE, FALSE, sizeof(Option));
    return node;
}

static void node_free(void *pointer)
{
    Node *node = pointer;
    g_array_unref(node->options);
    g_clear_pointer(&node->shapes, g_array_unref);
    g_clear_pointer(&node->children, g_hash_table_unref);
    g_free(node);
}

ValueIndex *value_index_new(Reader *reader, GPtrArray *sources)
{
    ValueIndex *index = g_new0(ValueIndex, 1);
    index->reader = reader;
    index->sources = sources;
    return index;
}

void value_index_free(ValueIndex *index)
{
    for (int rank = 0; rank <= TRACE_MAX_RANK; rank++)
        g_clear_pointer(&index->roots[rank], node_free);
    g_free(index);
}

static Node *root_for(ValueIndex *index, int rank)
{
    if (index->roots[rank])
        return index->roots[rank];
    Node *root = index->roots[rank] = node_new(DEPTH_HEAD);
    Box shape;
    FOR_EACH (Part, source, index->sources)
        for (int way = 0; part_shape_in(source, rank, way, &shape); way++)
            g_array_append_val(root->options, ((Option){source, way}));
    return root;
}

/* A collision costs at most a missed copy, since the whole is compared afterwards. */
static void *key_of(const Box *shape, struct fingerprint print)
{
    return GSIZE_TO_POINTER(XXH3_64bits_withSeed(shape->length, shape->rank * sizeof(int64_t),
                                                 print.weighted ^ print.sum << 32));
}

static void expand(Node *node, Reader *reader, int rank)
{
    node->shapes = g_array_new(FALSE, FALSE, sizeof(Box));
    node->children = g_hash_table_new_full(NULL, NULL, NULL, node_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Digest digest = {0};
    bool readable = false;
    FOR_EACH_VALUE (Option, option, node->options) {
        Part *source = option->source;
        /* The options of one source lie side by side, and share a probe. */
        if (option_index == 0 || source != option[-1].source)
            readable = digest_probe(reader, source, &source->box, node->depth, &digest);
        if (!readable)
            continue;
        Box shape;
        part_shape_in(source, rank, option->way, &shape);
        shape = probed_box(&shape, source->dataset, node->depth);
        if (g_hash_table_add(known, key_of(&shape, (struct fingerprint){0})))
            g_array_append_val(node->shapes, shape);

        Node *child = g_hash_table_lookup(node->children, key_of(&shape, digest.print));
        if (!child) {
            child = node_new(node->depth + 1);
            g_hash_table_insert(node->children, key_of(&shape, digest.print), child);
        }
        g_array_append_val(child->options, *option);
    }
}

static bool is_available(const Attempt *attempt, const Part *source)
{
    return source->used_in != attempt->number && source->first <= attempt->target->last &&
           source->dataset != attempt->target->dataset;
}

static bool fits(const Attempt *attempt, Option option, PlacedSource *placed)
{
    placed->source = option.source;
    return is_available(attempt, option.source) &&
           part_shape_in(option.source, attempt->target->box.rank, option.way, &placed->box) &&
           tiling_position(attempt->tiling, &placed->box);
}

static void take_first_option(const Attempt *attempt, Node *node, GArray *hits)
{
    const Option *options = (const Option *)node->options->data;
    if (node->attempt != attempt->number)
        node->spent = 0;
    node->attempt = attempt->number;
    while (node->spent < node->options->len && !is_available(attempt, options[node->spent].source))
        node->spent++;
    PlacedSource placed;
    if (node->spent < node->options->len && fits(attempt, options[node->spent], &placed))
        g_array_append_val(hits, placed);
}

static void look_up(const Attempt *attempt, Node *node, GArray *hits)
{
    if (node->depth > attempt->depth || (node->depth > DEPTH_HEAD && node->options->len == 1)) {
        take_first_option(attempt, node, hits);
        return;
    }
    Reader *reader = attempt->index->reader;
    if (!node->shapes)
        expand(node, reader, attempt->target->box.rank);
    FOR_EACH_VALUE (Box, shape, node->shapes) {
        Box box = *shape;
        Digest digest;
        if (!tiling_position(attempt->tiling, &box) ||
            !digest_probe(reader, attempt->target, &box, node->depth, &digest))
            continue;
        Node *child = g_hash_table_lookup(node->children, key_of(shape, digest.print));
        if (child)
            look_up(attempt, child, hits);
    }
}

typedef enum { OUTCOME_UNREAD, OUTCOME_DIFFERENT, OUTCOME_EQUAL } Outcome;

/* `variety` may be NULL. */
static Outcome compare(Reader *reader, Part *target, const PlacedSource *placed, Depth depth,
                       struct variety *variety)
{
    Digest here, there;
    if (!digest_probe(reader, placed->source, &placed->source->box, depth, &there) ||
        !digest_probe(reader, target, &placed->box, depth, &here))
        return OUTCOME_UNREAD;
    if (variety)
        variety_merge(variety, &here.variety);
    return fingerprint_equal(here.print, there.print) ? OUTCOME_EQUAL : OUTCOME_DIFFERENT;
}

static int compare_sizes_descending(gconstpointer a, gconstpointer b)
{
    const PlacedSource *one = a, *other = b;
    return COMPARE(other->source->elements, one->source->elements);
}

static bool find_next(const Attempt *attempt, PlacedSource *next)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(PlacedSource));
    look_up(attempt, root_for(attempt->index, attempt->target->box.rank), hits);
    g_array_sort(hits, compare_sizes_descending);
    FOR_EACH_VALUE (PlacedSource, hit, hits) {
        *next = *hit;
        if (hits->len == 1 || compare(attempt->index->reader, attempt->target, hit, attempt->depth,
                                      NULL) == OUTCOME_EQUAL)
            return true;
    }
    return false;
}

/* Sources mostly go in the order in which they were read. Trying that first spares the deeper
 * probes where many sources begin alike. */
static bool guess_next(const Attempt *attempt, const PlacedSource *last, PlacedSource *next)
{
    Part *follower = last->source->follower;
    if (!follower || follower->type != attempt->target->type)
        return false;
    Box shape;
    int rank = last->box.rank, way = 0;
    while (part_shape_in(last->source, rank, way, &shape) && !box_same_shape(&shape, &last->box))
        way++;
    return fits(attempt, (Option){follower, way}, next) &&
           compare(attempt->index->reader, attempt->target, next, DEPTH_HEAD, NULL) ==
               OUTCOME_EQUAL;
}

static GArray *lay_out(Attempt *attempt, bool may_guess)
{
    g_autoptr(Tiling) tiling = tiling_new(attempt->target->region, false);
    g_autoptr(GArray) arrangement = g_array_new(FALSE, FALSE, sizeof(PlacedSource));
    attempt->tiling = tiling;
    attempt->number = ++attempt->index->attempts;
    attempt->guessed = false;
    for (PlacedSource last = {0}, next; !tiling_is_complete(tiling); last = next) {
        if (may_guess && last.source && guess_next(attempt, &last, &next))
            attempt->guessed = true;
        else if (!find_next(attempt, &next))
            return NULL;
        next.source->used_in = attempt->number;
        tiling_place(tiling, &next.box);
        g_array_append_val(arrangement, next);
    }
    return g_steal_pointer(&arrangement);
}

typedef struct {
    Reader *reader;
    Part *target;
    Digest digest;
} Whole;

static bool add_target_box(const Box *box, void *context)
{
    Whole *whole = context;
    return digest_add(whole->reader, whole->target, box, box, &whole->digest);
}

static bool all_values_agree(Reader *reader, Part *target, const GArray *arrangement)
{
    /* A difference mostly shows in a few samples, long before all is read. */
    for (guint index = 0; index < MIN(arrangement->len, EARLY_SAMPLED_PIECES); index++) {
        const PlacedSource *placed = &g_array_index(arrangement, PlacedSource, index);
        if (!samples_are_all(target->dataset, placed->source->elements / 16) &&
            compare(reader, target, placed, DEPTH_SAMPLES, NULL) != OUTCOME_EQUAL)
            return false;
    }
    Digest expected = {0};
    FOR_EACH_VALUE (PlacedSource, placed, arrangement) {
        Part *source = placed->source;
        if (!digest_add(reader, source, &source->box, &placed->box, &expected))
            return false;
    }
    Whole whole = {.reader = reader, .target = target};
    region_foreach_box(target->region, add_target_box, &whole);
    return !target->obstacle && fingerprint_equal(expected.print, whole.digest.print) &&
           (whole.digest.variety.count > VARIETY_CONSTANT || target->elements == 1);
}

static bool samples_agree(Reader *reader, Part *target, const GArray *arrangement)
{
    struct variety variety = {0};
    FOR_EACH_VALUE (PlacedSource, placed, arrangement)
        if (compare(reader, target, placed, DEPTH_SAMPLES, &variety) != OUTCOME_EQUAL)
            return false;
    return variety.count > VARIETY_CONSTANT;
}

static bool agree(const Attempt *attempt, const GArray *arrangement, Proof *proof)
{
    bool small = true;
    FOR_EACH_VALUE (PlacedSource, placed, arrangement)
        small = small && samples_are_all(attempt->target->dataset, placed->source->elements);
    *proof = attempt->depth == DEPTH_ALL || small ? PROOF_VALUES : PROOF_SAMPLES;
    Reader *reader = attempt->index->reader;
    return *proof == PROOF_VALUES ? all_values_agree(reader, attempt->target, arrangement)
                                  : samples_agree(reader, attempt->target, arrangement);
}

GArray *match_by_values(ValueIndex *index, Part *target, Depth depth, Proof *proof)
{
    Attempt attempt = {.index = index, .target = target, .depth = depth};
    for (bool may_guess = true; reader_may_read(index->reader, target); may_guess = false) {
        g_autoptr(GArray) arrangement = lay_out(&attempt, may_guess);
        if (arrangement && agree(&attempt, arrangement, proof))
            return g_steal_pointer(&arrangement);
        if (!attempt.guessed)
            break;
    }
    return NULL;
}

bool samples_refute(Reader *reader, Part *target, const GArray *arrangement)
{
    FOR_EACH_VALUE (PlacedSource, placed, arrangement)
        if (reader_may_read(reader, target) &&
            compare(reader, target, placed, DEPTH_SAMPLES, NULL) == OUTCOME_DIFFERENT)
            return true;
    return false;
}
