/* The inside of a region, for region*.c and owner_map.c alone.
 *
 * A region is a tree with a level for each axis. A node lists sorted, disjoint spans of its axis,
 * and each span's child says what is selected on the remaining axes. Children are shared.
 *
 * A strided span has a pattern as its child: a node of the same axis that is looked up at the
 * coordinate modulo its period. Every other element of a billion is thus one span. */
#ifndef DAYU_REGION_TREE_H
#define DAYU_REGION_TREE_H

#include "region/region.h"

typedef struct {
    int64_t start, stop;
    Region *child;
} Span;

struct Region {
    guint references; /* 0: static */
    guint length;
    guint weight;   /* about how many spans the tree holds */
    guint8 rank;    /* 0: a leaf, which is one element */
    bool inexact;   /* only ever set on a root */
    bool solid;     /* it is one box, with one leaf */
    int64_t period; /* 0 unless it is a pattern; patterns do not nest */
    int64_t elements;
    uint64_t hash; /* of a leaf: its label */
    Span spans[];  /* followed by the bounds */
};

typedef struct {
    int64_t start, stop;
} Interval;

/* One for each of the node's axes. */
static inline const Interval *tree_bounds(const Region *node)
{
    return (const Interval *)(node->spans + node->length);
}

/* An owner map labels its leaves from 1. Those of a plain region have none. */
enum { NO_LABEL };
Region *tree_leaf(guint label);

Region *tree_of_box(const Box *box, Region *leaf);
bool tree_equal(const Region *a, const Region *b);

/* Takes over the reference to `root`. */
Region *tree_with_exactness(Region *root, bool exact);

/* A node in the making. Starts zeroed, must not move, and is zeroed again by finishing. */
typedef struct {
    Span first;   /* most get no second span, and need no node */
    Region *node; /* grows in place, so that a large one is never held twice */
    Span *spans;
    guint length, capacity;
} Line;

/* Adds a span past those so far. Borrows the child, which may be NULL or a pattern. */
void line_append(Line *line, int64_t start, int64_t stop, Region *child);
Region *line_finish(Line *line, int64_t period);

/* Reads along one axis, cheaply if the coordinates do not go back. */
typedef struct {
    const Region *node; /* NULL: `constant` is everywhere */
    Region *constant;
    guint place;
} Cursor;

/* What lies under a span that has this child, with a pattern unrolled. */
Cursor cursor_under(Region *child);

/* The child at `at`, or NULL in a gap, and how far that goes on. */
Span cursor_read(Cursor *cursor, int64_t at);

typedef enum { TREE_UNION, TREE_INTERSECTION, TREE_DIFFERENCE } TreeOperation;

/* Exact, whatever the roots say; where both trees hold an element, its leaf is that of `a`. Sets
 * *too_intricate, and returns NULL, rather than spend unbounded time and memory. */
Region *tree_combine(TreeOperation operation, Region *a, Region *b, bool *too_intricate);

#endif
