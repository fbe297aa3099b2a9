#include "viz/extents.h"

enum { SMALLEST_BATCH = 4096 };

typedef struct {
    int64_t at;
    guint extent;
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

static void append(GArray *extents, const Extent *extent)
{
    Extent *last = extents->len ? &g_array_index(extents, Extent, extents->len - 1) : NULL;
    if (last && last->end == extent->start && last->owner == extent->owner &&
        last->written == extent->written && last->reads == extent->reads)
        last->end = extent->end;
    else
        g_array_append_val(extents, *extent);
}

void extents_add(Extents *set, const Extent *extent)
{
    if (!set->extents)
        set->extents = g_array_new(FALSE, FALSE, sizeof(Extent));
    append(set->extents, extent);
    if (set->extents->len > 2 * set->settled + SMALLEST_BATCH)
        extents_settle(set);
}

static GArray *list_boundaries(const GArray *extents)
{
    GArray *boundaries = g_array_sized_new(FALSE, FALSE, sizeof(Boundary), 2 * extents->len);
    for (guint i = 0; i < extents->len; i++) {
        const Extent *extent = &g_array_index(extents, Extent, i);
        Boundary ends[] = {{extent->start, i, 1}, {extent->end, i, -1}};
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

void extents_settle(Extents *set)
{
    if (!set->extents)
        return;
    g_autoptr(GArray) old = set->extents;
    g_autoptr(GArray) boundaries = list_boundaries(old);
    g_autoptr(GTree) owners = g_tree_new(by_owner); /* of the extents around here, counted */
    set->extents = g_array_new(FALSE, FALSE, sizeof(Extent));

    int64_t at = 0, writes = 0, reads = 0;
    FOR_EACH_VALUE (Boundary, boundary, boundaries) {
        if (boundary->at > at && g_tree_nnodes(owners) > 0) {
            guint owner = GPOINTER_TO_UINT(g_tree_node_key(g_tree_node_last(owners)));
            append(set->extents, &(Extent){at, boundary->at, owner, writes > 0, MIN(reads, 2)});
        }
        const Extent *extent = &g_array_index(old, Extent, boundary->extent);
        at = boundary->at;
        writes += boundary->step * extent->written;
        reads += boundary->step * extent->reads;
        count_owner(owners, extent->owner, boundary->step);
    }
    set->settled = set->extents->len;
}
