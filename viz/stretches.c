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

static int by_owner(const void *first, const void *second)
{
    return COMPARE(GPOINTER_TO_UINT(first), GPOINTER_TO_UINT(second));
}

static void append(GArray *stretches, const Stretch *stretch)
{
    Stretch *last = stretches->len ? &g_array_index(stretches, Stretch, stretches->len - 1) : NULL;
    if (last && last->end == stretch->start && last->owner == stretch->owner &&
        last->written == stretch->written && last->reads == stretch->reads)
        last->end = stretch->end;
    else
        g_array_append_val(stretches, *stretch);
}

void stretches_add(Stretches *set, const Stretch *stretch)
{
    if (!set->stretches)
        set->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    append(set->stretches, stretch);
    if (set->stretches->len > 2 * set->settled + SMALLEST_BATCH)
        stretches_settle(set);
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

static void count_owner(GTree *owners, guint owner, int step)
{
    void *key = GUINT_TO_POINTER(owner);
    int count = GPOINTER_TO_INT(g_tree_lookup(owners, key)) + step;
    if (count)
        g_tree_insert(owners, key, GINT_TO_POINTER(count));
    else
        g_tree_remove(owners, key);
}

void stretches_settle(Stretches *set)
{
    if (!set->stretches)
        return;
    g_autoptr(GArray) old = set->stretches;
    g_autoptr(GArray) boundaries = list_boundaries(old);
    g_autoptr(GTree) owners = g_tree_new(by_owner); /* of the stretches around here, counted */
    set->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));

    int64_t at = 0, writes = 0, reads = 0;
    FOR_EACH_VALUE (Boundary, boundary, boundaries) {
        if (boundary->at > at && g_tree_nnodes(owners) > 0) {
            guint owner = GPOINTER_TO_UINT(g_tree_node_key(g_tree_node_last(owners)));
            append(set->stretches, &(Stretch){at, boundary->at, owner, writes > 0, MIN(reads, 2)});
        }
        const Stretch *stretch = &g_array_index(old, Stretch, boundary->stretch);
        at = boundary->at;
        writes += boundary->step * stretch->written;
        reads += boundary->step * stretch->reads;
        count_owner(owners, stretch->owner, boundary->step);
    }
    set->settled = set->stretches->len;
}
