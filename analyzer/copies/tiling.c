/* What is still empty is kept as the signed corners of boxes, by inclusion and exclusion. Corners
 * of neighbours cancel, so the first one left is the first empty element, and none are left when
 * the region is covered exactly. Each step takes logarithmic time. */
#include "copies/tiling.h"

#include "region/boxes.h"

#define MAX_CUT_AXES 10
#define MAX_REGION_BOXES 100000

struct Tiling {
    Box bounds;
    bool by_columns;
    bool given_up;
    int64_t region_boxes;
    GTree *corners; /* coordinates -> count */
};

static int compare_corners(gconstpointer a, gconstpointer b, void *context)
{
    const Tiling *tiling = context;
    const int64_t *one = a, *other = b;
    for (int step = 0; step < tiling->bounds.rank; step++) {
        int axis = tiling->by_columns ? tiling->bounds.rank - 1 - step : step;
        if (one[axis] != other[axis])
            return COMPARE(one[axis], other[axis]);
    }
    return 0;
}

static void add_corner(Tiling *tiling, const int64_t *corner, int sign)
{
    int count = GPOINTER_TO_INT(g_tree_lookup(tiling->corners, corner)) + sign;
    if (count == 0) {
        g_tree_remove(tiling->corners, corner);
        return;
    }
    void *key = g_memdup2(corner, MAX(tiling->bounds.rank, 1) * sizeof *corner);
    g_tree_insert(tiling->corners, key, GINT_TO_POINTER(count));
}

static void add_box(Tiling *tiling, const Box *box, int sign)
{
    /* Corners at the far side of the bounds say nothing about what is inside. */
    int cut[TRACE_MAX_RANK], cuts = 0;
    for (int axis = 0; axis < box->rank; axis++)
        if (box->start[axis] + box->length[axis] <
            tiling->bounds.start[axis] + tiling->bounds.length[axis])
            cut[cuts++] = axis;
    if (cuts > MAX_CUT_AXES || !box_holds(&tiling->bounds, box))
        tiling->given_up = true;
    for (unsigned far = 0; !tiling->given_up && far < 1U << cuts; far++) {
        Box corner = *box;
        for (int index = 0; index < cuts; index++)
            if (far >> index & 1)
                corner.start[cut[index]] += box->length[cut[index]];
        add_corner(tiling, corner.start, __builtin_parity(far) ? -sign : sign);
    }
}

static bool add_empty_box(const Box *box, void *context)
{
    Tiling *tiling = context;
    add_box(tiling, box, 1);
    if (++tiling->region_boxes > MAX_REGION_BOXES)
        tiling->given_up = true;
    return !tiling->given_up;
}

Tiling *tiling_new(const Region *region, bool by_columns)
{
    Tiling *tiling = g_new0(Tiling, 1);
    region_bounds(region, &tiling->bounds);
    tiling->by_columns = by_columns;
    tiling->corners = g_tree_new_full(compare_corners, tiling, g_free, NULL);
    region_foreach_box(region, add_empty_box, tiling);
    return tiling;
}

void tiling_free(Tiling *tiling)
{
    g_tree_unref(tiling->corners);
    g_free(tiling);
}

bool tiling_position(const Tiling *tiling, Box *box)
{
    GTreeNode *first = g_tree_node_first(tiling->corners);
    if (tiling->given_up || !first || GPOINTER_TO_INT(g_tree_node_value(first)) != 1)
        return false;
    const int64_t *corner = g_tree_node_key(first);
    for (int axis = 0; axis < tiling->bounds.rank; axis++)
        box->start[axis] = corner[axis];
    return box_holds(&tiling->bounds, box);
}

void tiling_place(Tiling *tiling, const Box *box)
{
    add_box(tiling, box, -1);
}

bool tiling_is_complete(const Tiling *tiling)
{
    return !tiling->given_up && g_tree_nnodes(tiling->corners) == 0;
}
