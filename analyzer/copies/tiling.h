/* Fills a region with boxes, always at its first empty element. */
#ifndef DAYU_COPIES_TILING_H
#define DAYU_COPIES_TILING_H

#include "region/region.h"

typedef struct Tiling Tiling;

/* "First" is in row-major order, or in column-major order with `by_columns`. */
Tiling *tiling_new(const Region *region, bool by_columns);
void tiling_free(Tiling *tiling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tiling, tiling_free)

/* Moves the box to the first empty element. Returns false if there is none, if the box then leaves
 * the region's bounds, or if boxes have overlapped. */
bool tiling_position(const Tiling *tiling, Box *box);

void tiling_place(Tiling *tiling, const Box *box);

/* Whether the boxes cover each element of the region once, and nothing else. */
bool tiling_is_complete(const Tiling *tiling);

#endif
