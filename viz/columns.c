/* A column for each rank that a figure has, so that a stage's steps line up. */
#include "viz/figure.h"

static guint rank_of(const Shape *shape)
{
    return ((const Node *)shape->nodes->pdata[0])->rank;
}

static int by_column(const void *first, const void *second)
{
    return COMPARE((*(Shape *const *)first)->column, (*(Shape *const *)second)->column);
}

/* What must move as one: a frame, or a shape outside any. */
static guint block_of(const Figure *figure, const Shape *shape)
{
    return shape->frame ? figure->shapes->len + shape->frame->index : shape->index;
}

/* An input stands just before its first reader, not at the far left. */
static void bring_inputs_near(Figure *figure)
{
    g_autofree guint *needed = g_new0(guint, figure->shapes->len + figure->frames->len);
    FOR_EACH (Arrow, arrow, figure->arrows) {
        guint *first = &needed[block_of(figure, arrow->from)];
        if (!*first || arrow->to->column < *first)
            *first = arrow->to->column;
    }
    FOR_EACH (Shape, shape, figure->shapes)
        if (rank_of(shape) == 0 && needed[block_of(figure, shape)])
            shape->column = needed[block_of(figure, shape)] - 1;
}

static guint root_of(guint *parents, guint block)
{
    while (parents[block] != block) {
        parents[block] = parents[parents[block]];
        block = parents[block];
    }
    return block;
}

/* Graphviz starts each unconnected part at the far left, and the ribbons must know where it is. */
static void start_parts_together(Figure *figure)
{
    guint blocks = figure->shapes->len + figure->frames->len;
    g_autofree guint *parents = g_new(guint, blocks), *first = g_new(guint, blocks);
    for (guint i = 0; i < blocks; i++) {
        parents[i] = i;
        first[i] = G_MAXUINT;
    }
    FOR_EACH (Arrow, arrow, figure->arrows) {
        guint root = root_of(parents, block_of(figure, arrow->from));
        parents[root_of(parents, block_of(figure, arrow->to))] = root;
    }
    FOR_EACH (Shape, shape, figure->shapes) {
        guint root = root_of(parents, block_of(figure, shape));
        first[root] = MIN(first[root], shape->column);
    }
    FOR_EACH (Shape, shape, figure->shapes)
        shape->column -= first[root_of(parents, block_of(figure, shape))];
}

void figure_assign_columns(Figure *figure)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    FOR_EACH (Shape, shape, figure->shapes) {
        shape->column = rank_of(shape);
        g_ptr_array_add(sorted, shape);
    }
    bring_inputs_near(figure);
    start_parts_together(figure);

    g_ptr_array_sort(sorted, by_column);
    guint columns = 0, previous = 0;
    FOR_EACH (Shape, shape, sorted) {
        if (!columns || shape->column != previous)
            columns++;
        previous = shape->column;
        shape->column = columns - 1;
    }
}
