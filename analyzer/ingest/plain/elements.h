/* From the bytes of a block to the elements of its dataset. */
#ifndef DAYU_INGEST_PLAIN_ELEMENTS_H
#define DAYU_INGEST_PLAIN_ELEMENTS_H

#include "model/extent.h"

/* Makes `selection` the elements that the extent's own bytes from `first` up to `end` stand for,
 * and returns the bytes of those in memory. The extent has a geometry. Of a filtered one, any bytes
 * stand for all its elements. */
int64_t elements_select(GString *selection, const Extent *extent, int64_t first, int64_t end);

#endif
