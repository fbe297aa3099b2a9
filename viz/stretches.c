#include "viz/stretches.h"

enum { SMALLEST_BATCH = 4096 };

typedef struct {
    int64_t at;
    guint stretch;
    int step; /* 1 at its start, -1 at its end */
} Boundary;

static int by_position(const void *first, const void *second)
{
    return COMPARE(((const Boundary *)first)->at, ((const Boundary *)second)->at);
}

static int by_number(const void *first, const void *second)
{
    return COMPARE(GPOINTER_TO_UINT(first), GPOINTER_TO_UINT(second));
}

static void append(GArray *stretches, const Stretch *stretch)
{
    Stretch *last = stretches->len ? &g_array_index(stretches, Stretch, stretches->len - 1) : NULL;
    if (last && last->end == stretch->start && last->owner == stretch->owner &&
        last->written == stretch->written && last->read[0] == stretch->read[0] &&
        last->read[1] == stretch->read[1])
        last->end = stretch->end;
    else
        g_array_append_val(stretches, *stretch);
}

static GArray *list_boundaries(const GArray *stretches)
{
    GArray *boundaries = g_array_sized_new(FALSE, FALSE, sizeof(Boundary), 2 * stretches->len);
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        Boundary ends[] = {{stretch->start, i, 1}, {stretch->end, i, -1}};
        g_array_append_vals(boundaries, ends, 2);
    }
    g_array_sort(boundaries, by_position);
    return boundaries;
}

/* A tally is a tree of numbers other than 0, with how often it holds each. */
static void tally(GTree *numbers, guint number, int step)
{
    if (!number)
        return;
    void *key = GUINT_TO_POINTER(number);
    int count = GPOINTER_TO_INT(g_tree_lookup(numbers, key)) + step;
    if (count)
        g_tree_insert(numbers, key, GINT_TO_POINTER(count));
    else
        g_tree_remove(numbers, key);
}

static guint number_at(GTreeNode *node)
{
    return node ? GPOINTER_TO_UINT(g_tree_node_key(node)) : 0;
}

static guint highest(GTree *numbers)
{
    return number_at(g_tree_node_last(numbers));
}

static guint second_highest(GTree *numbers)
{
    GTreeNode *node = g_tree_node_last(numbers);
    bool alone = node && GPOINTER_TO_INT(g_tree_node_value(node)) == 1;
    return number_at(alone ? g_tree_node_previous(node) : node);
}

static void settle(Stretches *set)
{
    g_autoptr(GArray) old = set->stretches;
    g_autoptr(GArray) boundaries = list_boundaries(old);
    /* Of the stretches around here. */
    g_autoptr(GTree) owners = g_tree_new(by_number);
    g_autoptr(GTree) writes = g_tree_new(by_number);
    g_autoptr(GTree) reads = g_tree_new(by_number);
    set->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));

    int64_t at = 0;
    FOR_EACH_VALUE (Boundary, boundary, boundaries) {
        if (boundary->at > at && g_tree_nnodes(owners) > 0)
            append(set->stretches, &(Stretch){at,
                                              boundary->at,
                                              highest(owners),
                                              highest(writes),
                                              {highest(reads), second_highest(reads)}});
        const Stretch *stretch = &g_array_index(old, Stretch, boundary->stretch);
        at = boundary->at;
        tally(owners, stretch->owner, boundary->step);
        tally(writes, stretch->written, boundary->step);
        tally(reads, stretch->read[0], boundary->step);
        tally(reads, stretch->read[1], boundary->step);
    }
    set->settled = set->stretches->len;
}

void stretches_add(Stretches *set, const Stretch *stretch)
{
    if (!set->stretches)
        set->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    append(set->stretches, stretch);
    if (set->stretches->len > 2 * set->settled + SMALLEST_BATCH)
        settle(set);
}

guint stretch_use(const Stretch *stretch)
{
    const guint *read = stretch->read;
    bool rewritten = read[0] && read[0] < stretch->written;
    bool again = read[1] && (rewritten || read[1] >= stretch->written);
    return (stretch->written ? USE_WRITTEN : 0) | (read[0] ? USE_READ : 0) |
           (again ? USE_READ_AGAIN : 0) | (rewritten ? USE_REWRITTEN : 0);
}

void stretches_finish(Stretches *set)
{
    if (!set->stretches)
        return;
    settle(set);
    Stretch *stretches = (Stretch *)set->stretches->data;
    guint kept = 0;
    FOR_EACH_VALUE (Stretch, stretch, set->stretches) {
        Stretch *last = kept ? &stretches[kept - 1] : NULL;
        if (last && last->end == stretch->start && last->owner == stretch->owner &&
            stretch_use(last) == stretch_use(stretch))
            last->end = stretch->end;
        else
            stretches[kept++] = *stretch;
    }
    g_array_set_size(set->stretches, kept);
}
