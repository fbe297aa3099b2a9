#include "viz/ribbons.h"

#include <graphviz/types.h>
#include <math.h>

enum { SAMPLES = 32 };

/* A ribbon's pieces alternate: level in a column, then a bend to the next. */
static const pointf *bend_of(Agedge_t *edge, size_t number)
{
    const bezier *curve = ED_spl(edge) ? ED_spl(edge)->list : NULL;
    size_t first = 3 + 6 * number;
    return curve && first + 3 < (size_t)curve->size ? curve->list + first : NULL;
}

static pointf point_on(const pointf *bend, double t)
{
    double s = 1 - t;
    double weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    pointf point = {0, 0};
    for (int i = 0; i < 4; i++) {
        point.x += weights[i] * bend[i].x;
        point.y += weights[i] * bend[i].y;
    }
    return point;
}

static bool near(const textlabel_t *label, pointf point, double x, double y)
{
    return fabs(label->pos.x - point.x) < label->dimen.x / 2 + x &&
           fabs(label->pos.y - point.y) < label->dimen.y / 2 + y;
}

/* Whether the label, in the bend that leaves `column`, is clear of other labels and ribbons. */
static bool is_clear(const Drawing *drawing, const Arrow *owner, guint column)
{
    const textlabel_t *label = ED_xlabel(drawing->edges[owner->index]);
    FOR_EACH (Arrow, arrow, drawing->figure->arrows) {
        if (arrow == owner || arrow->from->column > column || arrow->to->column <= column)
            continue;
        Agedge_t *edge = drawing->edges[arrow->index];
        const textlabel_t *other = ED_xlabel(edge);
        if (other && other->set && near(label, other->pos, other->dimen.x / 2, other->dimen.y / 2))
            return false;
        const pointf *bend = bend_of(edge, column - arrow->from->column);
        double reach = drawing->widths[arrow->index] / 2 - 1;
        for (int i = 0; bend && i <= SAMPLES; i++)
            if (near(label, point_on(bend, (double)i / SAMPLES), reach, reach))
                return false;
    }
    return true;
}

static bool find_spot(const Drawing *drawing, const Arrow *arrow)
{
    static const double spots[] = {0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2};
    Agedge_t *edge = drawing->edges[arrow->index];
    textlabel_t *label = ED_xlabel(edge);
    const pointf *bend;
    for (guint number = 0; (bend = bend_of(edge, number)); number++) {
        for (size_t i = 0; i < G_N_ELEMENTS(spots); i++) {
            label->pos = point_on(bend, spots[i]);
            if (is_clear(drawing, arrow, arrow->from->column + number))
                return true;
        }
    }
    return false;
}

void ribbons_place_labels(const Drawing *drawing)
{
    FOR_EACH (Arrow, arrow, drawing->figure->arrows)
        if (ED_xlabel(drawing->edges[arrow->index]))
            ED_xlabel(drawing->edges[arrow->index])->set = false;
    FOR_EACH (Arrow, arrow, drawing->figure->arrows)
        if (ED_xlabel(drawing->edges[arrow->index]))
            ED_xlabel(drawing->edges[arrow->index])->set = find_spot(drawing, arrow);
}
