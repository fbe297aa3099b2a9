/* A figure as a Graphviz graph. Shapes have the ids "n0"..., arrows "e0"... and frames "f0"... */
#ifndef DAYU_VIZ_DRAW_H
#define DAYU_VIZ_DRAW_H

#include "viz/figure.h"

#include <graphviz/cgraph.h>

typedef struct {
    const Figure *figure;
    bool ribbons; /* its edges will be routed by ribbons.c, not by whoever reads the DOT */
    Agraph_t *graph;
    Agraph_t **clusters; /* these go by the index of the frame, shape or arrow */
    Agnode_t **nodes;
    Agedge_t **edges;
    double *widths; /* of the edges, in points */
} Drawing;

Drawing *drawing_new(const Figure *figure, bool ribbons);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

void drawing_set_real(void *object, const char *name, double value);

/* `format` is "dot", which needs no layout, or one of Graphviz's. */
GString *figure_render(const Figure *figure, const char *format, GError **error);

/* Whether Graphviz has the plugins for `format`, found by drawing a small graph. */
bool can_render(const char *format);

#endif
