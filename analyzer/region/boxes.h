/* Arithmetic on single boxes. */
#ifndef DAYU_REGION_BOXES_H
#define DAYU_REGION_BOXES_H

#include "region/region.h"

/* At most INT64_MAX. */
int64_t box_size(const Box *box);

bool box_holds(const Box *outer, const Box *inner);
bool box_same_shape(const Box *a, const Box *b);

/* The box without its axes of length 1. It holds the same values in the same order. */
Box box_squeezed(const Box *box);

/* Gives `part`, a box within `whole` squeezed and moved to the origin, in whole's coordinates. */
Box box_unsqueezed(const Box *part, const Box *whole);

/* Counts `place` on by one, in row-major order within the first `rank` of `lengths`. Returns false
 * after the last. */
bool place_advance(int64_t *place, const int64_t *lengths, int rank);

/* Walks over a box in pieces of a bounded size, which keep to the chunks where they can. */
typedef struct {
    Box whole, piece;
    int64_t step[TRACE_MAX_RANK];
    bool begun;
} BoxWalk;

/* `chunks` may be NULL. */
void box_walk_start(BoxWalk *walk, const Box *whole, const int64_t *chunks, int64_t max_elements);
bool box_walk_next(BoxWalk *walk);

#endif
