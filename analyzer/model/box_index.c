/* A complete binary tree in an array, whose leaves are the boxes in the order of their corners.
 * Node n has the children 2n and 2n + 1, and knows the bounds of all below it. */
#include "model/box_index.h"

#include "model/region_tree.h"

#include <string.h>

struct BoxIndex {
    int rank;
    guint first_leaf;
    Interval *bounds; /* `rank` for each node */
    guint *on;        /* for each node, how many boxes below it are switched on */
    guint *place_of;  /* by leaf, from 0 */
    guint *leaf_of;   /* by place */
};

static Interval *bounds_of(const BoxIndex *index, guint node)
{
    return index->bounds + (size_t)node * index->rank;
}

static int compare_corners(const void *first, const void *second, void *regions)
{
    const Region *a = g_ptr_array_index((GPtrArray *)regions, *(const guint *)first);
    const Region *b = g_ptr_array_index((GPtrArray *)regions, *(const guint *)second);
    for (int axis = 0; axis < a->rank; axis++)
        if (tree_bounds(a)[axis].start != tree_bounds(b)[axis].start)
            return COMPARE(tree_bounds(a)[axis].start, tree_bounds(b)[axis].start);
    return COMPARE(*(const guint *)first, *(const guint *)second);
}

static void find_bounds(BoxIndex *index, const GPtrArray *regions)
{
    /* Leaves beyond the last box repeat it, and are never switched on. */
    for (guint leaf = 0; leaf < index->first_leaf; leaf++) {
        const Region *region = regions->pdata[index->place_of[MIN(leaf, regions->len - 1)]];
        memcpy(bounds_of(index, index->first_leaf + leaf), tree_bounds(region),
               index->rank * sizeof(Interval));
    }
    for (guint node = index->first_leaf - 1; node > 0; node--) {
        const Interval *a = bounds_of(index, 2 * node), *b = bounds_of(index, 2 * node + 1);
        for (int axis = 0; axis < index->rank; axis++)
            bounds_of(index, node)[axis] =
                (Interval){MIN(a[axis].start, b[axis].start), MAX(a[axis].stop, b[axis].stop)};
    }
}

BoxIndex *box_index_new(const GPtrArray *regions)
{
    BoxIndex *index = g_new(BoxIndex, 1);
    index->rank = ((const Region *)regions->pdata[0])->rank;
    index->first_leaf = 1U << g_bit_storage(regions->len - 1);
    index->bounds = g_new(Interval, (size_t)2 * index->first_leaf * MAX(index->rank, 1));
    index->on = g_new0(guint, (size_t)2 * index->first_leaf);
    index->place_of = g_new(guint, regions->len);
    index->leaf_of = g_new(guint, regions->len);
    for (guint place = 0; place < regions->len; place++)
        index->place_of[place] = place;
    qsort_r(index->place_of, regions->len, sizeof(guint), compare_corners, (void *)regions);
    for (guint leaf = 0; leaf < regions->len; leaf++)
        index->leaf_of[index->place_of[leaf]] = leaf;
    find_bounds(index, regions);
    return index;
}

void box_index_free(BoxIndex *index)
{
    g_free(index->bounds);
    g_free(index->on);
    g_free(index->place_of);
    g_free(index->leaf_of);
    g_free(index);
}

void box_index_switch(BoxIndex *index, guint place, bool on)
{
    guint node = index->first_leaf + index->leaf_of[place];
    for (guint change = on - index->on[node]; node > 0; node /= 2)
        index->on[node] += change;
}

static void find_below(const BoxIndex *index, guint node, const Interval *box, GArray *found)
{
    if (!index->on[node] || !intervals_meet(bounds_of(index, node), box, index->rank))
        return;
    if (node >= index->first_leaf) {
        g_array_append_val(found, index->place_of[node - index->first_leaf]);
        return;
    }
    find_below(index, 2 * node, box, found);
    find_below(index, 2 * node + 1, box, found);
}

void box_index_find(const BoxIndex *index, const Region *region, GArray *found)
{
    g_array_set_size(found, 0);
    if (region)
        find_below(index, 1, tree_bounds(region), found);
}
