/* Pairs the elements of two selections in row-major order, as a virtual dataset's mapping does. */
#ifndef DAYU_INGEST_VIRTUAL_PROJECTION_H
#define DAYU_INGEST_VIRTUAL_PROJECTION_H

#include "region/region.h"

/* The elements of `to` that pair with `part` of `from`. Where that cannot be worked out (irregular
 * selections, unequal sizes, too many pieces) it gives all of `to`, not exact. */
Region *projection_apply(Region *part, Region *from, const struct trace_slab *from_slab, Region *to,
                         const struct trace_slab *to_slab);

#endif
