#include "region/boxes.h"

#include <string.h>

int64_t box_size(const Box *box)
{
    int64_t size = 1;
    for (int axis = 0; axis < box->rank; axis++)
        if (__builtin_mul_overflow(size, box->length[axis], &size))
            size = INT64_MAX;
    return size;
}

bool box_holds(const Box *outer, const Box *inner)
{
    if (outer->rank != inner->rank)
        return false;
    for (int axis = 0; axis < outer->rank; axis++) {
        int64_t lead = inner->start[axis] - outer->start[axis];
        if (lead < 0 || inner->length[axis] > outer->length[axis] - lead)
            return false;
    }
    return true;
}

bool box_same_shape(const Box *a, const Box *b)
{
    return a->rank == b->rank && memcmp(a->length, b->length, a->rank * sizeof(int64_t)) == 0;
}

Box box_squeezed(const Box *box)
{
    Box squeezed = {0};
    for (int axis = 0; axis < box->rank; axis++) {
        if (box->length[axis] == 1)
            continue;
        squeezed.start[squeezed.rank] = box->start[axis];
        squeezed.length[squeezed.rank++] = box->length[axis];
    }
    return squeezed;
}

Box box_unsqueezed(const Box *part, const Box *whole)
{
    Box box = *whole;
    for (int axis = 0, from = 0; axis < whole->rank; axis++) {
        if (whole->length[axis] == 1)
            continue;
        box.start[axis] += part->start[from];
        box.length[axis] = part->length[from++];
    }
    return box;
}

bool place_advance(int64_t *place, const int64_t *lengths, int rank)
{
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (++place[axis] < lengths[axis])
            return true;
        place[axis] = 0;
    }
    return false;
}

void box_walk_start(BoxWalk *walk, const Box *whole, const int64_t *chunks, int64_t max_elements)
{
    *walk = (BoxWalk){.whole = *whole, .piece = *whole};
    Box unit = *whole;
    for (int axis = 0; axis < whole->rank; axis++)
        unit.length[axis] = MAX(MIN(chunks ? chunks[axis] : 1, whole->length[axis]), 1);

    /* A chunk that is too large is cut along its first axes. */
    for (int axis = 0; axis < whole->rank && box_size(&unit) > max_elements; axis++) {
        unit.length[axis] = 1;
        unit.length[axis] = MAX(max_elements / box_size(&unit), 1);
    }
    for (int axis = whole->rank - 1; axis >= 0; axis--) {
        int64_t units = MAX(max_elements / box_size(&unit), 1);
        unit.length[axis] = MIN(unit.length[axis] * units, MAX(whole->length[axis], 1));
        walk->step[axis] = unit.length[axis];
    }
}

static bool advance(BoxWalk *walk)
{
    for (int axis = walk->whole.rank - 1; axis >= 0; axis--) {
        walk->piece.start[axis] += walk->piece.length[axis];
        if (walk->piece.start[axis] < walk->whole.start[axis] + walk->whole.length[axis])
            return true;
        walk->piece.start[axis] = walk->whole.start[axis];
    }
    return false;
}

bool box_walk_next(BoxWalk *walk)
{
    if (walk->begun ? !advance(walk) : box_size(&walk->whole) == 0)
        return false;
    walk->begun = true;
    for (int axis = 0; axis < walk->whole.rank; axis++) {
        int64_t start = walk->piece.start[axis], step = walk->step[axis];
        int64_t left = walk->whole.start[axis] + walk->whole.length[axis] - start;
        /* Pieces end at multiples of the step, which are the chunks' borders. */
        walk->piece.length[axis] = left <= step ? left : step - start % step;
    }
    return true;
}
