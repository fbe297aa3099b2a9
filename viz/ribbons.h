/* Graphviz places nodes well, but routes edges as if they had no width. These steps around its
 * layout make a Sankey diagram: ribbons leave and reach each node side by side, run level through
 * columns, and bend only between them. */
#ifndef DAYU_VIZ_RIBBONS_H
#define DAYU_VIZ_RIBBONS_H

#include "viz/draw.h"

/* After a first layout: sizes the nodes for the second, as wide as their column and as high as
 * their ribbons, and spaces the columns. */
void ribbons_size_nodes(const Drawing *drawing);

/* After the second: replaces each edge's curve. */
void ribbons_route(const Drawing *drawing);

/* Then: moves each label to a free spot on its ribbon, or hides it. */
void ribbons_place_labels(const Drawing *drawing);

#endif
