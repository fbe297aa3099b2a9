#include "viz/ribbons.h"

#include <graphviz/types.h>
#include <math.h>
#include <stdlib.h>

/* In points. */
enum { SPACING = 2, CLEARANCE = 6, CORNER = 8, OVERHANG = 18, TALLEST = 180 };

typedef struct {
    double low, high;
} Range;

/* Where a ribbon meets a column. */
typedef struct {
    double *y; /* in its route */
    double width;
    double order; /* among the others there */
} Stop;

typedef struct {
    Range x, y;
    GArray *obstacles; /* Range, upwards */
    GArray *passing;   /* Stop */
} Column;

static guint count_columns(const Figure *figure)
{
    guint count = 0;
    FOR_EACH (Shape, shape, figure->shapes)
        count = MAX(count, shape->column + 1);
    return count;
}

/* Ribbons in a tall figure need room to climb, but a long one cannot spare it. In inches. */
static double column_gap(const Drawing *drawing, const double *widths, guint columns)
{
    static const double ASPECT = 1.7, NARROWEST = 0.85, WIDEST = 4;
    boxf bounds = GD_bb(drawing->graph);
    double room = ASPECT * (bounds.UR.y - bounds.LL.y) / POINTS_PER_INCH;
    for (guint i = 0; i < columns; i++)
        room -= widths[i];
    double gap = CLAMP(room / MAX(columns - 1, 1), NARROWEST, WIDEST);
    return columns < 10 ? MAX(gap, 1.25) : gap;
}

void ribbons_size_nodes(const Drawing *drawing)
{
    const Figure *figure = drawing->figure;
    g_autofree double *widest = g_new0(double, count_columns(figure));
    g_autofree double *leaving = g_new0(double, figure->shapes->len);
    g_autofree double *reaching = g_new0(double, figure->shapes->len);
    FOR_EACH (Shape, shape, figure->shapes)
        widest[shape->column] = MAX(widest[shape->column], ND_width(drawing->nodes[shape->index]));
    FOR_EACH (Arrow, arrow, figure->arrows) {
        leaving[arrow->from->index] += drawing->widths[arrow->index] + SPACING;
        reaching[arrow->to->index] += drawing->widths[arrow->index] + SPACING;
    }
    FOR_EACH (Shape, shape, figure->shapes) {
        Agnode_t *node = drawing->nodes[shape->index];
        double height = MAX(leaving[shape->index], reaching[shape->index]) + 2 * CORNER;
        drawing_set_real(node, "width", widest[shape->column]);
        drawing_set_real(node, "height", MAX(MIN(height, TALLEST) / POINTS_PER_INCH, 0.4));
    }
    drawing_set_real(drawing->graph, "ranksep", column_gap(drawing, widest, count_columns(figure)));
}

static boxf box_of(Agnode_t *node)
{
    pointf centre = ND_coord(node);
    double x = ND_width(node) * POINTS_PER_INCH / 2, y = ND_height(node) * POINTS_PER_INCH / 2;
    return (boxf){{centre.x - x, centre.y - y}, {centre.x + x, centre.y + y}};
}

static Column *measure_columns(const Drawing *drawing, guint count)
{
    boxf bounds = GD_bb(drawing->graph);
    double legend = GD_label(drawing->graph)->dimen.y;
    Column *columns = g_new(Column, count);
    for (guint i = 0; i < count; i++)
        columns[i] = (Column){{INFINITY, -INFINITY},
                              {bounds.LL.y + legend - OVERHANG, bounds.UR.y + OVERHANG},
                              g_array_new(FALSE, FALSE, sizeof(Range)),
                              g_array_new(FALSE, FALSE, sizeof(Stop))};
    FOR_EACH (Shape, shape, drawing->figure->shapes) {
        boxf box = shape->frame ? GD_bb(drawing->clusters[shape->frame->index])
                                : box_of(drawing->nodes[shape->index]);
        Column *column = &columns[shape->column];
        Range obstacle = {box.LL.y, box.UR.y};
        column->x = (Range){MIN(column->x.low, box.LL.x), MAX(column->x.high, box.UR.x)};
        g_array_append_val(column->obstacles, obstacle);
    }
    return columns;
}

/* The height at which Graphviz's own route, drawn as a line through its points, passes `x`. */
static double height_at(Agedge_t *edge, double x)
{
    if (!ED_spl(edge))
        return ND_coord(agtail(edge)).y;
    const bezier *route = ED_spl(edge)->list;
    for (size_t i = 1; i < (size_t)route->size; i++) {
        pointf a = route->list[i - 1], b = route->list[i];
        if (a.x <= x && x < b.x)
            return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    }
    return route->list[0].y;
}

static int by_order(const void *first, const void *second)
{
    return COMPARE(((const Stop *)first)->order, ((const Stop *)second)->order);
}

/* Lays stops side by side within `room`, as near to `centre` as they fit. */
static void stack(const Stop *stops, guint count, double centre, Range room)
{
    double total = 0;
    for (guint i = 0; i < count; i++)
        total += stops[i].width + SPACING;
    double scale = CLAMP((room.high - room.low) / total, 0, 1);
    double y = MAX(room.low, MIN(centre - total / 2, room.high - total * scale));
    for (guint i = 0; i < count; i++) {
        double step = (stops[i].width + SPACING) * scale;
        *stops[i].y = y + step / 2;
        y += step;
    }
}

/* The free stretch of a column that is nearest to `y`. */
static Range gap_around(const Column *column, double y)
{
    Range gap = column->y;
    FOR_EACH_VALUE (Range, obstacle, column->obstacles) {
        if (y < (obstacle->low + obstacle->high) / 2)
            gap.high = MIN(gap.high, obstacle->low - CLEARANCE);
        else
            gap.low = MAX(gap.low, obstacle->high + CLEARANCE);
    }
    return gap;
}

/* Ribbons take the gap that Graphviz chose, and within it stay level with the column before. */
static void bundle_passing(Column *column)
{
    g_array_sort(column->passing, by_order);
    const Stop *stops = (const Stop *)(void *)column->passing->data;
    for (guint first = 0, end = 0; first < column->passing->len; first = end) {
        Range gap = gap_around(column, stops[first].order);
        double sum = 0;
        for (; end < column->passing->len && gap_around(column, stops[end].order).low == gap.low;
             end++)
            sum += stops[end].y[-1];
        stack(stops + first, end - first, sum / (end - first), gap);
    }
}

/* A route is a ribbon's height in each column from its tail's to its head's. */
static double *plan_route(const Drawing *drawing, const Arrow *arrow, Column *columns)
{
    Agedge_t *edge = drawing->edges[arrow->index];
    guint length = arrow->to->column - arrow->from->column;
    double *route = g_new(double, length + 1);
    route[0] = ND_coord(agtail(edge)).y;
    route[length] = ND_coord(aghead(edge)).y;
    for (guint i = 1; i < length; i++) {
        Column *column = &columns[arrow->from->column + i];
        route[i] = height_at(edge, (column->x.low + column->x.high) / 2);
        Stop stop = {&route[i], drawing->widths[arrow->index], route[i]};
        g_array_append_val(column->passing, stop);
    }
    return route;
}

/* Orders the ribbons on one side of each node by where they are in the next column. */
static void stack_ends(const Drawing *drawing, const GPtrArray *routes, bool heads)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < drawing->figure->shapes->len; i++)
        g_ptr_array_add(sides, g_array_new(FALSE, FALSE, sizeof(Stop)));
    FOR_EACH (Arrow, arrow, drawing->figure->arrows) {
        double *route = routes->pdata[arrow->index];
        guint end = heads ? arrow->to->column - arrow->from->column : 0;
        Stop stop = {&route[end], drawing->widths[arrow->index], route[heads ? end - 1 : 1]};
        g_array_append_val(sides->pdata[(heads ? arrow->to : arrow->from)->index], stop);
    }
    FOR_EACH (Shape, shape, drawing->figure->shapes) {
        GArray *side = sides->pdata[shape->index];
        boxf box = box_of(drawing->nodes[shape->index]);
        g_array_sort(side, by_order);
        if (side->len)
            stack((const Stop *)(void *)side->data, side->len, (box.LL.y + box.UR.y) / 2,
                  (Range){box.LL.y + CORNER, box.UR.y - CORNER});
    }
}

/* Appends a curve that is level at both ends, and returns the place of its last point. */
static pointf *curve_to(pointf *last, double x, double y)
{
    double middle = (last->x + x) / 2;
    last[1] = (pointf){middle, last->y};
    last[2] = (pointf){middle, y};
    last[3] = (pointf){x, y};
    return last + 3;
}

static void replace_curve(Agedge_t *edge, const Arrow *arrow, const double *route,
                          const Column *columns)
{
    guint length = arrow->to->column - arrow->from->column;
    size_t size = 1 + 3 * (2 * (size_t)length + 1);
    pointf *points = ED_spl(edge) ? calloc(size, sizeof *points) : NULL; /* Graphviz frees it */
    if (!points)
        return;
    const Column *column = &columns[arrow->from->column];
    points[0] = (pointf){box_of(agtail(edge)).UR.x - 1, route[0]};
    pointf *last = points;
    for (guint i = 0; i < length; i++) {
        last = curve_to(last, column[i].x.high, route[i]);
        last = curve_to(last, column[i + 1].x.low, route[i + 1]);
    }
    curve_to(last, box_of(aghead(edge)).LL.x + 1, route[length]);

    bezier *curve = ED_spl(edge)->list;
    free(curve->list);
    *curve = (bezier){.list = points, .size = size};
}

void ribbons_route(const Drawing *drawing)
{
    guint count = count_columns(drawing->figure);
    g_autofree Column *columns = measure_columns(drawing, count);
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Arrow, arrow, drawing->figure->arrows)
        g_ptr_array_add(routes, plan_route(drawing, arrow, columns));
    for (guint i = 0; i < count; i++)
        bundle_passing(&columns[i]);
    stack_ends(drawing, routes, false);
    stack_ends(drawing, routes, true);
    FOR_EACH (Arrow, arrow, drawing->figure->arrows)
        replace_curve(drawing->edges[arrow->index], arrow, routes->pdata[arrow->index], columns);
    for (guint i = 0; i < count; i++) {
        g_array_unref(columns[i].obstacles);
        g_array_unref(columns[i].passing);
    }
}
