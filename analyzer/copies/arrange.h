/* Lays a given set of sources out in a target, from the trace alone. */
#ifndef DAYU_COPIES_ARRANGE_H
#define DAYU_COPIES_ARRANGE_H

#include "copies/part.h"

/* Both return the arrangement, or NULL. */

/* Any layout in which the shapes fit. */
GArray *arrange_by_shapes(const Part *target, const GPtrArray *sources);

/* One in which the recorded fingerprints add up to the target's. */
GArray *arrange_by_fingerprints(const Part *target, const GPtrArray *sources);

/* Whether each source keeps its axes, counted from the last, so that fingerprints apply. */
bool arrangement_keeps_axes(const GArray *arrangement);

#endif
