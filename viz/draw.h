/* A figure as a Graphviz graph. Shapes have the ids "n0"..., arrows "e0"... and frames "f0"... */
#ifndef DAYU_VIZ_DRAW_H
#define DAYU_VIZ_DRAW_H

#include "viz/figure.h"

#include <graphviz/cgraph.h>

/* The caller closes it with agclose(). */
Agraph_t *figure_draw(const Figure *figure);

/* `format` is "dot", which needs no layout, or one of Graphviz's. */
GString *figure_render(const Figure *figure, const char *format, GError **error);

#endif
