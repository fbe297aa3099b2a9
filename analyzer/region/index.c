/* The regions, in the order of their corners, form groups, groups of groups and so on. A group is
 * passed over if its union misses. Unions take memory, so only those that are needed are made. */
#include "region/index.h"

#include "region/tree.h"

#include <stdlib.h>

enum { GROUP_BITS = 4, GROUP_SIZE = 1 << GROUP_BITS, MAX_LEVELS = 32 / GROUP_BITS + 1 };

/* Up to so many regions of a group are handed out unchecked. */
enum { FEW = 4 };

typedef struct {
    Region *all; /* NULL until needed */
    guint on;    /* how many of its regions are switched on */
} Group;

struct RegionIndex {
    GPtrArray *regions;
    guint *place_of, *position_of; /* between places and the order of corners */
    int top;                       /* the level that has one group; at level 0 a region is one */
    Group *levels[MAX_LEVELS];
    guint lengths[MAX_LEVELS];
};

static int compare_corners(const void *first, const void *second, void *regions)
{
    const Region *a = g_ptr_array_index((GPtrArray *)regions, *(const guint *)first);
    const Region *b = g_ptr_array_index((GPtrArray *)regions, *(const guint *)second);
    for (int axis = 0; axis < a->rank; axis++)
        if (tree_bounds(a)[axis].start != tree_bounds(b)[axis].start)
            return COMPARE(tree_bounds(a)[axis].start, tree_bounds(b)[axis].start);
    return COMPARE(*(const guint *)first, *(const guint *)second);
}

RegionIndex *region_index_new(GPtrArray *regions)
{
    RegionIndex *index = g_new0(RegionIndex, 1);
    index->regions = regions;
    index->place_of = g_new(guint, regions->len);
    index->position_of = g_new(guint, regions->len);
    for (guint place = 0; place < regions->len; place++)
        index->place_of[place] = place;
    qsort_r(index->place_of, regions->len, sizeof(guint), compare_corners, regions);
    for (guint position = 0; position < regions->len; position++)
        index->position_of[index->place_of[position]] = position;

    index->lengths[0] = regions->len;
    for (; index->lengths[index->top] > 1; index->top++)
        index->lengths[index->top + 1] = (index->lengths[index->top] - 1) / GROUP_SIZE + 1;
    for (int level = 0; level <= index->top; level++)
        index->levels[level] = g_new0(Group, index->lengths[level]);
    return index;
}

void region_index_free(RegionIndex *index)
{
    for (int level = 0; level <= index->top; level++) {
        for (guint group = 0; group < index->lengths[level]; group++)
            region_unref(index->levels[level][group].all);
        g_free(index->levels[level]);
    }
    g_ptr_array_unref(index->regions);
    g_free(index->place_of);
    g_free(index->position_of);
    g_free(index);
}

void region_index_switch(RegionIndex *index, guint place, bool on)
{
    guint group = index->position_of[place];
    guint change = on - index->levels[0][group].on;
    for (int level = 0; level <= index->top; level++, group /= GROUP_SIZE)
        index->levels[level][group].on += change;
}

static guint members_end(const RegionIndex *index, int level, guint group)
{
    return MIN((group + 1) * GROUP_SIZE, index->lengths[level - 1]);
}

static Region *union_of(RegionIndex *index, int level, guint group)
{
    if (level == 0)
        return g_ptr_array_index(index->regions, index->place_of[group]);
    Region **all = &index->levels[level][group].all;
    if (!*all) {
        RegionBuilder *builder = region_builder_new();
        for (guint member = group * GROUP_SIZE; member < members_end(index, level, group); member++)
            region_builder_add(builder, union_of(index, level - 1, member));
        *all = region_builder_finish(builder);
    }
    return *all;
}

typedef struct {
    const Region *region;
    RegionIndexVisitor *visit;
    void *context;
} Query;

static bool visit_group(RegionIndex *index, int level, guint group, const Query *query)
{
    guint on = index->levels[level][group].on;
    if (!on || (on > FEW && level < index->top &&
                !region_intersects(union_of(index, level, group), query->region)))
        return true;
    if (level == 0)
        return query->visit(index->place_of[group], query->context);
    for (guint member = group * GROUP_SIZE; member < members_end(index, level, group); member++)
        if (!visit_group(index, level - 1, member, query))
            return false;
    return true;
}

void region_index_visit(RegionIndex *index, const Region *region, RegionIndexVisitor *visit,
                        void *context)
{
    visit_group(index, index->top, 0, &(Query){region, visit, context});
}
